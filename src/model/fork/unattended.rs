//! Attempts that nobody watches, for a run of cases. Each holds and rejects every write, declines every consult, gives
//! one result, and is then cleaned up like a discarded one. No click can approve its writes or send it another turn.

use api::{error::ApiError, ids::Id, wire::Millis};

use super::{
    Anchor, Attempt, BLIND_WAIT, Command, Doubt, Gate, GateState, Machine, Observed, Origin, Outcome, QUIET_WAIT, Side,
    TurnState, attempt::Control, lifecycle::AttemptState,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Unattended {
    pub anchor: Anchor,
    /// `None` sends the customer's own words.
    pub text: Option<String>,
    pub side: Side,
    /// The base of the draft that the run tests. No turn is sent on another.
    pub draft_base: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnattendedResult {
    /// What was sent. It is empty where the customer's words never came.
    pub text: String,
    pub observed: Observed,
    pub problem: Option<Problem>,
    /// Whether a POST of the turn may have reached the sandbox.
    pub may_have_started: bool,
}

impl UnattendedResult {
    pub fn stopped() -> Self {
        Self { problem: Some(Problem::Stopped), ..Self::default() }
    }

    /// The 429 that cut the attempt short, if one did.
    pub fn rate_limit(&self) -> Option<&ApiError> {
        match &self.problem {
            Some(Problem::Request(error) | Problem::MayHaveStarted(error)) if error.status() == Some(429) => {
                Some(error)
            }
            _ => None,
        }
    }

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
    /// The turn's POST failed in a way that does not prove that no run started, and no run was seen.
    MayHaveStarted(ApiError),
    /// Any other failure of the fork call, the stream, the turn or a decline.
    Request(ApiError),
    Stopped,
}

impl Machine {
    pub(super) fn play(&mut self, ticket: u64, Unattended { anchor, text, side, draft_base }: Unattended) {
        let id = self.add_attempt(Origin::Unattended { ticket }, anchor);
        self.change_attempt(id, |attempt| {
            attempt.queue(text.unwrap_or_default(), true);
            attempt.side = side;
            attempt.number = 1;
            attempt.control = Control::Rejecting;
            attempt.traffic.draft_base = draft_base;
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
        let problem = self.problem(now);
        if problem.is_none() && !self.has_told_all(now) {
            return;
        }
        let text = self.turns.first().map(|turn| turn.text.clone()).unwrap_or_default();
        let may_have_started = self.live_turn().is_some();
        let result = Box::new(UnattendedResult { text, observed: self.observed(), problem, may_have_started });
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

    fn problem(&self, now: Millis) -> Option<Problem> {
        if let Some(gate) = self.unrejectable_write() {
            let tool = gate.tool()?.to_owned();
            return Some(Problem::NotRejected { tool, request: gate.id.clone(), error: gate.error().cloned() });
        }
        if self.traffic.is_told_to_stop {
            return Some(Problem::Stopped);
        }
        let undeclined = self.gates().filter(|gate| !gate.is_write() && matches!(gate.state, GateState::Open(_)));
        if let Some(error) = undeclined.filter(|gate| !self.expects_to_reject(gate)).find_map(Gate::error) {
            return Some(Problem::Request(error.clone()));
        }
        Some(match self.turn_state()? {
            TurnState::Ended(Outcome::NeverRan { reason }) => Problem::OverBudget(reason.clone()),
            TurnState::NotSent(None) => Problem::Stopped,
            // The run may have started all the same. It then shows itself within this wait, and counts as any other.
            TurnState::SendFailed(_) if now - self.traffic.frame_at < BLIND_WAIT => return None,
            TurnState::SendFailed(error) => Problem::MayHaveStarted(error.clone()),
            TurnState::NotSent(Some(error)) => match error.status() {
                Some(404) if self.state == AttemptState::Unforked => Problem::MessageGone,
                Some(402) => Problem::OverBudget(Some(error.cause())),
                _ => Problem::Request(error.clone()),
            },
            _ => return None,
        })
    }
}
