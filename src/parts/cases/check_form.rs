//! The fields of a new check.

use leptos::prelude::*;
use model::cases::{Check, CheckKind, Expected};
use platform::keys::on_press;
use state::{queries, query::use_query};
use widgets::{
    button::Button,
    fields::{Select, choices},
    text_line::TextLine,
};

use crate::loaded::LoadFailure;

/// The way to a check that is typed and not yet added. A button that saves the checks takes it first.
#[derive(Clone, Copy, Default)]
pub struct TypedCheck(RwSignal<Option<Callback<(), bool>>>);

impl TypedCheck {
    /// Adds the check, if there is one. If it cannot be added, its form says why, and this gives `false`.
    pub fn take(self) -> bool {
        self.0.get_untracked().and_then(|add| add.try_run(())).unwrap_or(true)
    }

    pub fn is_open(self) -> bool {
        self.0.read().is_some()
    }
}

#[component]
pub fn CheckForm(
    /// What the phrase starts as.
    phrase: String,
    tools: Signal<Vec<String>>,
    typed: TypedCheck,
    #[prop(into)] on_add: Callback<Check>,
    #[prop(into)] on_cancel: Callback<()>,
) -> impl IntoView {
    let kind = RwSignal::new(CheckKind::ReplyContains);
    let phrase = RwSignal::new(phrase.split_whitespace().collect::<Vec<_>>().join(" "));
    let tool = RwSignal::new(String::new());
    let metric = RwSignal::new(String::new());
    let outcome = RwSignal::new(Expected::Replied.name().to_owned());
    let min_score = RwSignal::new("0.7".to_owned());
    let problem = RwSignal::new(None);

    let subject = move || match kind.get_untracked() {
        CheckKind::ReplyContains | CheckKind::ReplyNotContains => phrase.get_untracked(),
        CheckKind::ToolCalled | CheckKind::ToolNotCalled => tool.get_untracked(),
        CheckKind::Outcome => outcome.get_untracked(),
        CheckKind::ReplyJudge => metric.get_untracked(),
    };
    let try_to_add = move || match Check::new(kind.get_untracked(), &subject(), &min_score.get_untracked()) {
        Ok(check) => {
            on_add.run(check);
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
    typed.0.set(Some(Callback::new(move |()| subject().trim().is_empty() || try_to_add())));
    on_cleanup(move || {
        typed.0.try_set(None);
    });
    let choose_kind = move |key: String| {
        kind.set(CheckKind::from_key(&key).unwrap_or(CheckKind::ReplyContains));
        problem.set(None);
    };
    // Escape closes this form alone, and not the dialog or the panel around it.
    let on_key = on_press(move |press| {
        if press.name() == "Escape" {
            press.take_alone();
            on_cancel.run(());
        }
    });
    let fields = move || match kind.get() {
        CheckKind::ReplyContains | CheckKind::ReplyNotContains => view! {
            <TextLine label="Phrase" value=phrase on_submit=add />
            <p class="note own-line">
                "Letter case and formatting do not count. Text that is selected before Add check fills this in."
            </p>
        }
        .into_any(),
        CheckKind::ToolCalled | CheckKind::ToolNotCalled => {
            view! { <ToolFields tool tools on_submit=add /> }.into_any()
        }
        CheckKind::Outcome => view! {
            <Select
                label="Outcome"
                choices=choices(Expected::ALL.map(|outcome| (outcome.name(), outcome.sentence())))
                value=outcome
                on_change=move |name| outcome.set(name)
            />
        }
        .into_any(),
        CheckKind::ReplyJudge => view! { <JudgeFields metric min_score on_submit=add /> }.into_any(),
    };
    view! {
        <div class="check-form" role="group" aria-label="New check" on:keydown=on_key>
            <Select
                label="Check"
                choices=choices(CheckKind::ALL.map(|kind| (kind.key(), kind.label())))
                value=Signal::derive(move || kind.get().key().to_owned())
                on_change=choose_kind
            />
            {fields}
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
                <Button class="small" on_click=on_cancel>
                    "Cancel"
                </Button>
            </div>
        </div>
    }
}

#[component]
fn ToolFields(tool: RwSignal<String>, tools: Signal<Vec<String>>, on_submit: Callback<()>) -> impl IntoView {
    let offer = move |name: String| {
        let own = StoredValue::new(name.clone());
        view! {
            <Button
                class="small tool-name"
                pressed=move || *tool.read() == *own.read_value()
                on_click=move || tool.set(own.get_value())
            >
                {name}
            </Button>
        }
    };
    view! {
        <TextLine label="Tool" value=tool on_submit />
        <Show when=move || !tools.read().is_empty()>
            <div class="inline own-line" role="group" aria-label="Tools that were seen">
                <span class="note">"Seen:"</span>
                {move || tools.get().into_iter().map(offer).collect_view()}
            </div>
        </Show>
        <p class="note own-line">"A part of the name is enough. A write that is rejected counts as called."</p>
    }
}

#[component]
fn JudgeFields(metric: RwSignal<String>, min_score: RwSignal<String>, on_submit: Callback<()>) -> impl IntoView {
    let metrics = use_query(|| Some(queries::cases::metrics()));
    let offered = Memo::new(move |_| {
        let metrics = metrics.data().unwrap_or_default();
        let current = metrics.iter().filter(|metric| !metric.is_deprecated);
        current.map(|metric| (metric.key().to_owned(), metric.name().to_owned())).collect::<Vec<_>>()
    });
    Effect::new(move || {
        if let Some((first, _)) = offered.read().first().filter(|_| metric.read_untracked().is_empty()) {
            metric.set(first.clone());
        }
    });
    let note = move || match metrics.data() {
        None if metrics.is_loading() => "Loading the workspace's metrics…",
        Some(_) if offered.read().is_empty() => "This workspace has no judge metric. Add one in the Fruxon console.",
        _ => "A model scores each reply from 0 to 1. That costs money, so it happens only on a click or in a run.",
    };
    view! {
        <Show when=move || !offered.read().is_empty()>
            <Select label="Metric" choices=offered value=metric on_change=move |key| metric.set(key) />
            <TextLine label="Least score" value=min_score on_submit />
        </Show>
        <div class="own-line">
            <LoadFailure query=metrics what="the judge's metrics" />
            <p class="note">{note}</p>
        </div>
    }
}
