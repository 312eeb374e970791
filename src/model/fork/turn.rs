//! One customer message in a sandbox, and what the agent did with it.

use api::{error::ApiError, ids::Id, wire::Millis};
use serde::{Deserialize, Serialize};

use super::Hold;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub text: String,
    pub held: bool,
    pub phase: Phase,
    pub steps: Vec<Step>,
    /// Why tool steps may be missing.
    pub gap: Option<String>,
    /// The POST got no answer, and nothing has shown that the turn arrived.
    pub unconfirmed: Option<ApiError>,
    /// Why the record could not be read, the last time that it was tried.
    pub record_error: Option<ApiError>,
    /// Time to the last reply, without the wait at gates. `None` unless that reply was seen as it came.
    pub reply_ms: Option<Millis>,
    pub(super) stopwatch: Stopwatch,
    #[serde(skip)]
    pub status: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    /// Waits for a sandbox and an open stream.
    Queued,
    Posting,
    Running,
    /// Waits at a gate, with its stream given up.
    Suspended,
    /// It may be running, or may have ended unseen.
    Unknown,
    /// `None` where Stop or a reload came first.
    NotSent(Option<ApiError>),
    Ended(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Replied,
    Silent,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// `recovered` from the record, which does not tell a reply from a blocked send.
    Reply {
        text: String,
        recovered: bool,
    },
    Blocked {
        text: String,
        target: Option<String>,
    },
    Tool {
        name: String,
        call: Option<Id>,
        summary: Option<String>,
        outcome: Option<ToolOutcome>,
    },
    Hold(Hold),
    Failure(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolOutcome {
    /// `completed`, `refused`, or another word of the server's.
    pub word: String,
    pub summary: Option<String>,
}

impl ToolOutcome {
    pub fn is_completed(&self) -> bool {
        self.word == "completed"
    }
}

/// Runs while the agent works, and stands while a gate waits for the operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Stopwatch {
    counted: Millis,
    since: Option<Millis>,
}

impl Stopwatch {
    pub fn elapsed(self, now: Millis) -> Millis {
        self.counted.saturating_add(self.since.map_or(0, |since| now.saturating_sub(since).max(0)))
    }

    pub fn set_running(&mut self, running: bool, now: Millis) {
        if running != self.since.is_some() {
            *self = Self { counted: self.elapsed(now), since: running.then_some(now) };
        }
    }
}

impl Turn {
    pub(super) fn new(text: String, held: bool) -> Self {
        Self {
            text,
            held,
            phase: Phase::Queued,
            steps: Vec::new(),
            gap: None,
            unconfirmed: None,
            record_error: None,
            reply_ms: None,
            stopwatch: Stopwatch::default(),
            status: None,
        }
    }

    pub fn holds(&self) -> impl Iterator<Item = &Hold> {
        self.steps.iter().filter_map(|step| if let Step::Hold(hold) = step { Some(hold) } else { None })
    }

    /// All its replies as one text.
    pub fn reply(&self) -> Option<String> {
        let texts = self
            .steps
            .iter()
            .filter_map(|step| if let Step::Reply { text, .. } = step { Some(text.as_str()) } else { None });
        Some(texts.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
    }

    pub fn failure(&self) -> Option<&str> {
        self.steps
            .iter()
            .rev()
            .find_map(|step| if let Step::Failure(reason) = step { Some(reason.as_str()) } else { None })
    }

    pub fn tool_names(&self) -> Vec<String> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Tool { name, .. } = step { Some(name.clone()) } else { None })
            .collect()
    }

    pub fn is_unknown(&self) -> bool {
        self.phase == Phase::Unknown || self.unconfirmed.is_some()
    }

    /// What its steps show, for a turn whose own word for it was not seen.
    pub(super) fn evident_outcome(&self) -> Option<Outcome> {
        self.failure().map(|_| Outcome::Failed).or_else(|| self.reply().map(|_| Outcome::Replied))
    }

    pub fn state_label(&self) -> &'static str {
        let waiting = self.holds().any(|hold| !hold.is_settled());
        match self.phase {
            _ if self.is_unknown() => "Outcome unknown",
            Phase::Queued => "Queued",
            Phase::Suspended | Phase::Running if waiting => "Waiting for you",
            Phase::Posting | Phase::Running | Phase::Suspended | Phase::Unknown => "Running",
            Phase::NotSent(_) => "Not sent",
            Phase::Ended(Outcome::Replied) => "Replied",
            Phase::Ended(Outcome::Silent) => "No reply",
            Phase::Ended(Outcome::Failed) => "Failed",
        }
    }
}
