//! What becomes of a discarded attempt: its writes are rejected, its sandbox is closed, and whatever could not be
//! cleaned up is named until the operator dismisses it.

use api::{error::ApiError, ids::Id, wire::Millis};

use super::{
    Attempt, AttemptId, Command, Doubt, Gate, GateState, Lapse, Machine, Origin, TurnState,
    attempt::{Control, Watch},
    lifecycle::{AttemptEvent, AttemptState},
    traffic::Depth,
};
use crate::calendar::MINUTE;

/// How long a discarded attempt's sandbox stays open at most, if its turn does not end.
pub const DISCARD_WATCH: Millis = 2 * MINUTE;

/// Something about a discarded attempt that the operator has to be told.
#[derive(Clone, Debug, PartialEq)]
pub enum Leftover {
    /// A write was settled elsewhere before it could be rejected. Unless `was_approved`, nobody knows how.
    Ran {
        tool: String,
        request: Id,
        was_approved: bool,
    },
    /// A write's rejection failed, or did not take.
    Pending {
        tool: String,
        request: Id,
        error: Option<ApiError>,
        expires_at: Option<Millis>,
        will_be_retried: bool,
    },
    /// The pending approvals could not be read, and a write may have been held unseen.
    Unchecked(ApiError),
    /// The sandbox was closed before its turn was seen to end. Its approvals are still looked for.
    StillRunning,
    NotClosed(ApiError),
}

impl Machine {
    /// Brings forward the time at which the sandboxes of discarded attempts are closed, ended or not.
    pub(super) fn close_all_by(&mut self, deadline: Millis) {
        self.change_attempts(Attempt::is_discarded, |attempt| {
            // Nobody stands by to try a rejection again or to enter another token, so waiting would not help.
            let is_stuck = attempt.unrejectable_write().is_some() || attempt.is_token_refused();
            let deadline = if is_stuck { 0 } else { deadline };
            if attempt.is_long_gone() {
                attempt.control = Control::Discarded { close_by: 0, dismissed: true };
            } else if let Control::Discarded { close_by, .. } = &mut attempt.control {
                *close_by = deadline.min(*close_by);
            }
        });
    }

    /// Whether every attempt's clean-up is over, or has come to something that only the operator can mend.
    pub fn has_cleaned_up(&self) -> bool {
        self.attempts().all(|attempt| {
            let will_retry = attempt.has_something_to_retry() && !attempt.is_token_refused();
            attempt.is_let_go() && !attempt.has_requests_under_way() && !will_retry
        })
    }

    pub(super) fn forget_if_clean(&mut self, id: AttemptId) {
        if !self.attempt(id).is_some_and(Attempt::is_clean) {
            return;
        }
        let Some(attempt) = self.attempts.remove(&id) else { return };
        self.note_attempt_changed(id);
        self.note_end_of_adopted(&attempt);
        if attempt.may_have_written() && !self.written_topics.contains(&attempt.anchor.topic) {
            self.written_topics.push(attempt.anchor.topic);
            self.note_forks_changed();
        }
    }
}

impl Attempt {
    pub(super) fn discard(&mut self, now: Millis) {
        let close_by = now + DISCARD_WATCH;
        self.withdraw(None);
        self.control = Control::Discarded { close_by, dismissed: false };
        // A run that a failed POST started, or an earlier one, may hold a write long after the usual watch.
        if self.live_turn().is_some_and(|turn| turn.is_unsent() || turn.may_overlap) {
            self.watch = Some(Watch { until: close_by });
        }
        if matches!(self.origin, Origin::Fork(_)) {
            self.allow_another_rejection();
            self.gates_mut().for_each(|gate| gate.is_acknowledged = gate.is_settled());
        }
    }

    pub(super) fn wind_down(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let Control::Discarded { close_by, .. } = self.control else { return };
        // Nobody stands by to try a rejection again for an unattended attempt, so there is nothing to wait for.
        let is_stuck = !matches!(self.origin, Origin::Fork(_)) && self.unrejectable_write().is_some();
        if self.may_hold_a_write() && now < close_by && !is_stuck {
            self.state.advance(AttemptEvent::FoundRunning);
            return;
        }
        if self.has_requests_under_way() {
            return;
        }
        let was_sent_a_turn = self.live_turn().is_some();
        let is_new_look = matches!(self.state, AttemptState::Open(_) | AttemptState::Expired(_))
            && self.state.advance(AttemptEvent::LastLookBegun);
        let AttemptState::LastLook(sandbox) = &self.state else { return };
        if was_sent_a_turn && (is_new_look || !self.traffic.record.is_current) {
            let depth = if self.may_hold_a_write() { Depth::Everything } else { Depth::Approvals };
            return self.traffic.record.want(depth);
        }
        commands.push(Command::CloseSandbox { attempt: self.id, session: sandbox.session_id.clone() });
        self.state.advance(AttemptEvent::CloseRequested);
    }

    fn is_token_refused(&self) -> bool {
        self.traffic.record.approvals_error.as_ref().is_some_and(|error| error.status() == Some(401))
    }

    /// An earlier program's sandbox of which the server shows nothing any more. Nobody is there to dismiss it, so it
    /// would hold up every later program.
    fn is_long_gone(&self) -> bool {
        let record = &self.traffic.record;
        self.origin == Origin::Adopted
            && self.may_outlive_its_sandbox()
            && !self.is_at_a_gate()
            && record.lists_no_going_run
            && record.approvals_error.is_none()
    }

