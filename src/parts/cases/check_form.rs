//! The form for a new check: what is on offer, and the fields of each kind.

use leptos::{html, prelude::*};
use model::cases::{ArgumentChoice, Check, CheckKind, Example, Expected, WriteCheck};
use platform::{focus::focus_within, keys::on_press, page::after_render};
use widgets::{
    button::Button,
    fields::{Select, choices, unique_id},
    text_fields::TextBox,
    text_line::TextLine,
};

use super::{
    check_fields::{JudgeFields, ToolFields},
    offers::Offers,
    write_fields::{ArgumentEdits, WriteArguments},
};

/// The way to the checks that are typed and not yet added. A button that saves the checks takes them first.
#[derive(Clone, Copy, Default)]
pub struct TypedCheck(RwSignal<Vec<OpenForm>>);

#[derive(Clone)]
struct OpenForm {
    id: String,
    /// Says whether nothing is left to add.
    add: Callback<(), bool>,
}

impl TypedCheck {
    /// Adds the checks, if there are any. If one cannot be added, its form says why, and this gives `false`.
    pub fn take(self) -> bool {
        self.0.get_untracked().iter().all(|form| form.add.try_run(()).unwrap_or(true))
    }

    pub fn is_open(self) -> bool {
        !self.0.read().is_empty()
    }

    fn follow(self, add: Callback<(), bool>) {
        let id = unique_id();
        self.0.write().push(OpenForm { id: id.clone(), add });
        on_cleanup(move || {
            self.0.try_update(|forms| forms.retain(|form| form.id != id));
        });
    }
}

/// What is typed. It stays when the kind changes.
#[derive(Clone, Copy)]
struct Typed {
    kind: RwSignal<CheckKind>,
    phrase: RwSignal<String>,
    phrases: RwSignal<String>,
    tool: RwSignal<String>,
    tools: RwSignal<String>,
    arguments: ArgumentEdits,
    outcome: RwSignal<String>,
    metric: RwSignal<String>,
    min_score: RwSignal<String>,
}

impl Typed {
    fn new(selected: &str) -> Self {
        let phrase = selected.split_whitespace().collect::<Vec<_>>().join(" ");
        Self {
            kind: RwSignal::new(CheckKind::ReplyContains),
            phrases: RwSignal::new(phrase.clone()),
            phrase: RwSignal::new(phrase),
            tool: RwSignal::default(),
            tools: RwSignal::default(),
            arguments: ArgumentEdits::default(),
            outcome: RwSignal::new(Expected::Replied.name().to_owned()),
            metric: RwSignal::default(),
            min_score: RwSignal::new("0.7".to_owned()),
        }
    }

    /// `None` for the kind that needs none.
    fn subject(self) -> Option<String> {
        let field = match self.kind.get_untracked() {
            CheckKind::ReplyContains | CheckKind::ReplyNotContains | CheckKind::ReplyMatches => self.phrase,
            CheckKind::ReplyContainsAny => self.phrases,
            CheckKind::Write | CheckKind::ToolCalled | CheckKind::ToolNotCalled => self.tool,
            CheckKind::ToolOrder => self.tools,
            CheckKind::Outcome => self.outcome,
            CheckKind::ReplyJudge => self.metric,
            CheckKind::NoWrite => return None,
        };
        Some(field.get_untracked())
    }

    fn has_text(self) -> bool {
        [self.phrase, self.phrases, self.tool, self.tools].iter().any(|field| !field.read_untracked().trim().is_empty())
    }

    fn check(self) -> Result<Check, String> {
        let subject = self.subject().unwrap_or_default();
        let mut check = Check::new(self.kind.get_untracked(), &subject, &self.min_score.get_untracked())?;
        if let Check::Write(WriteCheck { args, .. }) = &mut check {
            let arguments = self.arguments.choices.read_untracked();
            *args =
                arguments.iter().filter(|choice| choice.is_kept).map(ArgumentChoice::rule).collect::<Result<_, _>>()?;
        }
        check.can_be_met().map(|()| check)
    }
}

