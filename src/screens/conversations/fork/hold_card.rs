//! A held write with Approve and Reject, or a consult with its answer.

use api::error::ApiError;
use leptos::{html::Div, prelude::*};
use model::{
    compare::tools::{same_tool, tool_key},
    fork::{Answer, AttemptId, Click, Gate, Hold, Reading, Subject},
};
use state::settings::{Settings, use_settings};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
    message_text::{CodeBlock, MessageText},
    status::{Alert, Badge, Skeleton, Tone},
    text_fields::TextBox,
};

use super::context::{Panel, use_panel};

#[derive(Clone, Copy)]
struct Card {
    panel: Panel,
    attempt: AttemptId,
    hold: Memo<Hold>,
    element: NodeRef<Div>,
}

impl Card {
    fn answer(self, answer: Answer, confirmed: bool) {
        let Some(hold) = self.hold.try_get_untracked() else { return };
        // The buttons are about to go.
        self.element.get_untracked().map(|card| card.focus());
        self.panel.click(Click::Answer { attempt: self.attempt, hold: hold.id, answer, confirmed });
    }

    fn refuses(self, answer: &Answer) -> bool {
        !self.hold.read().accepts(answer)
    }

    fn earlier_writes(self) -> Vec<String> {
        self.panel.forks.machine.read().earlier_writes(Some(self.attempt), self.hold.read().tool())
    }
}

#[component]
pub fn HoldCard(attempt: AttemptId, hold: Memo<Hold>) -> impl IntoView {
    let card = Card { panel: use_panel(), attempt, hold, element: NodeRef::new() };
    let is_write = hold.read_untracked().tool().is_some();
    let head = move || {
        let hold = hold.read();
        let title = match &hold.subject {
            Subject::Write { tool, .. } => {
                view! { <span class="title">"Write"</span> <span class="tool-name">{tool_key(tool)}</span> }.into_any()
            }
            Subject::Consult { advisor, .. } => {
                view! { <span class="title">{format!("The agent asks {advisor}")}</span> }.into_any()
            }
        };
        view! { {title} <Badge label=hold.state_label() tone=if hold.is_settled() { Tone::Neutral } else { Tone::Warn } /> }
    };
    let subject = Memo::new(move |_| hold.with(|hold| (hold.subject.clone(), hold.reading.clone())));
    let body = move || match subject.get() {
        (Subject::Write { arguments: Some(text), .. }, _) => view! { <CodeBlock text /> }.into_any(),
        (Subject::Write { .. }, Reading::Done) => {
            view! { <p class="note">"The server lists no arguments for this write."</p> }.into_any()
        }
        (Subject::Write { .. }, Reading::Wanted | Reading::UnderWay) => view! { <Skeleton lines=2 /> }.into_any(),
        (Subject::Write { .. }, _) => ().into_any(),
        (Subject::Consult { question, .. }, _) => view! { <MessageText text=question /> }.into_any(),
    };
    let advice = move || match hold.get().gate {
        Gate::Answered(Answer::Advise(text)) => Some(view! { <p class="quote" dir="auto">{text}</p> }),
        _ => None,
    };
    view! {
        <div
            node_ref=card.element
            class="hold"
            class:settled=move || hold.read().is_settled()
            role="group"
            aria-label=if is_write { "Held write" } else { "Consult" }
            tabindex="-1"
        >
            <div class="inline">{head}</div>
            {body}
            {advice}
            <Show when=move || is_write && !hold.read().is_settled()><WriteControls card /></Show>
            <Show when=move || !is_write && !hold.read().is_settled()><ConsultControls card /></Show>
        </div>
    }
}

#[component]
fn WriteControls(card: Card) -> impl IntoView {
    let (dialogs, settings) = (use_dialogs(), use_settings());
    let warnings = move || {
        let tool = card.hold.read().tool().unwrap_or_default().to_owned();
        let production_ran = card.panel.production.read().tools.iter().flatten().any(|theirs| same_tool(theirs, &tool));
        let mut warnings = vec![if production_ran {
            "Production already ran this tool in this turn, so it may have made this write already.".to_owned()
        } else {
            "Production may have made this write already.".to_owned()
        }];
        warnings.extend(card.earlier_writes());
        warnings.join(" ") + " Approve runs it for real."
    };
    let unread = move || {
        let Reading::Failed(error) = card.hold.read().reading.clone() else { return None };
        let reread = move || card.panel.click(Click::CheckAgain(card.attempt));
        Some(
            view! { <Alert title="Could not read this write, so it cannot be approved yet" cause=error.to_string() on_retry=reread /> },
        )
    };
    let approve = move || {
        let earlier = untrack(|| card.earlier_writes());
        if earlier.is_empty() {
            return card.answer(Answer::Approve, false);
        }
        let text = earlier.join(" ") + " This one runs on real data as well: two approved refunds are two refunds.";
        let question = Question { title: "Run another write?", text, action: "Approve this write too" };
        dialogs.confirm(question, move || card.answer(Answer::Approve, true));
    };
    view! {
        <p>{warnings}</p>
        {unread}
        <FailedAnswer card />
        <div class="inline">
            <RefuseButton label="Reject" card />
            <Button class="danger" once=true unavailable=move || card.refuses(&Answer::Approve) on_click=approve>"Approve"</Button>
            <p class="note">{move || expiry(settings, &card.hold.read())}</p>
        </div>
    }
}

#[component]
fn ConsultControls(card: Card) -> impl IntoView {
    let typed = move || card.hold.read().advice.clone();
    let edit =
        move |text: String| card.panel.click(Click::EditAdvice(card.attempt, card.hold.get_untracked().id, text));
    let advise = move || card.answer(Answer::Advise(untrack(typed)), false);
    view! {
        <TextBox label="Your answer" value=typed on_edit=edit on_submit=advise />
        <FailedAnswer card />
        <div class="inline">
            <Button class="primary" once=true unavailable=move || card.refuses(&Answer::Advise(typed())) on_click=advise>"Answer"</Button>
            <RefuseButton label="Decline" card />
        </div>
    }
}

#[component]
fn RefuseButton(label: &'static str, card: Card) -> impl IntoView {
    view! { <Button once=true unavailable=move || card.refuses(&Answer::Reject) on_click=move || card.answer(Answer::Reject, false)>{label}</Button> }
}

#[component]
fn FailedAnswer(card: Card) -> impl IntoView {
    let settings = use_settings();
    let cause = Memo::new(move |_| card.hold.with(|hold| Some(answer_failure(settings, hold, hold.error.as_ref()?))));
    move || cause.get().map(|cause| view! { <Alert title="Your answer was not taken" cause /> })
}

fn expiry(settings: Settings, hold: &Hold) -> String {
    match hold.subject {
        Subject::Write { expires_at: Some(at), .. } => format!("Unanswered, it expires on {}.", settings.moment(at)),
        _ => String::new(),
    }
}

/// A refusal never suggests turning holding off: that would get around the very role that is missing.
pub fn answer_failure(settings: Settings, hold: &Hold, error: &ApiError) -> String {
    match error.status() {
        Some(403) if hold.tool().is_some() => format!(
            "Answering needs the Admin role on this agent (HTTP 403). The write stays held: ask an admin to answer it in the console. {}",
            expiry(settings, hold)
        ),
        _ if error.is_unanswered() => format!("The outcome is unknown, so the state is read again. {}", error.cause()),
        _ => error.to_string(),
    }
}
