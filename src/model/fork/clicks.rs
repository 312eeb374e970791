//! What the operator's actions do. One that does not fit the state, such as a second click, does nothing.

use api::{error::ApiError, wire::Millis};

use super::{
    Anchor, Attempt, AttemptId, Click, Fork, ForkId, MOST_ATTEMPTS, Machine, Opening, Origin, ReadState, Side, Sides,
    Subject, Turn,
    attempt::Control,
    lifecycle::{AttemptEvent, TurnEvent},
    retry::Backoff,
    traffic::Depth,
};
use crate::transcript::exchange::Exchange;

impl Machine {
    pub(super) fn on_click(&mut self, click: Click, now: Millis) {
        match click {
            Click::Open { anchor, original, text } => self.open(anchor, original, text, now),
            Click::Select(id) => self.select(id),
            Click::Edit(id, text) => self.change_fork(id, |fork| fork.text = text),
            Click::Choose(id, sides) => self.change_fork(id, |fork| {
                fork.sides = if fork.draft().is_some() { sides } else { Sides::Deployed };
            }),
            Click::SetAttempts(id, each) => {
                self.change_fork(id, |fork| fork.attempts_each = each.clamp(1, MOST_ATTEMPTS));
            }
            Click::HoldWrites(id) => self.change_fork(id, |fork| fork.unheld = false),
            Click::ConfirmUnheld(id) => self.change_fork(id, |fork| fork.unheld = true),
            Click::CompareWith(id, attempt) => self.change_fork(id, |fork| fork.compare_with = attempt),
            Click::SetLayout(id, layout) => self.change_fork(id, |fork| fork.layout = layout),
            Click::SetChecks(id, checks) => self.change_fork(id, |fork| fork.checks = checks),
            Click::SetFurtherTurns(id, turns) => self.change_fork(id, |fork| fork.then = turns),
            Click::Send(id) => self.send(id, now),
            Click::RejectAll(id) => self.change_members(id, |attempt| attempt.reject_writes(now)),
            Click::Stop(id) => self.change_members(id, Attempt::stop),
            Click::Discard(id) => self.discard(id, now),

            Click::Retry(id) => self.retry(id),
            Click::EditFollowUp(id, text) => self.change_attempt(id, |attempt| attempt.follow_up = text),
            Click::SendFollowUp(id) => self.send_follow_up(id),
            Click::EditAdvice(id, gate, text) => self.change_attempt(id, |attempt| {
                if let Some(Subject::Consult { typed, .. }) = attempt.gate_mut(&gate).map(|gate| &mut gate.subject) {
                    *typed = text;
                }
            }),
            Click::Answer { attempt, gate, answer, confirmed } => self.answer(attempt, &gate, answer, confirmed, now),
            Click::CheckAgain(id) => self.change_attempt(id, |attempt| attempt.check_again(now)),
            Click::Mark(id, mark) => self.change_attempt(id, |attempt| attempt.mark = mark),
            Click::CleanUpAgain(id) => self.change_attempt(id, Attempt::clean_up_again),
            Click::Dismiss(id) => self.change_attempt(id, |attempt| attempt.dismiss(now)),

            Click::Play { ticket, attempt } => self.play(ticket, attempt),
            Click::StopUnattended => self.stop_unattended(),
            Click::DraftChanged(agent) => {
                let forks = self.forks.iter_mut().filter(|fork| fork.anchor.agent == agent);
                forks.for_each(|fork| fork.draft_reading.want());
            }
            Click::CheckAll => {
                self.forks.iter_mut().for_each(|fork| fork.draft_reading.want());
                self.change_attempts(|_| true, |attempt| attempt.check_again(now));
            }
            Click::DiscardAll => {
                self.discard_where(|_| true, now);
                self.stop_unattended();
            }
            Click::DismissAdopted => self.dismiss_adopted(),
        }
    }

