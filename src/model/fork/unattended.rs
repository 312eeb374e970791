//! Attempts that nobody watches, for a run of cases. Each holds and rejects every write, declines every consult, gives
//! one result, and is then cleaned up like a discarded one. No click can approve its writes or send it another turn.

use api::{error::ApiError, ids::Id, wire::Millis};

use super::{
    Anchor, Attempt, Command, Doubt, Gate, GateState, Machine, Observed, Origin, Outcome, QUIET_WAIT, Side, TurnState,
    attempt::Control, lifecycle::AttemptState,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Unattended {
    pub anchor: Anchor,
    /// `None` sends the customer's own words.
    pub text: Option<String>,
    pub side: Side,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnattendedResult {
    /// What was sent. It is empty where the customer's words never came.
    pub text: String,
    pub observed: Observed,
    pub problem: Option<Problem>,
}

impl UnattendedResult {
    /// Without its record, a run that was rejected for budget looks like one that failed before its first step.
    pub fn may_have_been_rejected(&self) -> bool {
        let Observed { outcome, replies, tools, .. } = &self.observed;
        self.problem.is_none() && *outcome == Some(Outcome::Failed) && replies.is_empty() && tools.is_empty()
    }
}

/// Why an unattended attempt did not simply run to its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// The fork call answered 404.
    MessageGone,
    OverBudget(Option<String>),
    /// The write is still pending. Without an error, the server took the rejection and lists the write all the same.
    NotRejected {
        tool: String,
        request: Id,
        error: Option<ApiError>,
    },
    /// Any other failure of the fork call, the stream, the turn or a decline.
    Request(ApiError),
    Stopped,
}

impl Machine {
    pub(super) fn play(&mut self, ticket: u64, Unattended { anchor, text, side }: Unattended) {
        let id = self.add_attempt(Origin::Unattended { ticket }, anchor);
        self.change_attempt(id, |attempt| {
            attempt.queue(text.unwrap_or_default(), true);
            (attempt.side, attempt.number, attempt.control) = (side, 1, Control::Rejecting);
        });
    }

    pub(super) fn stop_unattended(&mut self) {
        self.change_attempts(|attempt| attempt.ticket().is_some(), |attempt| attempt.traffic.is_told_to_stop = true);
    }
}

impl Attempt {
    /// The ticket of an unattended attempt that still owes its result.
    pub(super) fn ticket(&self) -> Option<u64> {
        match self.origin {
            Origin::Unattended { ticket } if !self.is_discarded() => Some(ticket),
            _ => None,
        }
    }

    pub(super) fn deliver_if_done(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let Some(ticket) = self.ticket() else { return };
        let problem = self.problem();
        if problem.is_none() && !self.has_told_all(now) {
            return;
        }
        let text = self.turns.first().map(|turn| turn.text.clone()).unwrap_or_default();
        let result = Box::new(UnattendedResult { text, observed: self.observed(), problem });
        commands.push(Command::Deliver { ticket, result });
        self.discard(now);
    }

    fn has_told_all(&self, now: Millis) -> bool {
        let is_reading = self.traffic.record.is_pending() || self.gates().any(|gate| gate.reading.is_pending());
        let is_answering = self.gates().any(Gate::is_being_answered);
        match self.turn_state() {
            Some(TurnState::Ended(_)) => !is_reading && !is_answering,
            Some(TurnState::Unknown(Doubt::SandboxExpired)) => true,
            Some(TurnState::Unknown(Doubt::HiddenGate) | TurnState::Waiting) => {
                !is_answering && now - self.traffic.frame_at >= QUIET_WAIT
            }
            Some(TurnState::Unknown(_)) => now - self.traffic.alive_at >= QUIET_WAIT,
            _ => false,
        }
    }

    fn problem(&self) -> Option<Problem> {
        if let Some(gate) = self.gates().find(|gate| gate.is_stranded()) {
            let (tool, request) = (gate.tool()?.to_owned(), gate.id.clone());
            return Some(Problem::NotRejected { tool, request, error: gate.error().cloned() });
        }
        if self.traffic.is_told_to_stop {
            return Some(Problem::Stopped);
        }
        let mut undeclined = self.gates().filter(|gate| !gate.is_write() && matches!(gate.state, GateState::Open(_)));
        if let Some(error) = undeclined.find_map(Gate::error) {
            return Some(Problem::Request(error.clone()));
        }
        Some(match self.turn_state()? {
            TurnState::Ended(Outcome::NeverRan { reason }) => Problem::OverBudget(reason.clone()),
            TurnState::NotSent(None) => Problem::Stopped,
            TurnState::NotSent(Some(error)) | TurnState::SendFailed(error) => match error.status() {
                Some(404) if self.state == AttemptState::Unforked => Problem::MessageGone,
                Some(402) => Problem::OverBudget(Some(error.cause())),
                _ => Problem::Request(error.clone()),
            },
            _ => return None,
        })
    }
}
