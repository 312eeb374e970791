//! A rejection or a close that failed for a passing reason is sent again. Unlike a turn or an approval, neither can do
//! harm a second time.
//!
//! It waits for a pause to end, and then for the server to answer a read. So nothing is sent while the browser is offline.

use api::{error::ApiError, wire::Millis};

use super::{
    Attempt, DISCARD_WATCH, Gate,
    attempt::Control,
    lifecycle::{Answer, AttemptEvent, AttemptState, GateEvent},
};
use crate::calendar::{MINUTE, SECOND};

const LONGEST_PAUSE: Millis = MINUTE;
/// After so many failures in a row, a run of cases stops and names the write. The retries go on.
const MOST_QUIET_FAILURES: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Backoff {
    failures: u32,
    pub until: Millis,
}

impl Backoff {
    pub fn note(&mut self, error: &ApiError, now: Millis) {
        let doubled = SECOND << self.failures.min(6);
        let asked = Millis::from(error.retry_after_s().unwrap_or(0)) * SECOND;
        self.until = now + doubled.max(asked).min(LONGEST_PAUSE);
        self.failures = self.failures.saturating_add(1);
    }
}

impl Attempt {
    /// A rejection that the operator clicked is repeated only after a rate limit. Otherwise its card asks again.
    pub(super) fn repeats_a_rejection_after(&self, error: &ApiError) -> bool {
        // A server error may or may not pass, so it gets only a few tries.
        let is_worth_a_try = error.status() == Some(500) && self.traffic.backoff.failures < MOST_QUIET_FAILURES - 1;
        (error.is_passing() || is_worth_a_try) && (self.is_rejecting() || error.status() == Some(429))
    }

    pub(super) fn has_something_to_retry(&self) -> bool {
        self.gates().any(Gate::will_be_rejected_again) || self.will_be_closed_again()
    }

    pub fn will_be_closed_again(&self) -> bool {
        let has_passing_failure = matches!(&self.state, AttemptState::CloseFailed { error, .. } if error.is_passing());
        has_passing_failure && matches!(self.control, Control::Discarded { dismissed: false, .. })
    }

    /// Whether this gate's rejection is likely to work in a moment, so that there is no need to give up on the attempt.
    pub(super) fn expects_to_reject(&self, gate: &Gate) -> bool {
        let needs_the_operator = |error: &ApiError| *error == ApiError::Offline || error.status() == Some(401);
        gate.will_be_rejected_again()
            && !gate.error().is_some_and(needs_the_operator)
            && self.traffic.backoff.failures < MOST_QUIET_FAILURES
    }

    /// Call it when the server has just answered a read.
    pub(super) fn retry_what_failed(&mut self, now: Millis) {
        if now < self.traffic.backoff.until {
            return;
        }
        for gate in self.gates_mut().filter(|gate| gate.will_be_rejected_again()) {
            gate.state.advance(GateEvent::Chosen { answer: Answer::Reject, confirmed: false, now });
        }
        if self.will_be_closed_again() {
            self.state.advance(AttemptEvent::LastLookBegun);
            // A run goes on once its write is rejected, and may then ask for another.
            if self.is_at_a_gate() {
                self.control = Control::Discarded { close_by: now + DISCARD_WATCH, dismissed: false };
            }
        }
    }
}

impl Gate {
    pub fn will_be_rejected_again(&self) -> bool {
        self.is_owed_a_rejection && self.error().is_some()
    }
}
