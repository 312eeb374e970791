//! A held write with Approve and Reject, or a consult with its answer.

use api::{error::ApiError, ids::Id, wire::Millis};
use leptos::{html::Div, prelude::*};
use model::{
    compare::{
        actions::ComparedAction,
        arguments::{self, ArgumentChange, ArgumentMatch},
        tools::tool_key,
    },
    fork::{Answer, AttemptId, Click, Gate, GateState, ReadState, Setback, Subject, Turn},
};
use state::settings::{Settings, use_settings};
use widgets::{
    button::Button,
    dialog::{Dialogs, Question, use_dialogs},
    facts::WholeArguments,
    message_text::MessageText,
    status::{Alert, Badge, Skeleton, Tone},
    text_fields::TextBox,
};

use super::{
    action_changes::ChangeBadge,
    context::{Panel, use_panel},
    follow,
    other_turns::OtherTurns,
};

const UNREAD_WRITE: &str = "Another held write of this conversation could not be read, so it may have been approved.";

/// What the parts of one gate's card share.
#[derive(Clone, Copy)]
struct Answering {
    panel: Panel,
    dialogs: Dialogs,
    attempt: AttemptId,
    gate: Memo<Gate>,
    element: NodeRef<Div>,
}

impl Answering {
    fn answer(self, answer: Answer, confirmed: bool) {
        let Some(gate) = self.gate.try_get_untracked() else { return };
        // The buttons are about to go.
        if let Some(card) = self.element.get_untracked() {
            let _ = card.focus();
        }
        self.panel.click(Click::Answer { attempt: self.attempt, gate: gate.id, answer, confirmed });
    }

    fn earlier_writes(self) -> Vec<String> {
        let gate = self.gate.read();
        let mut sentences =
            self.panel.forks.read(|machine| machine.earlier_writes(self.panel.id, Some(self.attempt), gate.tool()));
        if matches!(gate.state(), GateState::Open(Some(Setback::NeedsConfirmation { unread: true }))) {
            sentences.push(UNREAD_WRITE.into());
        }
        sentences
    }

    fn approve(self) {
        if untrack(|| self.earlier_writes()).is_empty() {
            self.answer(Answer::Approve, false);
        } else {
            self.ask_about_earlier_writes();
        }
    }

    /// It only asks, so an effect may call it.
    fn ask_about_earlier_writes(self) {
        let earlier = untrack(|| self.earlier_writes());
        if earlier.is_empty() {
            return;
        }
        let text = earlier.join(" ") + " This one runs on real data as well: two approved refunds are two refunds.";
        let question = Question { title: "Run another write?", text, action: "Approve this write too" };
        self.dialogs.confirm(question, move || self.answer(Answer::Approve, true));
    }

    fn refuses(self, answer: &Answer) -> bool {
        !self.gate.read().accepts(answer)
    }
}