#[component]
pub fn CheckForm(
    /// What the phrase starts as.
    phrase: String,
    examples: Signal<Vec<Example>>,
    offered_from: RwSignal<Option<String>>,
    typed: TypedCheck,
    #[prop(into)] on_add: Callback<Check>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let fields = Typed::new(&phrase);
    let kind = fields.kind;
    let form = NodeRef::<html::Div>::new();
    let problem = RwSignal::new(None);
    let try_to_add = move || match fields.check() {
        Ok(check) => {
            on_add.run(check);
            on_close.run(());
            true
        }
        Err(why) => {
            problem.set(Some(format!("{why}.")));
            false
        }
    };
    let add = Callback::new(move |()| {
        try_to_add();
    });
    typed.follow(Callback::new(move |()| fields.subject().is_some_and(|text| text.trim().is_empty()) || try_to_add()));
    let choose_kind = move |chosen: CheckKind| {
        kind.set(chosen);
        problem.set(None);
    };
    // A write's arguments are shown before they are kept.
    let take_offer = move |check: Check| match check {
        Check::Write(write) => {
            fields.tool.set(write.tool);
            choose_kind(CheckKind::Write);
            after_render(move || {
                if let Some(form) = form.try_get_untracked().flatten() {
                    focus_within(&form, ".argument-choices input");
                }
            });
        }
        check => {
            on_add.run(check);
            if !fields.has_text() {
                on_close.run(());
            }
        }
    };
    // Escape closes this form alone, and not the dialog or the panel around it.
    let on_key = on_press(move |press| {
        if press.name() == "Escape" {
            press.take_alone();
            on_close.run(());
        }
    });
    let follows_a_rejection = move || {
        kind.get().is_about_the_reply()
            && examples.read().iter().any(|example| example.evidence.writes().next().is_some())
    };
    view! {
        <div class="check-form" role="group" aria-label="New check" node_ref=form on:keydown=on_key>
            <Offers examples offered_from on_choose=take_offer />
            <Select
                label="Check"
                choices=choices(CheckKind::ALL.map(|kind| (kind.key(), kind.label())))
                value=Signal::derive(move || kind.get().key().to_owned())
                on_change=move |key: String| choose_kind(CheckKind::from_key(&key).unwrap_or(CheckKind::ReplyContains))
            />
            <FieldsOfTheKind fields examples offered_from on_submit=add />
            <Show when=follows_a_rejection>
                <p class="note warn-text own-line">
                    "The agent has asked for a write in this turn. A run rejects the write, so the reply after it will \
                     not be the one that a customer gets. A check on the write is safer."
                </p>
            </Show>
            {move || {
                problem
                    .get()
                    .map(|why| {
                        view! {
                            <p class="bad-text own-line" role="alert">
                                {why}
                            </p>
                        }
                    })
            }}
            <div class="inline own-line">
                <Button class="small primary" on_click=add>
                    "Add"
                </Button>
                <Button class="small" on_click=on_close>
                    "Cancel"
                </Button>
            </div>
        </div>
    }
}

#[component]
fn FieldsOfTheKind(
    fields: Typed,
    examples: Signal<Vec<Example>>,
    offered_from: RwSignal<Option<String>>,
    on_submit: Callback<()>,
) -> impl IntoView {
    let Typed { kind, phrase, phrases, tool, tools, arguments, outcome, metric, min_score } = fields;
    let seen = Memo::new(move |_| Example::leading_tools_of(&examples.read()));
    let kind = Memo::new(move |_| kind.get());
    let note = |text: &'static str| view! { <p class="note own-line">{text}</p> };
    move || match kind.get() {
        CheckKind::ReplyContains | CheckKind::ReplyNotContains => view! {
            <TextLine label="Phrase" value=phrase on_submit />
            {note(
                "Letter case does not count, and a number must match in full: “$50” is not in “$500”. \
                   Text that you selected first is filled in.",
            )}
        }
        .into_any(),
        CheckKind::ReplyContainsAny => view! {
            <TextBox label="Phrases" value=phrases on_edit=move |text| phrases.set(text) on_submit />
            {note("Put each phrase on a line of its own. Any one of them is enough.")}
        }
        .into_any(),
        CheckKind::ReplyMatches => view! {
            <TextLine label="Pattern" value=phrase on_submit />
            {note(r"A regular expression, such as RMA-\d{6}. Letter case counts, unless it starts with (?i).")}
        }
        .into_any(),
        kind @ CheckKind::Write => view! {
            <ToolFields kind tool seen on_submit />
            <WriteArguments tool examples offered_from edits=arguments on_submit />
        }
        .into_any(),
        CheckKind::NoWrite => {
            note("It fails if the agent asks for any write, even one that is then rejected.").into_any()
        }
        kind @ (CheckKind::ToolCalled | CheckKind::ToolNotCalled) => {
            view! { <ToolFields kind tool seen on_submit /> }.into_any()
        }
        kind @ CheckKind::ToolOrder => view! { <ToolFields kind tool=tools seen on_submit /> }.into_any(),
        CheckKind::Outcome => view! {
            <Select
                label="Outcome"
                choices=choices(Expected::ALL.map(|outcome| (outcome.name(), outcome.sentence())))
                value=outcome
                on_change=move |name| outcome.set(name)
            />
        }
        .into_any(),
        CheckKind::ReplyJudge => view! { <JudgeFields metric min_score on_submit /> }.into_any(),
    }
}
