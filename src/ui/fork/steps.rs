//! What a turn did on its way to a reply, and where it stands now.

use leptos::prelude::*;

use super::{hold_card, workbench::Workbench};
use crate::{
    api::error::ApiError,
    model::{
        calendar::SECOND,
        compare::tools::tool_key,
        fork::{Attempt, BLIND_WAIT, Click, Outcome, Phase, Step, Turn},
    },
    ui::{
        browser::text::preview,
        reactive::{follow, indices, keyed, live, nothing},
        widgets::{
            controls::{Button, button},
            message_text::{code_block, prose},
            status::{Tone, alert, badge, group, note, paragraph, span},
        },
    },
};

const LONGEST_SUMMARY: usize = 400;

pub fn view(work: Workbench, attempt: Memo<Attempt>, turn: Memo<Turn>) -> AnyView {
    let step = move |index: u64| {
        let find = move || turn.read().steps.get(index as usize).cloned();
        // A card stays in place as its write changes, so that it keeps the focus.
        match follow(move || if let Step::Hold(hold) = find()? { Some(hold) } else { None }) {
            Some(hold) => hold_card::view(work, attempt.read_untracked().id, hold),
            None => follow(find).map(|step| live(move || plain_step(step.get()))).into_any(),
        }
    };
    keyed(move || indices(turn.read().steps.len()), step)
}

fn plain_step(step: Step) -> AnyView {
    match step {
        Step::Reply { .. } | Step::Hold(_) => nothing(),
        Step::Tool { name, summary, outcome, .. } => {
            let short = |summary: &str| span("", preview(summary, LONGEST_SUMMARY));
            let state = outcome.as_ref().filter(|outcome| !outcome.is_completed()).map(|outcome| badge(&outcome.word, Tone::Warn));
            let call = vec![span("tool-name", tool_key(&name)), summary.as_deref().map(short).into_any()];
            let result = outcome.map(|outcome| {
                let shown = outcome.summary.as_deref().or(outcome.is_completed().then_some("Completed"));
                view! { <div class="tool-result" title=shown.map(|text| preview(text, LONGEST_SUMMARY))>{state}{shown.map(short)}</div> }
            });
            group("tool-step", vec![call.into_any(), result.into_any()])
        }
        Step::Blocked { text, target } => {
            let title = format!("The sandbox blocked a send{}", target.map(|target| format!(" to {target}")).unwrap_or_default());
            group("blocked", vec![paragraph("title", title), prose(&text)])
        }
        Step::Failure(reason) => {
            view! { <div class="run-error" role="alert">{paragraph("title", "The run failed.".into())}{code_block(&reason)}</div> }.into_any()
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

pub fn state(work: Workbench, attempt: Memo<Attempt>, turn: Memo<Turn>) -> AnyView {
    let id = attempt.read_untracked().id;
    let check = move || button("Check again", "", move || work.click(Click::CheckAgain(id)));
    let retry = move |label: &'static str| Button::new(label, "").once().on(move || work.click(Click::Retry(id)));
    let standing = Memo::new(move |_| standing(&attempt.read(), &turn.read()));
    let now = live(move || match standing.get() {
        Standing::Working(text) => paragraph("working", text),
        Standing::NotSent(Some(error)) if !error.is_refusal() => {
            let cause = format!("{error} If the run started all the same, it will show here.");
            alert("The turn did not go through", cause, retry("Try again"))
        }
        Standing::NotSent(Some(error)) => alert("The turn was not sent", error.to_string(), retry("Try again")),
        Standing::NotSent(None) => {
            group("inline", vec![note("A stop or a reload came before it started."), retry("Start it")])
        }
        Standing::Unknown(why) => alert("Outcome unknown", why, check()),
        Standing::Ended(text) => paragraph("muted", text.into()),
        Standing::Nothing => nothing(),
    });
    let caveats = Memo::new(move |_| {
        let turn = turn.read();
        let recovered = turn.steps.iter().any(|step| matches!(step, Step::Reply { recovered: true, .. }));
        let recovered = if recovered {
            " The reply was read from the sandbox's record, which lists blocked sends the same way."
        } else {
            ""
        };
        let gap = turn.gap.as_ref().map(|why| format!("{why} Tool steps may be missing.{recovered}"));
        (gap, turn.held, turn.record_error.clone().filter(|_| !turn.is_unknown()))
    });
    let caveats = live(move || {
        let (gap, held, record_error) = caveats.get();
        let unheld = (!held).then(|| paragraph("note warn-text", "Writes were not held in this turn.".into()));
        let unread = record_error.map(|error| alert("Could not catch up", error.to_string(), check()));
        vec![gap.map(|gap| paragraph("note warn-text", gap)).into_any(), unheld.into_any(), unread.into_any()]
            .into_any()
    });
    vec![now, caveats].into_any()
}