    fn change_fork(&mut self, id: ForkId, change: impl FnOnce(&mut Fork)) {
        if let Some(fork) = self.fork_mut(id) {
            change(fork);
            // Each of several unheld attempts would repeat the write.
            fork.unheld &= fork.runs() == 1;
        }
    }

    fn change_members(&mut self, fork: ForkId, change: impl FnMut(&mut Attempt)) {
        self.change_attempts(|attempt| attempt.origin == Origin::Fork(fork) && !attempt.is_discarded(), change);
    }

    fn select(&mut self, id: ForkId) {
        if self.selected == Some(id) || self.fork(id).is_none() {
            return;
        }
        self.selected = Some(id);
        // A confirmation to run unheld is not left standing in a fork that is out of sight.
        self.forks.iter_mut().for_each(|fork| fork.unheld = false);
        self.note_forks_changed();
    }

    fn open(&mut self, anchor: Anchor, original: Exchange, text: Option<String>, now: Millis) {
        self.discard_where(|fork| matches!(fork.opening, Opening::Failed(_)), now);
        if let Some(id) = self.fork_at(&anchor).map(|fork| fork.id) {
            self.change_fork(id, |fork| {
                // The row is now known to belong to a run, whose error and tools can then be shown.
                if anchor.linked_run.is_some() {
                    fork.anchor = anchor;
                    fork.original = original;
                    fork.original_is_lost = false;
                }
                let is_unedited = fork.customer_words().unwrap_or_default() == fork.text;
                if let Some(text) = text.filter(|_| is_unedited) {
                    fork.text = text;
                }
            });
            return self.select(id);
        }
        if !self.has_room_for(&anchor) {
            return;
        }
        let id = ForkId(self.next_id());
        let first = self.add_attempt(Origin::Fork(id), anchor.clone());
        self.change_attempt(first, |attempt| attempt.traffic.fork_is_wanted = true);
        self.forks.push(Fork::new(id, anchor, original, text.unwrap_or_default()));
        self.select(id);
    }

    fn discard(&mut self, id: ForkId, now: Millis) {
        self.change_members(id, |attempt| attempt.discard(now));
        self.forks.retain(|fork| fork.id != id);
        self.selected = self.selected.filter(|selected| *selected != id);
        self.note_forks_changed();
    }

    fn discard_where(&mut self, which: impl Fn(&Fork) -> bool, now: Millis) {
        let ids: Vec<ForkId> = self.forks.iter().filter(|fork| which(fork)).map(|fork| fork.id).collect();
        ids.into_iter().for_each(|id| self.discard(id, now));
    }

    fn send(&mut self, id: ForkId, now: Millis) {
        if !self.can_send(id) {
            return;
        }
        let Some(fork) = self.fork_mut(id) else { return };
        let hold_writes = !std::mem::take(&mut fork.unheld);
        let anchor = fork.anchor.clone();
        let text = fork.text.clone();
        let sides = fork.sides;
        let runs = fork.runs();
        let round = self.attempts_of(id).map(|attempt| attempt.round).max().unwrap_or(0).saturating_add(1);
        // An attempt that was never sent becomes a spare, so that its sandbox and its name are used again.
        let is_unused = |attempt: &Attempt| {
            attempt.origin == Origin::Fork(id) && !attempt.is_discarded() && attempt.live_turn().is_none()
        };
        self.change_attempts(is_unused, |attempt| {
            attempt.turns.clear();
            if attempt.is_expired() {
                attempt.discard(now);
            }
        });
        for side in sides.each().iter().copied().cycle().take(runs) {
            let reused = self.members(id).find(|attempt| attempt.can_take(&text, side)).map(|attempt| attempt.id);
            let chosen = reused.unwrap_or_else(|| self.add_attempt(Origin::Fork(id), anchor.clone()));
            let others = self.attempts_of(id).filter(|other| other.side == side && other.id != chosen);
            let number = others.map(|other| other.number).max().unwrap_or(0).saturating_add(1);
            self.change_attempt(chosen, |attempt| {
                attempt.side = side;
                attempt.round = round;
                attempt.mark = None;
                if attempt.turns.is_empty() {
                    attempt.number = number;
                    attempt.queue(text.clone(), hold_writes);
                } else {
                    attempt.queue_again(hold_writes);
                }
            });
        }
    }

