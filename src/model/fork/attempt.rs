//! One fresh fork of the anchor, and the turns that it was sent.

use api::{
    error::ApiError,
    ids::{Id, MessageId},
    sandbox::Sandbox,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{Anchor, Hold, Phase, Step, Turn, schedule::UNSEEN_END_WATCH};
use crate::compare::tools::same_tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AttemptId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Deployed,
    Draft,
}

impl Side {
    pub fn label(self) -> &'static str {
        match self {
            Self::Deployed => "Deployed",
            Self::Draft => "Draft",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Good,
    Bad,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub id: AttemptId,
    pub agent: Id,
    pub(super) anchor: MessageId,
    pub side: Side,
    /// Counts from 1 on each side.
    pub number: u32,
    /// Which Send started it. The draft or the deployed revision may change between two, so they are counted apart.
    pub round: u32,
    pub(super) sandbox: Option<Sandbox>,
    pub turns: Vec<Turn>,
    pub follow_up: String,
    pub mark: Option<Mark>,
    /// Stopped or discarded: every write is rejected as it comes.
    pub rejecting: bool,
    /// Set once discarded: when the sandbox is closed at the latest.
    pub(super) close_by: Option<Millis>,
    pub(super) closed: bool,
    /// The turn's end was not seen, so the record is read until then. 0 once it is seen.
    pub(super) watch_until: Millis,
    /// A turn was sent while an earlier run may have been going. Frames name no run, so no end is certain any more.
    pub(super) runs_may_overlap: bool,
    /// Texts that got a server error. They may have arrived all the same, and then the record lists them.
    pub(super) strays: Vec<String>,
    #[serde(skip)]
    pub(super) traffic: Traffic,
}

/// The requests under way. A reload ends them all, so none of this is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Traffic {
    pub fork_wanted: bool,
    pub forking: bool,
    pub stream: Stream,
    pub stream_failures: u32,
    pub reconnect_at: Millis,
    pub sight: Sight,
    pub heard_at: Millis,
    pub record_wanted: bool,
    pub reading_record: bool,
    pub record_read_at: Millis,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stream {
    #[default]
    Closed,
    Opening,
    Open,
}

/// Whether the turn's end would be seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Sight {
    #[default]
    Live,
    /// Frames may have been missed, and none has come since.
    Blind,
    /// Still no frame, but the record has been read.
    CaughtUp,
}