    /// A write whose rejection has failed, and is not about to work.
    pub(super) fn unrejectable_write(&self) -> Option<&Gate> {
        self.gates().find(|gate| gate.is_stranded() && !self.expects_to_reject(gate))
    }

    fn has_requests_under_way(&self) -> bool {
        self.live_state() == Some(&TurnState::Posting)
            || self.traffic.record.is_pending()
            || self.gates().any(|gate| gate.is_being_answered() || gate.reading.is_pending())
    }

    pub(super) fn on_closed(&mut self, result: Result<(), ApiError>, now: Millis) {
        if let Err(error) = &result {
            self.traffic.backoff.note(error, now);
        }
        self.state.advance(match result {
            Err(error) if !matches!(error.status(), Some(404 | 410)) => AttemptEvent::CloseFailed(error),
            _ => AttemptEvent::Closed,
        });
    }

    /// Whether the sandbox has been closed, or that was tried.
    pub fn is_let_go(&self) -> bool {
        matches!(self.state, AttemptState::Closed(_) | AttemptState::CloseFailed { .. })
    }

    /// Whether it was discarded and is waited for, because its run is going or may be.
    pub fn is_winding_down(&self) -> bool {
        let is_in_doubt = self.watch.is_some() && self.live_turn().is_some_and(|turn| turn.is_unsent());
        self.is_discarded()
            && !self.is_let_go()
            && (self.may_be_running() || self.may_outlive_its_sandbox() || is_in_doubt)
            && !self.gates().any(Gate::is_stranded)
    }

    fn is_clean(&self) -> bool {
        let has_no_sandbox = self.state == AttemptState::Unforked || self.is_let_go();
        self.is_discarded() && has_no_sandbox && !self.has_requests_under_way() && self.leftovers().is_empty()
    }

    pub fn leftovers(&self) -> Vec<Leftover> {
        let Control::Discarded { dismissed, .. } = self.control else { return Vec::new() };
        let mut leftovers: Vec<Leftover> = self.gates().filter_map(Gate::leftover).collect();
        if !self.is_let_go() || dismissed {
            return leftovers;
        }
        let was_not_seen_whole = self.live_turn().is_some_and(|turn| turn.may_lack_steps());
        let never_started = matches!(self.live_state(), Some(TurnState::Unknown(Doubt::Unconfirmed(_))));
        let may_go_on = self.may_be_running() || self.may_outlive_its_sandbox();
        if !self.gates().any(Gate::is_stranded) {
            match &self.traffic.record.approvals_error {
                Some(error) if was_not_seen_whole => leftovers.push(Leftover::Unchecked(error.clone())),
                _ if may_go_on && !never_started => leftovers.push(Leftover::StillRunning),
                _ => {}
            }
        }
        if let AttemptState::CloseFailed { error, .. } = &self.state {
            leftovers.push(Leftover::NotClosed(error.clone()));
        }
        leftovers
    }

    /// All that stays on the server if the clean-up ends now, with what it has not got to yet.
    pub fn left_behind(&self) -> Vec<Leftover> {
        let mut left = self.leftovers();
        let unanswered = self.gates().filter(|gate| !gate.is_settled() && !gate.is_stranded() && !gate.is_acknowledged);
        left.extend(unanswered.filter_map(|gate| Some(gate.as_pending(gate.tool()?.to_owned()))));
        if !self.is_let_go() && self.state != AttemptState::Unforked {
            left.extend(self.may_hold_a_write().then_some(Leftover::StillRunning));
            left.push(Leftover::NotClosed(ApiError::Timeout));
        }
        left
    }

    pub(super) fn clean_up_again(&mut self) {
        if !self.is_discarded() {
            return;
        }
        self.allow_another_rejection();
        self.traffic.record.want(Depth::Everything);
        if matches!(self.state, AttemptState::CloseFailed { .. }) {
            self.state.advance(AttemptEvent::LastLookBegun);
        }
    }

    pub(super) fn dismiss(&mut self, now: Millis) {
        if !self.is_discarded() {
            return;
        }
        // To dismiss the news that a write ran does not end the watch over a turn that is still going.
        if self.is_let_go() || self.gates().any(Gate::is_stranded) {
            self.control = Control::Discarded { close_by: now, dismissed: true };
        }
        for gate in self.gates_mut() {
            gate.is_acknowledged |= gate.leftover().is_some();
        }
    }
}

impl Gate {
    /// Whether its automatic rejection has been tried, and the write is not known to be settled.
    pub(super) fn is_stranded(&self) -> bool {
        self.is_write()
            && self.was_auto_rejected
            && match self.state {
                GateState::Open(_) => true,
                GateState::Unknown { .. } => !self.reading.is_pending(),
                _ => false,
            }
    }

    fn leftover(&self) -> Option<Leftover> {
        if self.is_acknowledged {
            return None;
        }
        let tool = self.tool()?.to_owned();
        let request = self.id.clone();
        if self.was_approved_elsewhere() || self.state == GateState::Lapsed(Lapse::Gone) {
            return Some(Leftover::Ran { tool, request, was_approved: self.was_approved() });
        }
        self.is_stranded().then(|| self.as_pending(tool))
    }

    fn as_pending(&self, tool: String) -> Leftover {
        Leftover::Pending {
            tool,
            request: self.id.clone(),
            error: self.error().cloned(),
            expires_at: self.expires_at(),
            will_be_retried: self.will_be_rejected_again(),
        }
    }
}
