//! Attempts that nobody watches, for a run of cases. Each holds and rejects every write, declines every consult, sends
//! the turns that it was given, gives one result, and is then cleaned up like a discarded one. No click can approve its
//! writes or send it another turn.

use api::{drafts::DraftVersion, error::ApiError, ids::Id, sandbox::Sandbox, wire::Millis};

use super::{
    Anchor, Attempt, BLIND_WAIT, Command, Doubt, Gate, GateState, Machine, Observed, Origin, Outcome, QUIET_WAIT, Side,
    Turn, TurnState, attempt::Control, lifecycle::AttemptState,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Unattended {
    pub anchor: Anchor,
    /// `None` sends the customer's own words.
    pub text: Option<String>,
    /// Further customer messages. Each is sent once the turn before it has replied or stayed silent.
    pub then: Vec<String>,
    pub side: Side,
    /// The draft that the run tests. No turn is sent on another.
    pub draft: Option<DraftVersion>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnattendedResult {
    /// The turns before the last.
    pub earlier: Vec<Observed>,
    /// The last turn that was sent or tried. A problem is about this one.
    pub observed: Observed,
    pub problem: Option<Problem>,
    /// How many of its turns may have reached the sandbox.
    pub turns_sent: usize,
    pub sandbox: Option<Sandbox>,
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
    pub(super) fn play(&mut self, ticket: u64, attempt: Unattended) {
        let Unattended { anchor, text, then, side, draft } = attempt;
        let id = self.add_attempt(Origin::Unattended { ticket }, anchor);
        self.change_attempt(id, |attempt| {
            attempt.queue(text.unwrap_or_default(), true);
            attempt.side = side;
            attempt.number = 1;
            attempt.control = Control::Rejecting;
            attempt.traffic.draft = draft;
            attempt.traffic.further_texts = then;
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
        if problem.is_none() && self.send_the_next_turn() {
            return;
        }
        let mut earlier: Vec<Observed> = self.turns.iter().map(Turn::observed).collect();
        let observed = match self.follow_up_error {
            Some(_) => Observed { sent: self.follow_up.clone(), ..Observed::default() },
            None => earlier.pop().unwrap_or_default(),
        };
        let turns_sent = self.sent_turns().count();
        let sandbox = self.state.sandbox().cloned();
        let result = Box::new(UnattendedResult { earlier, observed, problem, turns_sent, sandbox });
        commands.push(Command::Deliver { ticket, result });
        self.discard(now);
    }

    /// Says whether there was one to send.
    fn send_the_next_turn(&mut self) -> bool {
        let has_ended_well = matches!(self.turn_state(), Some(TurnState::Ended(Outcome::Replied | Outcome::Silent)));
        if !has_ended_well || !self.can_continue() || self.traffic.further_texts.is_empty() {
            return false;
        }
        let text = self.traffic.further_texts.remove(0);
        self.queue(text, true);
        self.control = Control::Rejecting;
        true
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
        // A further turn that never arrived has been taken back.
        if let Some(error) = &self.follow_up_error {
            return Some(self.not_sent(error));
        }
        Some(match self.turn_state()? {
            TurnState::Ended(Outcome::NeverRan { reason }) => Problem::OverBudget(reason.clone()),
            TurnState::NotSent(None) => Problem::Stopped,
            // The run may have started all the same. It then shows itself within this wait, and counts as any other.
            TurnState::SendFailed(_) if now - self.traffic.frame_at < BLIND_WAIT => return None,
            TurnState::SendFailed(error) => Problem::MayHaveStarted(error.clone()),
            TurnState::NotSent(Some(error)) => self.not_sent(error),
            _ => return None,
        })
    }

    fn not_sent(&self, error: &ApiError) -> Problem {
        match error.status() {
            Some(404) if self.state == AttemptState::Unforked => Problem::MessageGone,
            Some(402) => Problem::OverBudget(Some(error.cause())),
            _ => Problem::Request(error.clone()),
        }
    }
}
