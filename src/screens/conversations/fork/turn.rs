//! One turn in a card: what the agent said, its gates, where it stands, and what must be said beside it.

use api::error::ApiError;
use leptos::prelude::*;
use model::{
    compare::tools::tool_key,
    fork::{Attempt, AttemptId, Click, Doubt, Step, Turn, TurnState},
};
use widgets::{
    button::Button,
    message_text::{CodeBlock, MessageText},
    status::Alert,
};

use super::{
    action_changes::{UnheldActions, use_compared_actions},
    context::use_panel,
    findings::TurnFindings,
    gate_card::GateCard,
    reply::{ComparedReply, ComparedTools},
};

#[component]
pub fn TurnView(attempt: AttemptId, index: usize, name: Memo<String>) -> impl IntoView {
    let panel = use_panel();
    let reply = Memo::new(move |_| panel.read_turn(attempt, index, Turn::reply).flatten());
    let gates = move || {
        let ids = |turn: &Turn| turn.gates.iter().map(|gate| gate.id.clone()).collect::<Vec<_>>();
        panel.read_turn(attempt, index, ids).unwrap_or_default()
    };
    // Only the first turn replays the original, so only that one is compared.
    let compared = (index == 0).then(|| use_compared_actions(attempt));
    let words = if index == 0 {
        view! { <ComparedReply attempt name reply /> }.into_any()
    } else {
        (move || reply.get().map(|text| view! { <MessageText text /> })).into_any()
    };
    let quote = (index > 0).then(|| {
        let said = Memo::new(move |_| panel.read_turn(attempt, index, |turn| turn.text.clone()));
        view! {
            <p class="answered">
                <span class="muted">"Then the customer"</span>
                <span class="quote" dir="auto">
                    {move || said.get()}
                </span>
            </p>
        }
    });
    view! {
        <div class="turn">
            {quote}
            <For each=gates key=Clone::clone let:id>
                <GateCard attempt id compared />
            </For>
            {compared.map(|compared| view! { <UnheldActions compared /> })}
            <FailedCalls attempt index />
            {words}
            <Mishaps attempt index />
            <Standing attempt index />
            <Caveats attempt index />
            {(index == 0).then(|| view! { <ComparedTools attempt /> })}
            <TurnFindings attempt index />
        </div>
    }
}

/// Its blocked sends and its failure.
#[component]
fn Mishaps(attempt: AttemptId, index: usize) -> impl IntoView {
    let panel = use_panel();
    let steps = Memo::new(move |_| {
        let is_mishap = |step: &&Step| matches!(step, Step::Blocked { .. } | Step::Failure(_));
        let mishaps = |turn: &Turn| turn.steps_without_tools().filter(is_mishap).cloned().collect::<Vec<_>>();
        panel.read_turn(attempt, index, mishaps).unwrap_or_default()
    });
    let mishap = |step: Step| match step {
        Step::Blocked { text, target } => {
            let target = target.map(|target| format!(" to {target}")).unwrap_or_default();
            view! {
                <div class="blocked">
                    <p class="title">{format!("The sandbox blocked a send{target}")}</p>
                    <MessageText text />
                </div>
            }
            .into_any()
        }
        Step::Failure(text) => view! {
            <div class="run-error" role="alert">
                <p class="title">"The run failed."</p>
                <CodeBlock text />
            </div>
        }
        .into_any(),
        _ => ().into_any(),
    };
    move || steps.get().into_iter().map(mishap).collect_view()
}

#[component]
fn FailedCalls(attempt: AttemptId, index: usize) -> impl IntoView {
    let panel = use_panel();
    let calls = Memo::new(move |_| panel.read_turn(attempt, index, Turn::failed_calls).unwrap_or_default());
    let failure = |(tool, said): (String, Option<String>)| {
        view! {
            <div class="run-error">
                <p class="title">{format!("The tool {tool} failed.")}</p>
                {said.map(|text| view! { <CodeBlock text /> })}
            </div>
        }
    };
    move || calls.get().into_iter().map(failure).collect_view()
}

#[derive(Clone, PartialEq)]
enum Stand {
    Working(String),
    /// It was held back by a stop or a reload, which is no failure.
    HeldBack {
        why: String,
        can_retry: bool,
    },
    Unsent {
        title: &'static str,
        why: String,
        can_retry: bool,
    },
    Unknown {
        title: &'static str,
        why: String,
        can_check: bool,
    },
    Explained(String),
}

