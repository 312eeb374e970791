//! The clean-up, and the words for what it could not clean up.

use std::pin::pin;

use api::{clock::within, error::ApiError};
use engine::{
    Engine,
    drafts::temporary::Removal,
    forks::{ForkDriver, LeftBehind},
};
use itertools::Itertools;
use model::fork::{DISCARD_WATCH, Leftover};

use super::Job;
use crate::{native::state_folder, output::Output, signals::StopSignal};

/// Together they leave time for the reports, since a CI runner may kill a job ten seconds after its signal.
const HURRIED_DRAIN_MS: u32 = 7_000;
const HURRIED_REMOVAL_MS: u32 = 1_500;
/// A clean-up that takes longer than this says what it waits for.
const QUIET_DRAIN_MS: u32 = 2_000;

#[derive(Default)]
pub struct JobEnding {
    /// Why the results may not be whole, beside what the run itself says.
    pub doubts: Vec<String>,
    pub warnings: Vec<String>,
    pub left_behind: Vec<String>,
}

impl Job<'_> {
    /// Writes are rejected first, since they matter most if the job is killed after all.
    pub async fn end(&self) -> JobEnding {
        let mut ending = drain(&self.forks, &self.engine, &self.signal, self.output).await;
        match self.remove_the_draft().await {
            Removal::Done => {}
            Removal::WasTaken => ending.doubts.push(
                "Another job or a person changed the temporary draft during the run. It is theirs now, and was left alone."
                    .into(),
            ),
            Removal::Left(note, error) => ending.left_behind.push(format!(
                "The temporary draft of {} on revision {} may still be there. {} The next job on this machine removes \
                 it, or you can discard it on the Prompt tab.",
                note.agent,
                note.base,
                error.cause()
            )),
        }
        if self.signal.has_come() {
            ending.doubts.push("A signal stopped the job. Attempts that were under way do not count.".into());
        }
        if self.engine.device.trouble.read().has_failed {
            let folder = state_folder(&self.settings.base_url);
            ending.warnings.push(format!(
                "No notes could be written in {}, so a later job could not clean up after one that is killed.",
                folder.display()
            ));
        }
        ending
    }

    async fn remove_the_draft(&self) -> Removal {
        let Some(draft) = self.temporary_draft.get() else { return Removal::Done };
        let mut removing = pin!(draft.remove());
        match self.signal.unless(&mut removing).await {
            Some(removal) => removal,
            None => within(&*self.engine.clock, HURRIED_REMOVAL_MS, removing).await.unwrap_or_else(|| draft.given_up()),
        }
    }
}

/// Rejects what is held and closes the sandboxes. It waits for turns that are still going, until a signal comes.
pub async fn drain(forks: &ForkDriver, engine: &Engine, signal: &StopSignal, output: &Output) -> JobEnding {
    let patiently = async {
        let mut draining = pin!(forks.drain(DISCARD_WATCH as u32 + HURRIED_DRAIN_MS));
        if let Some(left) = within(&*engine.clock, QUIET_DRAIN_MS, &mut draining).await {
            return left;
        }
        output.status("Waiting for the last turns to end, so that their writes can be rejected.");
        draining.await
    };
    let left = match signal.unless(patiently).await {
        Some(left) => left,
        None => {
            output.status("Stopping: rejecting what is held, and closing the sandboxes.");
            forks.drain(HURRIED_DRAIN_MS).await
        }
    };
    if let Some(news) = forks.machine().news_of_adopted_writes("An earlier job") {
        output.status(&news);
    }
    // What an earlier job left is named, but does not decide this job's exit code.
    let is_a_warning = |left: &&LeftBehind| left.is_adopted || matches!(left.leftover, Leftover::Ran { .. });
    let (warnings, own): (Vec<&LeftBehind>, Vec<&LeftBehind>) = left.iter().partition(is_a_warning);
    let warning =
        |left: &LeftBehind| format!("{}{}", if left.is_adopted { "From an earlier job: " } else { "" }, describe(left));
    JobEnding {
        doubts: Vec::new(),
        warnings: warnings.into_iter().map(warning).unique().collect(),
        left_behind: own.into_iter().map(describe).unique().collect(),
    }
}

fn describe(LeftBehind { anchor, sandbox, leftover, .. }: &LeftBehind) -> String {
    let place = format!("sandbox {sandbox}, a replay of message {} of {}", anchor.message, anchor.agent);
    let later = "The next job on this machine looks for one, and rejects it.";
    match leftover {
        Leftover::Ran { tool, request, was_approved: true } => {
            format!("{tool} ({request}) ran, because someone approved it before it could be rejected.")
        }
        Leftover::Ran { tool, request, was_approved: false } => {
            format!(
                "{tool} ({request}) may have run. It is no longer pending, and the API does not say how it was answered."
            )
        }
        Leftover::Pending { tool, request, error, .. } => {
            let cause = error.iter().map(ApiError::cause).map(|cause| cause + " ").join("");
            format!(
                "{tool} is still pending ({request}) on {}. {cause}Reject it in the Fruxon console: it runs if anyone \
                 approves it.",
                anchor.agent
            )
        }
        Leftover::Unchecked(error) => format!("A write may be pending in {place}. {} {later}", error.cause()),
        Leftover::StillRunning => {
            format!("The turn was not seen to end in {place}, so it may still ask for a write. {later}")
        }
        Leftover::NotClosed(error) => {
            let cause = if *error == ApiError::Timeout { "There was no answer in time.".into() } else { error.cause() };
            format!("Could not close {place}. {cause} The next job on this machine tries again.")
        }
    }
}
