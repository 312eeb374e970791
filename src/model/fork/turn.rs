//! One customer message in a sandbox, and what the agent did with it.

use api::{digest::Digest, drafts::DraftVersion, excerpt::excerpt_of, ids::Id, wire::Millis};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Doubt, Gate, GateState, Outcome, Step, TurnState, steps::Steps, stopwatch::Stopwatch};
use crate::compare::tools::{same_tool, tool_key};

const MOST_NAMED_FAILURES: usize = 10;
const LONGEST_FAILURE: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub text: String,
    pub(super) state: TurnState,
    /// A POST of it left with holding off.
    pub ran_unheld: bool,
    pub tested: Tested,
    pub(super) steps: Steps,
    pub gates: Vec<Gate>,
    /// Why steps may be missing.
    pub gap: Option<String>,
    /// How many of its POSTs got an error and may have started a run all the same.
    pub(super) failed_posts: u32,
    /// Another run of the sandbox may have been going when it was posted. Frames name no run, so they can be mixed up.
    pub may_overlap: bool,
    /// Storage was full, so `text` is only the start of what was sent.
    pub text_is_cut: bool,
    /// The time to the last reply, without the wait at gates. `None` unless every frame up to it was seen.
    pub reply_ms: Option<Millis>,
    pub(super) stopwatch: Stopwatch,
    #[serde(skip)]
    pub status: Option<String>,
}

/// What a turn ran on, as read just before it was posted. A part is `None` where the server did not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    /// The deployed revision, or the revision that the draft is based on.
    pub revision: Option<u32>,
    pub draft_version: Option<u64>,
    pub draft_digest: Option<Digest>,
}

impl Tested {
    pub fn draft(self) -> Option<DraftVersion> {
        Some(DraftVersion { base: self.revision?, version: self.draft_version? })
    }
}

impl Turn {
    pub(super) fn queued(text: String, hold_writes: bool) -> Self {
        Self {
            text,
            state: TurnState::Queued { hold_writes },
            ran_unheld: false,
            tested: Tested::default(),
            steps: Steps::default(),
            gates: Vec::new(),
            gap: None,
            failed_posts: 0,
            may_overlap: false,
            text_is_cut: false,
            reply_ms: None,
            stopwatch: Stopwatch::default(),
            status: None,
        }
    }

    pub fn state(&self) -> &TurnState {
        &self.state
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.state {
            TurnState::Ended(outcome) => Some(outcome),
            _ => None,
        }
    }

    /// Whether a POST of it may have reached the sandbox.
    pub fn may_have_arrived(&self) -> bool {
        self.failed_posts > 0 || !matches!(self.state, TurnState::Queued { .. } | TurnState::NotSent(_))
    }

    pub fn is_unsent(&self) -> bool {
        matches!(self.state, TurnState::NotSent(_) | TurnState::SendFailed(_))
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Every step but the tool calls, of which there can be thousands.
    pub fn steps_without_tools(&self) -> impl DoubleEndedIterator<Item = &Step> + Clone {
        self.steps.without_tools()
    }

    pub fn tool_count(&self) -> usize {
        self.steps.tool_count()
    }

    /// The first few calls that failed: the tool, and what it said. A reply can sound sure all the same.
    pub fn failed_calls(&self) -> Vec<(String, Option<String>)> {
        let calls = self.steps.failed_calls().take(MOST_NAMED_FAILURES);
        calls.map(|(name, said)| (tool_key(name), said.map(|said| excerpt_of(said, LONGEST_FAILURE)))).collect()
    }

    pub fn gate(&self, id: &Id) -> Option<&Gate> {
        self.gates.iter().find(|gate| gate.id == *id)
    }

    pub fn replies(&self) -> impl Iterator<Item = &str> {
        self.steps_without_tools().filter_map(|step| match step {
            Step::Reply(text) | Step::Recovered(text) if !text.is_empty() => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn has_reply(&self) -> bool {
        self.replies().next().is_some()
    }

    /// All its replies as one text.
    pub fn reply(&self) -> Option<String> {
        self.has_reply().then(|| self.replies().join("\n\n"))
    }

    pub fn has_recovered_reply(&self) -> bool {
        self.steps_without_tools().any(|step| matches!(step, Step::Recovered(_)))
    }

    pub fn failure(&self) -> Option<&str> {
        self.steps_without_tools().rev().find_map(|step| match step {
            Step::Failure(reason) => Some(reason.as_str()),
            _ => None,
        })
    }

    /// Whether `tool` is known to have run, or to have been approved.
    pub(super) fn ran(&self, tool: &str) -> bool {
        let completed = |step: &Step| match step {
            Step::Tool { name, outcome: Some(outcome), .. } => outcome.is_completed() && same_tool(name, tool),
            _ => false,
        };
        self.gates.iter().any(|gate| gate.was_approved() && gate.tool().is_some_and(|own| same_tool(own, tool)))
            || (self.ran_unheld && self.steps().iter().any(completed))
    }

    pub fn may_lack_steps(&self) -> bool {
        self.gap.is_some() || self.may_overlap || self.outcome().is_none()
    }

    pub(super) fn note_gap(&mut self, why: &str) {
        self.gap.get_or_insert_with(|| why.to_owned());
        self.stopwatch = Stopwatch::Broken;
        self.reply_ms = None;
    }

    pub fn state_label(&self) -> &'static str {
        let has_open_gate = self.gates.iter().any(Gate::is_open);
        let has_lost_answer = self.gates.iter().any(|gate| matches!(gate.state, GateState::Unknown { .. }));
        match &self.state {
            TurnState::Queued { .. } => "Queued",
            TurnState::Running | TurnState::Waiting if has_open_gate => "Waiting for you",
            TurnState::Waiting if has_lost_answer => "Outcome unknown",
            TurnState::Posting | TurnState::Running | TurnState::Waiting => "Running",
            TurnState::NotSent(_) if self.failed_posts == 0 => "Not sent",
            TurnState::NotSent(_) | TurnState::SendFailed(_) => "Send failed",
            TurnState::Unknown(Doubt::EndUnseen | Doubt::HiddenGate) => "May still be running",
            TurnState::Unknown(Doubt::Unconfirmed(_) | Doubt::SandboxExpired) => "Outcome unknown",
            TurnState::Ended(Outcome::Replied) => "Replied",
            TurnState::Ended(Outcome::Silent) => "No reply",
            TurnState::Ended(Outcome::Failed) => "Failed",
            TurnState::Ended(Outcome::Cancelled) => "Cancelled",
            TurnState::Ended(Outcome::NeverRan { .. }) => "Never ran",
        }
    }
}