impl Attempt {
    pub(super) fn new(id: AttemptId, anchor: &Anchor) -> Self {
        Self {
            id,
            agent: anchor.agent.clone(),
            anchor: anchor.message,
            side: Side::Deployed,
            number: 0,
            round: 0,
            sandbox: None,
            turns: Vec::new(),
            follow_up: String::new(),
            mark: None,
            rejecting: false,
            close_by: None,
            closed: false,
            watch_until: 0,
            runs_may_overlap: false,
            strays: Vec::new(),
            traffic: Traffic::default(),
        }
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.side.label(), self.number)
    }

    pub fn phase(&self) -> Option<&Phase> {
        self.turns.last().map(|turn| &turn.phase)
    }

    pub fn holds(&self) -> impl Iterator<Item = &Hold> {
        self.turns.iter().flat_map(Turn::holds)
    }

    pub(super) fn holds_mut(&mut self) -> impl Iterator<Item = &mut Hold> {
        let steps = self.turns.iter_mut().flat_map(|turn| &mut turn.steps);
        steps.filter_map(|step| if let Step::Hold(hold) = step { Some(hold) } else { None })
    }

    pub(super) fn hold_mut(&mut self, id: &Id) -> Option<&mut Hold> {
        self.holds_mut().find(|hold| hold.id == *id)
    }

    pub(super) fn is_at_a_gate(&self) -> bool {
        self.holds().any(|hold| !hold.is_settled())
    }

    pub(super) fn is_discarded(&self) -> bool {
        self.close_by.is_some()
    }

    /// No turn is known to have reached its sandbox. One that may have is only ever followed by the same again.
    pub(super) fn can_take(&self, text: &str, side: Side) -> bool {
        let is_a_retry = self.side == side && self.strays.iter().all(|stray| stray == text);
        !self.is_discarded()
            && self.turns.iter().all(|turn| matches!(turn.phase, Phase::NotSent(_)))
            && (self.strays.is_empty() || is_a_retry)
    }

    /// Whether a write could still be held without its frame being seen.
    pub fn may_hold_unseen(&self, now: Millis) -> bool {
        !self.closed && (self.is_unfinished() || now < self.watch_until || self.phase() == Some(&Phase::Unknown))
    }

    /// Why nobody knows what a closed attempt left in the approval queue.
    pub fn unchecked_because(&self) -> Option<&ApiError> {
        self.turns
            .last()?
            .record_error
            .as_ref()
            .filter(|_| self.closed && (self.end_is_unseen() || self.is_unfinished()))
    }

    /// With holding off, nothing tells a write from a read, and one may run in a part of the turn that is not seen.
    pub(super) fn may_have_written(&self) -> bool {
        let may_use_tools = |turn: &Turn| {
            let unseen = turn.gap.is_some() || turn.is_unknown() || self.end_is_unseen();
            unseen
                || matches!(turn.phase, Phase::Posting | Phase::Running | Phase::Suspended)
                || !turn.tool_names().is_empty()
        };
        self.holds().any(Hold::may_have_run) || self.turns.iter().any(|turn| !turn.held && may_use_tools(turn))
    }

    /// Whether the last turn's writes wait for an answer, and so can be rejected.
    pub fn holds_writes(&self) -> bool {
        self.turns.last().is_none_or(|turn| turn.held)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.turns.last().is_some_and(|turn| match turn.phase {
            Phase::Queued | Phase::Posting => true,
            Phase::Running => turn.unconfirmed.is_none(),
            _ => false,
        })
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_at_a_gate()
            || matches!(self.phase(), Some(Phase::Queued | Phase::Posting | Phase::Running | Phase::Suspended))
    }

    pub fn can_continue(&self) -> bool {
        matches!(self.phase(), Some(Phase::Ended(_))) && !self.is_at_a_gate() && !self.is_discarded()
    }

    pub fn is_reconnecting(&self) -> bool {
        self.phase() == Some(&Phase::Running) && self.traffic.sight != Sight::Live
    }

    /// Whether `tool` ran here, or was allowed to.
    pub fn ran(&self, tool: &str) -> bool {
        self.turns.iter().any(|turn| {
            turn.steps.iter().any(|step| match step {
                Step::Hold(hold) => hold.may_have_run() && hold.tool().is_some_and(|own| same_tool(own, tool)),
                Step::Tool { name, outcome, .. } => {
                    same_tool(name, tool) && outcome.as_ref().map_or(!turn.held, |outcome| outcome.is_completed())
                }
                _ => false,
            })
        })
    }

    pub(super) fn queue(&mut self, text: String, held: bool) {
        self.turns.push(Turn::new(text, held));
        self.rejecting = false;
        self.runs_may_overlap |= self.end_is_unseen();
        (self.traffic.sight, self.traffic.stream_failures) = (Sight::Live, 0);
    }

    pub(super) fn end_is_unseen(&self) -> bool {
        self.watch_until > 0
    }

    /// Reads the record for a while, and a discarded fork's until it is closed.
    pub(super) fn watch(&mut self, now: Millis) {
        self.watch_until = (now + UNSEEN_END_WATCH).max(self.close_by.unwrap_or(0));
    }

    /// The run is going again, or is found to be.
    pub(super) fn resume(&mut self, now: Millis) {
        self.traffic.heard_at = now;
        if let Some(turn) = self.turns.last_mut() {
            (turn.phase, turn.unconfirmed) = (Phase::Running, None);
        }
    }

    /// Frames may have been missed; `why` is shown with the turn.
    pub(super) fn lose_sight(&mut self, why: String, now: Millis) {
        if self.traffic.sight == Sight::Live {
            self.traffic.heard_at = now;
        }
        (self.traffic.sight, self.traffic.record_wanted) = (Sight::Blind, true);
        if let Some(turn) = self.turns.last_mut() {
            turn.gap.get_or_insert(why);
        }
    }
}