/// The card stays in place as its gate changes, so that it keeps the focus.
#[component]
pub fn GateCard(
    attempt: AttemptId,
    id: Id,
    /// Set in the turn that replays the original.
    #[prop(optional_no_strip)]
    compared: Option<Memo<Vec<ComparedAction>>>,
) -> impl IntoView {
    let panel = use_panel();
    let replays_original = compared.is_some();
    let place_among_writes =
        |turn: &Turn| turn.gates.iter().filter(|gate| gate.is_write()).position(|gate| gate.id == id);
    let place = untrack(|| panel.read_turn(attempt, 0, place_among_writes)).flatten();
    let change = Memo::new(move |_| Some(compared?.read().get(place?)?.change));
    let gate = follow(move || panel.forks.read_attempt(attempt, |attempt| attempt.gate(&id).cloned())?)?;
    let answering = Answering { panel, dialogs: use_dialogs(), attempt, gate, element: NodeRef::new() };
    let is_write = gate.read_untracked().is_write();
    let is_settled = Memo::new(move |_| gate.read().is_settled());
    let title = move || match &gate.read().subject {
        Subject::Write { tool, .. } => (panel.kinds.read().title(tool), Some(tool_key(tool))),
        Subject::Consult { advisor, .. } => (format!("The agent asks {advisor}"), None),
    };
    let state = Memo::new(move |_| gate.read().state_label());
    let arguments = Memo::new(move |_| gate.read().arguments().map(str::to_owned));
    let against_original = Memo::new(move |_| {
        let gate = gate.read();
        let original = panel.original.read();
        replays_original.then(|| {
            arguments::compare(gate.tool().unwrap_or_default(), arguments.read().as_deref(), original.tools.as_deref())
        })
    });
    let shown_arguments = move || {
        view! {
            {move || match against_original.get() {
                Some(ArgumentMatch::Different(changes)) => Some(view! { <ChangedArguments changes /> }),
                _ => None,
            }}
            {move || arguments.get().map(|text| view! { <WholeArguments text /> })}
        }
    };
    Some(view! {
        <div
            node_ref=answering.element
            class="gate"
            class:write=is_write
            class:settled=move || is_settled.get()
            role="group"
            aria-label=if is_write { "Held write" } else { "Consult" }
            tabindex="-1"
        >
            <div class="inline">
                <span class="title" dir="auto">
                    {move || title().0}
                </span>
                {move || {
                    title()
                        .1
                        .map(|tool| {
                            view! {
                                <span class="tool-name" dir="auto">
                                    {tool}
                                </span>
                            }
                        })
                }}
                {move || {
                    let tone = if is_settled.get() { Tone::Neutral } else { Tone::Warn };
                    view! { <Badge label=state.get() tone /> }
                }}
                {move || change.get().map(|change| view! { <ChangeBadge change /> })}
                <Show when=move || gate.read().was_approved_elsewhere()>
                    <span class="note">"Somebody approved it outside this tab, so the write ran."</span>
                </Show>
            </div>
            {if is_write {
                view! {
                    {shown_arguments()}
                    <Show when=move || !is_settled.get()>
                        <HeldWrite answering arguments against_original />
                    </Show>
                }
                    .into_any()
            } else {
                view! { <Consult answering /> }.into_any()
            }}
        </div>
    })
}

#[component]
fn HeldWrite(
    answering: Answering,
    arguments: Memo<Option<String>>,
    against_original: Memo<Option<ArgumentMatch>>,
) -> impl IntoView {
    let Answering { panel, attempt, gate, .. } = answering;
    let settings = use_settings();
    let reading = Memo::new(move |_| gate.read().reading.clone());
    let warning = Memo::new(move |_| {
        let original = against_original
            .read()
            .as_ref()
            .map_or("The real conversation may have made this write already.", ArgumentMatch::sentence);
        format!(
            "{original} {}Approve runs it for real.",
            answering.earlier_writes().iter().map(|sentence| format!("{sentence} ")).collect::<String>()
        )
    });
    // The read just before an approval can find another write. The question that this calls for then comes by itself.
    Effect::new(move |was_sending: Option<bool>| {
        let state = gate.read().state().clone();
        if was_sending == Some(true) && matches!(state, GateState::Open(Some(Setback::NeedsConfirmation { .. }))) {
            answering.ask_about_earlier_writes();
        }
        matches!(state, GateState::Queued { .. } | GateState::Checking { .. })
    });
    let missing_arguments = move || match arguments.get() {
        Some(_) => ().into_any(),
        None if reading.get() == ReadState::Done => {
            view! { <p class="note">"The server lists no arguments for this write."</p> }.into_any()
        }
        None => reading.read().is_pending().then(|| view! { <Skeleton lines=2 /> }).into_any(),
    };
    let unread = move || {
        let ReadState::Failed(error) = reading.get() else { return None };
        let read_again = move || panel.click(Click::CheckAgain(attempt));
        let title = "Could not read this write, so it cannot be approved yet";
        Some(view! { <Alert title cause=error.to_string() on_retry=read_again /> })
    };
    view! {
        {missing_arguments}
        <OtherTurns gate arguments />
        <p>{move || warning.get()}</p>
        {unread}
        <LastAnswer gate />
        <div class="inline">
            <Button
                once=true
                unavailable=move || answering.refuses(&Answer::Reject)
                on_click=move || answering.answer(Answer::Reject, false)
            >
                "Reject"
            </Button>
            <Button
                class="danger"
                once=true
                unavailable=move || answering.refuses(&Answer::Approve)
                on_click=move || answering.approve()
            >
                "Approve"
            </Button>
            <p class="note">{move || expiry(settings, gate.read().expires_at())}</p>
        </div>
    }
}

