use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::FORK_RUN_COST;
use crate::script::{Call, CallKind, Entry, fill};

pub struct Run {
    pub id: Uuid,
    pub revision: u32,
    pub origin: Origin,
    pub status: Status,
    pub start: i64,
    pub duration: i64,
    /// Stopped by the relevance check: listed, but not counted in a series.
    pub pre_gated: bool,
    pub failure: Option<&'static str>,
    pub entry: &'static Entry,
    pub order: u32,
    pub participant: Option<Uuid>,
    pub episode: Option<Uuid>,
    /// The error of the last call that can have one. In a run that completed, a second try worked.
    pub tool_error: Option<&'static str>,
    pub is_undelivered: bool,
    /// Set for the run of a fork's turn.
    pub replay: Option<Box<Replay>>,
}

/// What a fork's turn has done so far.
#[derive(Default)]
pub struct Replay {
    pub input: String,
    pub calls: Vec<&'static Call>,
    pub reply: Option<String>,
    pub waiting_for: Option<&'static str>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Origin {
    #[serde(alias = "UNSPECIFIED")]
    Production,
    Test,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    InProgress,
    WaitingForAsync,
    Completed,
    Failed,
    Cancelled,
    Rejected,
}

impl Run {
    /// A production run that completed, with no customer.
    pub fn new(id: Uuid, revision: u32, start: i64, duration: i64, entry: &'static Entry, order: u32) -> Self {
        Self {
            id,
            revision,
            origin: Origin::Production,
            status: Status::Completed,
            start,
            duration,
            pre_gated: false,
            failure: None,
            entry,
            order,
            participant: None,
            episode: None,
            tool_error: None,
            is_undelivered: false,
            replay: None,
        }
    }

    pub fn input(&self) -> String {
        self.replay.as_ref().map_or_else(|| fill(&self.entry.text, self.order), |replay| replay.input.clone())
    }

    pub fn output(&self) -> Option<String> {
        match &self.replay {
            Some(replay) => replay.reply.clone(),
            None if self.status == Status::Completed => Some(fill(self.entry.agent.reply.as_ref()?, self.order)),
            None => None,
        }
    }

    /// The calls that ran. A run that did not complete stopped short of its first write.
    pub fn calls(&self) -> Vec<&'static Call> {
        let was_reached = |call: &&Call| self.status == Status::Completed || call.kind != CallKind::Write;
        match &self.replay {
            Some(replay) => replay.calls.clone(),
            None if self.pre_gated || self.status == Status::Rejected => Vec::new(),
            None => self.entry.agent.calls().take_while(was_reached).collect(),
        }
    }

    /// Each step of its trace that calls a tool, with whether it failed. After a stumble, the call is made again.
    pub fn tool_steps(&self) -> Vec<(&'static Call, bool)> {
        let calls = self.calls();
        let mut steps: Vec<_> = calls.iter().map(|call| (*call, call.kind == CallKind::Broken)).collect();
        if let Some(at) = calls.iter().rposition(|call| !call.errors.is_empty()).filter(|_| self.tool_error.is_some()) {
            steps.insert(at, (calls[at], true));
            if self.status == Status::Failed {
                steps.truncate(at + 1);
            }
        }
        steps
    }

    pub fn hands_off(&self) -> bool {
        self.tool_steps().iter().any(|(call, _)| call.is_hand_off())
    }

    pub fn waiting_for(&self) -> Option<&'static str> {
        let gate = self.replay.as_ref().map_or(Some("APPROVAL"), |replay| replay.waiting_for);
        gate.filter(|_| self.status == Status::WaitingForAsync)
    }

    /// A fork's run pays a flat price at its start, so that a budget lasts for a known number of turns.
    pub fn cost(&self) -> Option<i64> {
        if self.replay.is_some() && self.status != Status::Rejected {
            return Some(FORK_RUN_COST);
        }
        self.measured_duration().map(|duration| duration * 3)
    }

    pub fn end(&self) -> Option<i64> {
        let is_running = matches!(self.status, Status::InProgress | Status::WaitingForAsync);
        (!is_running).then_some(self.start + self.duration)
    }

    /// How long it ran, if it ran and has ended.
    pub fn measured_duration(&self) -> Option<i64> {
        (self.end().is_some() && self.status != Status::Rejected).then_some(self.duration)
    }
}
