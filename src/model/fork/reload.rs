//! Makes stored state fit to run again. Nothing that was waiting to be sent is sent without a new click.

use api::{error::ApiError, wire::Millis};

use super::{
    Attempt, DISCARD_WATCH, GateState, Machine, Opening, Origin, Subject, TurnState,
    attempt::{Control, Watch},
    lifecycle::{AttemptEvent, AttemptState, GateEvent, TurnEvent},
    traffic::Depth,
};

impl Machine {
    pub(super) fn restore(&mut self, now: Millis) {
        for fork in &mut self.forks {
            fork.draft_reading.want();
            if fork.opening == Opening::Forking {
                fork.opening = Opening::Failed(ApiError::Interrupted);
            }
        }
        let open_forks: Vec<Origin> = self.forks.iter().map(|fork| Origin::Fork(fork.id)).collect();
        self.change_attempts(
            |_| true,
            |attempt| {
                attempt.restore(now);
                // Nobody waits for an unattended attempt's result any more.
                if !attempt.is_discarded() && !open_forks.contains(&attempt.origin) {
                    attempt.discard(now);
                }
            },
        );
    }
}

impl Attempt {
    pub(super) fn restore(&mut self, now: Millis) {
        self.traffic.hear(now);
        self.traffic.record.asked_at = now;
        self.restart_deadlines(now);
        self.state.advance(AttemptEvent::ForkFailed);
        if matches!(self.state, AttemptState::Closing(_)) {
            self.state.advance(AttemptEvent::LastLookBegun);
        }
        self.withdraw(None);
        if self.live_state() == Some(&TurnState::Posting) {
            self.advance_turn(TurnEvent::Unanswered(ApiError::Interrupted));
        }
        let is_rejecting = self.is_rejecting();
        for gate in self.gates_mut() {
            // A rejection that never left is no repeat.
            gate.was_auto_rejected &= !matches!(gate.state, GateState::Queued { .. });
            gate.state.advance(GateEvent::TakenBack(None));
            gate.state.advance(GateEvent::Unanswered(ApiError::Interrupted));
            gate.is_owed_a_rejection = is_rejecting && gate.error().is_some_and(ApiError::is_passing);
            if matches!(gate.subject, Subject::Write { arguments: None, .. }) {
                gate.reading.want();
            }
            gate.read_again();
        }
        if self.expects_frames() {
            self.lose_sight("The page was reloaded during the turn.", now);
        }
        let may_lack_messages = self.live_turn().is_some_and(|turn| turn.gap.is_some());
        if self.may_hold_a_write() || may_lack_messages || self.has_something_to_retry() {
            self.traffic.record.want(Depth::Everything);
        }
    }

    /// The clock of the last page is gone, so each wait starts again in full.
    fn restart_deadlines(&mut self, now: Millis) {
        if self.watch.is_some() {
            self.start_watch(now);
        }
        if let Control::Discarded { close_by, dismissed: false } = &mut self.control {
            *close_by = now + DISCARD_WATCH;
            self.watch = self.watch.map(|_| Watch { until: now + DISCARD_WATCH });
        }
    }
}