#[component]
fn ChangedArguments(changes: Vec<ArgumentChange>) -> impl IntoView {
    let value = |value: Option<String>| value.unwrap_or_else(|| "Not given".into());
    let rows = changes.into_iter().map(|change| {
        view! {
            <tr>
                <th scope="row">{if change.name.is_empty() { "All".into() } else { change.name }}</th>
                <td dir="auto">{value(change.original)}</td>
                <td dir="auto">{value(change.now)}</td>
            </tr>
        }
    });
    view! {
        <table class="arguments" aria-label="Arguments that differ">
            <thead>
                <tr>
                    <th scope="col">"Argument"</th>
                    <th scope="col">"Original"</th>
                    <th scope="col">"This write"</th>
                </tr>
            </thead>
            <tbody>{rows.collect_view()}</tbody>
        </table>
    }
}

#[component]
fn Consult(answering: Answering) -> impl IntoView {
    let Answering { panel, attempt, gate, .. } = answering;
    let Gate { id, subject: Subject::Consult { question, .. }, .. } = gate.get_untracked() else { return None };
    let typed = Memo::new(move |_| match &gate.read().subject {
        Subject::Consult { typed, .. } => typed.clone(),
        Subject::Write { .. } => String::new(),
    });
    let id = StoredValue::new(id);
    let advise = move || answering.answer(Answer::Advise(typed.get_untracked()), false);
    let cannot_advise = Memo::new(move |_| answering.refuses(&Answer::Advise(typed.get())));
    Some(view! {
        <MessageText text=question />
        {move || match gate.read().state() {
            GateState::Answered(Answer::Advise(text)) => {
                Some(
                    view! {
                        <p class="quote" dir="auto">
                            {text.clone()}
                        </p>
                    },
                )
            }
            _ => None,
        }}
        <Show when=move || !gate.read().is_settled()>
            <TextBox
                label="Your answer"
                value=typed
                on_edit=move |text: String| panel.click(Click::EditAdvice(attempt, id.get_value(), text))
                on_submit=advise
            />
            <LastAnswer gate />
            <div class="inline">
                <Button class="primary" once=true unavailable=cannot_advise on_click=advise>
                    "Answer"
                </Button>
                <Button
                    once=true
                    unavailable=move || answering.refuses(&Answer::Reject)
                    on_click=move || answering.answer(Answer::Reject, false)
                >
                    "Decline"
                </Button>
            </div>
        </Show>
    })
}

/// What became of an answer that did not settle its gate.
#[component]
fn LastAnswer(gate: Memo<Gate>) -> impl IntoView {
    let settings = use_settings();
    let trouble = Memo::new(move |_| {
        let gate = gate.read();
        Some(match gate.state() {
            _ if gate.will_be_rejected_again() => {
                let cause = gate.error()?.cause();
                ("This is still waiting", format!("{cause} Retake sends your refusal again by itself."))
            }
            GateState::Unknown { error, .. } if gate.is_write() => {
                ("Outcome unknown", format!("{} The write's state is being read.", error.cause()))
            }
            GateState::Unknown { error, .. } => {
                ("Outcome unknown", format!("{} If the answer arrived, the run will go on.", error.cause()))
            }
            GateState::Open(Some(Setback::StillHeld(error))) => {
                let cause = error.as_ref().map(|error| format!("{} ", error.cause())).unwrap_or_default();
                ("The write is still held", format!("{cause}The server lists it as pending, so you can answer again."))
            }
            GateState::Open(Some(Setback::NotTaken(error))) if gate.is_write() => {
                ("Your answer was not taken", refusal(settings, error, gate.expires_at()))
            }
            GateState::Open(Some(Setback::NotTaken(error))) => ("Your answer was not taken", error.to_string()),
            _ => return None,
        })
    });
    move || trouble.get().map(|(title, cause)| view! { <Alert title cause /> })
}

fn expiry(settings: Settings, expires_at: Option<Millis>) -> String {
    expires_at.map(|at| format!("Unanswered, it expires on {}.", settings.moment(at))).unwrap_or_default()
}

/// It never suggests turning holding off, since that would get around the very role that is missing.
pub fn refusal(settings: Settings, error: &ApiError, expires_at: Option<Millis>) -> String {
    if error.status() != Some(403) {
        return error.to_string();
    }
    format!(
        "Answering needs the Admin role on this agent (HTTP 403). The write stays held: ask an admin to answer it in \
         the console. {}",
        expiry(settings, expires_at)
    )
}