fn stand(attempt: &Attempt, index: usize) -> Option<Stand> {
    let turn = attempt.turns.get(index)?;
    let is_last = index + 1 == attempt.turns.len();
    let why = turn.explanation();
    let can_retry = attempt.can_retry();
    Some(match turn.state() {
        _ if !is_last => Stand::Explained(why?),
        TurnState::Queued { .. } => Stand::Working("Waiting for its turn to start…".into()),
        TurnState::Posting => Stand::Working("Sending…".into()),
        TurnState::Running if turn.gates.iter().all(|gate| gate.is_settled()) => {
            Stand::Working(activity(attempt, turn))
        }
        TurnState::Running | TurnState::Waiting => return None,
        TurnState::NotSent(None) => Stand::HeldBack { why: why?, can_retry },
        TurnState::NotSent(_) if !turn.may_have_arrived() => {
            Stand::Unsent { title: "The turn was not sent", why: why?, can_retry }
        }
        TurnState::NotSent(_) | TurnState::SendFailed(_) => {
            Stand::Unsent { title: "The turn got an error", why: why?, can_retry }
        }
        TurnState::Unknown(Doubt::SandboxExpired) => {
            Stand::Unknown { title: "The sandbox has expired", why: why?, can_check: false }
        }
        TurnState::Unknown(_) => Stand::Unknown { title: "Outcome unknown", why: why?, can_check: true },
        TurnState::Ended(_) => Stand::Explained(why?),
    })
}

fn activity(attempt: &Attempt, turn: &Turn) -> String {
    match (&turn.status, turn.steps().last()) {
        _ if attempt.is_catching_up() => "Catching up. The turn may still be running…".into(),
        _ if attempt.is_rejecting() && turn.ran_unheld => {
            "A run cannot be stopped once it has started, and this one's writes are not held.".into()
        }
        _ if attempt.is_rejecting() => "Stopped. This run finishes, and its writes are rejected.".into(),
        (Some(status), _) => status.clone(),
        (_, Some(Step::Tool { name, outcome: None, .. })) if turn.gap.is_none() => {
            format!("Calling {}…", tool_key(name))
        }
        _ => "The agent is working…".into(),
    }
}

#[component]
fn Standing(attempt: AttemptId, index: usize) -> impl IntoView {
    let panel = use_panel();
    let stand = Memo::new(move |_| panel.forks.read_attempt(attempt, |attempt| stand(attempt, index)).flatten());
    let retry = move |label: &'static str| {
        view! {
            <Button once=true on_click=move || panel.click(Click::Retry(attempt))>
                {label}
            </Button>
        }
    };
    move || {
        Some(match stand.get()? {
            Stand::Working(text) => view! {
                <p class="working" dir="auto">
                    {text}
                </p>
            }
            .into_any(),
            Stand::HeldBack { why, can_retry } => view! {
                <div class="inline">
                    <p class="note">{why}</p>
                    {can_retry.then(|| retry("Start it"))}
                </div>
            }
            .into_any(),
            Stand::Unsent { title, why, can_retry } => view! {
                <Alert title cause=why>
                    {can_retry.then(|| retry("Try again"))}
                </Alert>
            }
            .into_any(),
            Stand::Unknown { title, why, can_check } => view! {
                <Alert title cause=why>
                    {can_check.then(|| view! { <CheckAgain attempt /> })}
                </Alert>
            }
            .into_any(),
            Stand::Explained(text) => view! { <p class="muted">{text}</p> }.into_any(),
        })
    }
}

#[component]
fn CheckAgain(attempt: AttemptId) -> impl IntoView {
    let panel = use_panel();
    view! { <Button on_click=move || panel.click(Click::CheckAgain(attempt))>"Check again"</Button> }
}

#[component]
fn Caveats(attempt: AttemptId, index: usize) -> impl IntoView {
    let panel = use_panel();
    let caveats = Memo::new(move |_| panel.read_turn(attempt, index, Turn::caveats).unwrap_or_default());
    let unread: Memo<Option<ApiError>> = Memo::new(move |_| {
        let of_this_turn =
            |attempt: &Attempt| attempt.catch_up_error().filter(|_| index + 1 == attempt.turns.len()).cloned();
        panel.forks.read_attempt(attempt, of_this_turn).flatten()
    });
    view! {
        {move || {
            caveats
                .read()
                .iter()
                .map(|caveat| view! { <p class="note warn-text">{caveat.to_string()}</p> })
                .collect_view()
        }}
        {move || {
            unread
                .get()
                .map(|error| {
                    view! {
                        <Alert title="Could not catch up" cause=error.to_string()>
                            <CheckAgain attempt />
                        </Alert>
                    }
                })
        }}
    }
}