    /// Uses up the confirmation to run unheld, and says whether this attempt's next turn holds its writes. Among
    /// several attempts it would not be plain which one a confirmation was meant for, so there it always does.
    fn take_holding(&mut self, id: AttemptId) -> Option<bool> {
        let Origin::Fork(fork) = self.attempt(id)?.origin else { return None };
        let is_alone = self.attempts_of(fork).count() == 1;
        let is_confirmed = std::mem::take(&mut self.fork_mut(fork)?.unheld);
        Some(!(is_confirmed && is_alone))
    }

    fn retry(&mut self, id: AttemptId) {
        if self.attempt(id).is_some_and(Attempt::can_retry)
            && let Some(hold_writes) = self.take_holding(id)
        {
            self.change_attempt(id, |attempt| attempt.queue_again(hold_writes));
        }
    }

    fn send_follow_up(&mut self, id: AttemptId) {
        if self.attempt(id).is_some_and(|attempt| attempt.can_continue() && !attempt.follow_up.trim().is_empty())
            && let Some(hold_writes) = self.take_holding(id)
        {
            self.change_attempt(id, |attempt| {
                let text = std::mem::take(&mut attempt.follow_up);
                attempt.queue(text, hold_writes);
            });
        }
    }
}

impl Attempt {
    /// A spare can take any turn. A sandbox that a failed POST may have reached only ever gets the same turn again.
    fn can_take(&self, text: &str, side: Side) -> bool {
        match self.turns.as_slice() {
            [] => true,
            [only] => self.can_retry() && self.side == side && only.text == text,
            _ => false,
        }
    }

    pub(super) fn queue(&mut self, text: String, hold_writes: bool) {
        self.turns.push(Turn::queued(text, hold_writes));
        self.prepare_to_post();
    }

    fn queue_again(&mut self, hold_writes: bool) {
        if let Some(turn) = self.turns.last_mut() {
            turn.state.advance(TurnEvent::Requeued { hold_writes });
        }
        self.state.advance(AttemptEvent::Renewed);
        self.prepare_to_post();
    }

    fn prepare_to_post(&mut self) {
        self.control = Control::Operator;
        self.follow_up_error = None;
        self.traffic.stream_failures = 0;
        self.traffic.reconnect_at = 0;
        self.traffic.version.want();
    }

    /// Takes back a turn that has not left.
    pub(super) fn withdraw(&mut self, error: Option<ApiError>) {
        if self.turns.last_mut().is_some_and(|turn| turn.state.advance(TurnEvent::Withdrawn(error.clone()))) {
            self.return_follow_up(error);
        }
    }

    /// Puts the text of a further turn that never arrived back into its box, where it can be changed.
    pub(super) fn return_follow_up(&mut self, error: Option<ApiError>) {
        if self.turns.len() > 1
            && let Some(turn) = self.turns.pop_if(|turn| !turn.may_have_arrived())
        {
            self.follow_up = turn.text;
            self.follow_up_error = error;
        }
    }

    pub(super) fn stop(&mut self) {
        if self.control == Control::Operator {
            self.control = Control::Rejecting;
        }
        self.withdraw(None);
        self.allow_another_rejection();
    }

    pub(super) fn check_again(&mut self, now: Millis) {
        self.traffic.stream_failures = 0;
        self.traffic.reconnect_at = now;
        self.traffic.backoff = Backoff::default();
        for gate in self.gates_mut() {
            if gate.is_write() && (!gate.is_settled() || matches!(gate.reading, ReadState::Failed(_))) {
                gate.reading.want();
            }
        }
        if self.may_hold_a_write() || self.catch_up_error().is_some() || self.is_discarded() {
            self.traffic.record.want(Depth::Everything);
        }
    }
}
