//! What a turn did on its way to a reply, and where it stands now.

use api::error::ApiError;
use leptos::prelude::*;
use model::{
    calendar::SECOND,
    compare::tools::tool_key,
    fork::{Attempt, AttemptId, BLIND_WAIT, Click, Outcome, Phase, Step, Turn},
};
use platform::text::preview;
use widgets::{
    button::Button,
    message_text::{CodeBlock, MessageText},
    status::{Alert, Badge, Tone},
};

use super::{context::use_panel, follow, hold_card::HoldCard};

const LONGEST_SUMMARY: usize = 400;

#[component]
pub fn Steps(attempt: AttemptId, turn: Memo<Turn>) -> impl IntoView {
    let step = move |index: usize| {
        let find = move || turn.read().steps.get(index).cloned();
        // A card stays in place as its write changes, so that it keeps the focus.
        match follow(move || if let Step::Hold(hold) = find()? { Some(hold) } else { None }) {
            Some(hold) => view! { <HoldCard attempt hold /> }.into_any(),
            None => follow(find).map(|step| move || view! { <PlainStep step=step.get() /> }).into_any(),
        }
    };
    view! { <For each=move || 0..turn.read().steps.len() key=usize::clone children=step /> }
}

#[component]
fn PlainStep(step: Step) -> impl IntoView {
    match step {
        Step::Reply { .. } | Step::Hold(_) => ().into_any(),
        Step::Tool { name, summary, outcome, .. } => {
            let result = outcome.map(|outcome| {
                let shown = outcome.summary.as_deref().or(outcome.is_completed().then_some("Completed"));
                let shown = shown.map(|text| preview(text, LONGEST_SUMMARY));
                view! {
                    <div class="tool-result" title=shown.clone()>
                        {(!outcome.is_completed()).then(|| view! { <Badge label=outcome.word.clone() tone=Tone::Warn /> })}
                        {shown.clone().map(|text| view! { <span dir="auto">{text}</span> })}
                    </div>
                }
            });
            view! {
                <div class="tool-step">
                    <span class="tool-name" dir="auto">{tool_key(&name)}</span>
                    {summary.map(|text| view! { <span dir="auto">{preview(&text, LONGEST_SUMMARY)}</span> })}
                    {result}
                </div>
            }
            .into_any()
        }
        Step::Blocked { text, target } => {
            let target = target.map(|target| format!(" to {target}")).unwrap_or_default();
            view! {
                <div class="blocked">
                    <p class="title" dir="auto">{format!("The sandbox blocked a send{target}")}</p>
                    <MessageText text />
                </div>
            }
            .into_any()
        }
        Step::Failure(text) => {
            view! { <div class="run-error" role="alert"><p class="title">"The run failed."</p><CodeBlock text /></div> }
                .into_any()
        }
    }
}

#[derive(Clone, PartialEq)]
enum Standing {
    Working(String),
    NotSent(Option<ApiError>),
    Unknown(String),
    Ended(&'static str),
    Nothing,
}

fn standing(attempt: &Attempt, turn: &Turn) -> Standing {
    let working = |text: &str| Standing::Working(text.into());
    match (&turn.phase, &turn.unconfirmed) {
        (_, Some(error)) => Standing::Unknown(format!(
            "The turn may or may not have arrived. {} It is not sent again: check again, or press Send for a fresh fork.",
            error.cause()
        )),
        (Phase::Unknown, _) => Standing::Unknown(format!(
            "Nothing has come for over {} seconds. The turn may still be running, or may have ended in silence.",
            BLIND_WAIT / SECOND
        )),
        (Phase::NotSent(error), _) => Standing::NotSent(error.clone()),
        (Phase::Queued, _) => working("Waiting for a sandbox and a free stream…"),
        (Phase::Posting, _) => working("Sending…"),
        (Phase::Running, _) if attempt.is_reconnecting() => {
            Standing::Working(format!("Reconnecting and catching up, for {} seconds at most…", BLIND_WAIT / SECOND))
        }
        (Phase::Running, _) if turn.holds().all(|hold| hold.is_settled()) => match &turn.status {
            _ if attempt.rejecting && turn.held => working("Stopped. This run finishes, and its writes are rejected."),
            _ if attempt.rejecting => {
                working("A run cannot be stopped once it has started, and this one's writes are not held.")
            }
            status => working(status.as_deref().unwrap_or("The agent is working…")),
        },
        (Phase::Ended(Outcome::Silent), _) if turn.reply().is_none() => {
            Standing::Ended("The agent chose to stay silent.")
        }
        (Phase::Ended(Outcome::Failed), _) if turn.failure().is_none() => {
            Standing::Ended("The run failed and gave no reason.")
        }
        (Phase::Ended(Outcome::Replied), _) if turn.reply().is_none() => {
            Standing::Ended("The agent replied, but the text has not arrived.")
        }
        _ => Standing::Nothing,
    }
}

#[component]
pub fn TurnState(attempt: Memo<Attempt>, turn: Memo<Turn>) -> impl IntoView {
    let (panel, id) = (use_panel(), attempt.read_untracked().id);
    let check = move || view! { <Button on_click=move || panel.click(Click::CheckAgain(id))>"Check again"</Button> };
    let retry = move || panel.click(Click::Retry(id));
    let standing = Memo::new(move |_| standing(&attempt.read(), &turn.read()));
    let now = move || match standing.get() {
        Standing::Working(text) => view! { <p class="working" dir="auto">{text}</p> }.into_any(),
        Standing::NotSent(Some(error)) if !error.is_refusal() => {
            let cause = format!("{error} If the run started all the same, it will show here.");
            view! { <Alert title="The turn did not go through" cause on_retry=retry /> }.into_any()
        }
        Standing::NotSent(Some(error)) => {
            view! { <Alert title="The turn was not sent" cause=error.to_string() on_retry=retry /> }.into_any()
        }
        Standing::NotSent(None) => view! {
            <div class="inline">
                <p class="note">"A stop or a reload came before it started."</p>
                <Button once=true on_click=retry>"Start it"</Button>
            </div>
        }
        .into_any(),
        Standing::Unknown(cause) => view! { <Alert title="Outcome unknown" cause>{check()}</Alert> }.into_any(),
        Standing::Ended(text) => view! { <p class="muted">{text}</p> }.into_any(),
        Standing::Nothing => ().into_any(),
    };
    let gap = move || {
        let turn = turn.read();
        let is_recovered = turn.steps.iter().any(|step| matches!(step, Step::Reply { recovered: true, .. }));
        let source = " The reply was read from the sandbox's record, which lists blocked sends the same way.";
        let text =
            format!("{} Tool steps may be missing.{}", turn.gap.as_ref()?, if is_recovered { source } else { "" });
        Some(view! { <p class="note warn-text">{text}</p> })
    };
    let record_error = Memo::new(move |_| turn.with(|turn| turn.record_error.clone().filter(|_| !turn.is_unknown())));
    view! {
        {now}
        {gap}
        <Show when=move || !turn.read().held><p class="note warn-text">"Writes were not held in this turn."</p></Show>
        {move || record_error.get().map(|error| view! { <Alert title="Could not catch up" cause=error.to_string()>{check()}</Alert> })}
    }
}
