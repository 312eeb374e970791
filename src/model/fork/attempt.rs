//! One sandbox, and the turns that it was sent.

use api::{error::ApiError, ids::Id, sandbox::Sandbox, wire::Millis};
use serde::{Deserialize, Serialize};

use super::{
    Anchor, Doubt, ForkId, Gate, Observed, Tested, Turn, TurnState,
    lifecycle::AttemptState,
    traffic::{Sight, Traffic},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AttemptId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    Fork(ForkId),
    /// Its result goes to whoever has the ticket.
    Unattended {
        ticket: u64,
    },
    /// Its tab was closed, and this one cleans up after it.
    Adopted,
}

/// Who answers an attempt's gates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Control {
    Operator,
    /// It was stopped or is unattended, so each write is rejected and each consult declined as it comes.
    Rejecting,
    /// It rejects as well, until its turn ends or `close_by` comes. Then its sandbox is closed.
    Discarded {
        #[serde(skip)]
        close_by: Millis,
        /// The operator has given up on what it leaves behind.
        dismissed: bool,
    },
}

/// A time in which the sandbox is listened to although no turn is known to be running, since a run may be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Watch {
    #[serde(skip)]
    pub until: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub id: AttemptId,
    pub origin: Origin,
    pub anchor: Anchor,
    pub side: Side,
    /// Counts from 1 on each side of its fork.
    pub number: u32,
    /// Which Send started it. The draft or the deployed revision may change between two, so they are counted apart.
    pub round: u32,
    pub(super) state: AttemptState,
    pub(super) control: Control,
    pub turns: Vec<Turn>,
    pub mark: Option<Mark>,
    /// The text in its box for a further turn.
    pub follow_up: String,
    /// Why that text came back to the box.
    pub follow_up_error: Option<ApiError>,
    pub(super) watch: Option<Watch>,
    #[serde(skip)]
    pub(super) traffic: Traffic,
}

impl Attempt {
    pub(super) fn new(id: AttemptId, origin: Origin, anchor: Anchor) -> Self {
        Self {
            id,
            origin,
            anchor,
            side: Side::Deployed,
            number: 0,
            round: 0,
            state: AttemptState::Unforked,
            control: Control::Operator,
            turns: Vec::new(),
            mark: None,
            follow_up: String::new(),
            follow_up_error: None,
            watch: None,
            traffic: Traffic::default(),
        }
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.side.label(), self.number)
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        self.state.sandbox()
    }

    /// Only the first turn replays the original one.
    pub fn observed(&self) -> Observed {
        self.turns.first().map(Turn::observed).unwrap_or_default()
    }

    pub fn tested(&self) -> Tested {
        self.turns.first().map(|turn| turn.tested).unwrap_or_default()
    }

    /// The state of its last turn.
    pub fn turn_state(&self) -> Option<&TurnState> {
        self.turns.last().map(Turn::state)
    }

    /// The last turn that may have reached the sandbox. Frames and the record are about that one.
    pub(super) fn live_turn(&self) -> Option<&Turn> {
        self.turns.iter().rev().find(|turn| turn.may_have_arrived())
    }

    pub(super) fn live_turn_mut(&mut self) -> Option<&mut Turn> {
        self.turns.iter_mut().rev().find(|turn| turn.may_have_arrived())
    }

    pub(super) fn live_state(&self) -> Option<&TurnState> {
        self.live_turn().map(Turn::state)
    }

    pub fn gates(&self) -> impl Iterator<Item = &Gate> {
        self.turns.iter().flat_map(|turn| &turn.gates)
    }

    pub fn gate(&self, id: &Id) -> Option<&Gate> {
        self.gates().find(|gate| gate.id == *id)
    }

    pub(super) fn gates_mut(&mut self) -> impl Iterator<Item = &mut Gate> {
        self.turns.iter_mut().flat_map(|turn| &mut turn.gates)
    }

    pub(super) fn gate_mut(&mut self, id: &Id) -> Option<&mut Gate> {
        self.gates_mut().find(|gate| gate.id == *id)
    }

    pub(super) fn is_at_a_gate(&self) -> bool {
        self.gates().any(|gate| !gate.is_settled())
    }

    pub fn is_rejecting(&self) -> bool {
        self.control != Control::Operator
    }

    pub fn is_discarded(&self) -> bool {
        matches!(self.control, Control::Discarded { .. })
    }

    pub fn is_expired(&self) -> bool {
        matches!(self.state, AttemptState::Expired(_))
    }

    /// Whether a run is going, or may be, as far as its turn's own state tells.
    pub(super) fn may_be_running(&self) -> bool {
        match self.live_state() {
            Some(TurnState::Unknown(doubt)) => *doubt != Doubt::SandboxExpired,
            state => matches!(state, Some(TurnState::Posting | TurnState::Running | TurnState::Waiting)),
        }
    }

    /// A run can outlive its sandbox. It then sends no frames, and can still ask for a write.
    pub(super) fn may_outlive_its_sandbox(&self) -> bool {
        self.live_state() == Some(&TurnState::Unknown(Doubt::SandboxExpired))
    }

    /// Whether a write is held in its sandbox, or could still be.
    pub fn may_hold_a_write(&self) -> bool {
        self.may_be_running() || self.may_outlive_its_sandbox() || self.is_at_a_gate() || self.watch.is_some()
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_queued() || self.is_at_a_gate() || self.may_be_running()
    }

    pub(super) fn is_queued(&self) -> bool {
        matches!(self.turn_state(), Some(TurnState::Queued { .. }))
    }

    /// Whether a turn is on its way or is known to be running. One that waits at a gate does not count.
    pub fn is_busy(&self) -> bool {
        match self.turn_state() {
            Some(TurnState::Queued { .. } | TurnState::Posting) => true,
            Some(TurnState::Running) => !self.is_at_a_gate(),
            _ => false,
        }
    }

    pub fn can_continue(&self) -> bool {
        matches!(self.turn_state(), Some(TurnState::Ended(_) | TurnState::Unknown(Doubt::EndUnseen)))
            && matches!(self.state, AttemptState::Open(_))
            && !self.is_at_a_gate()
            && !self.is_discarded()
    }

    pub fn can_retry(&self) -> bool {
        let can_be_sent = |turn: &Turn| turn.is_unsent() && !turn.text_is_cut;
        // A fresh sandbox lacks the earlier turns, and giving up the old one would lose sight of a run in it.
        let has_a_sandbox = !self.is_expired() || self.live_turn().is_none();
        self.turns.last().is_some_and(can_be_sent) && has_a_sandbox && !self.is_discarded()
    }

    /// Whether frames were missed, and nothing has yet shown that the run is still going.
    pub fn is_catching_up(&self) -> bool {
        self.turn_state() == Some(&TurnState::Running) && self.traffic.sight == Sight::Blind
    }

    /// Why what was missed could not be read.
    pub fn catch_up_error(&self) -> Option<&ApiError> {
        let has_gap = self.live_turn()?.gap.is_some();
        let record = &self.traffic.record;
        record.approvals_error.as_ref().or(record.messages_error.as_ref()).filter(|_| has_gap && !self.is_expired())
    }

    pub fn ran(&self, tool: &str) -> bool {
        self.turns.iter().any(|turn| turn.ran(tool))
    }

    pub(super) fn ran_before_last_turn(&self, tool: &str) -> bool {
        self.turns.iter().rev().skip(1).any(|turn| turn.ran(tool))
    }

    /// With holding off, nothing tells a write from a read, and one may run in a part of the turn that is not seen.
    pub(super) fn may_have_written(&self) -> bool {
        let may_use_tools = |turn: &Turn| turn.may_lack_steps() || turn.tool_count() > 0;
        self.gates().any(Gate::may_have_run) || self.turns.iter().any(|turn| turn.ran_unheld && may_use_tools(turn))
    }
}
