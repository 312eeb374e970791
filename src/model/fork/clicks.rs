//! What the operator's actions do. One that does not fit the state, such as a second click, does nothing.

use api::{ids::Id, wire::Millis};

use super::{
    Anchor, Answer, Attempt, AttemptId, Click, DISCARD_WATCH, Fork, Gate, Hold, MOST_ATTEMPTS, Machine, Opening, Phase,
    Sides,
};
use crate::transcript::exchange::Exchange;

impl Machine {
    pub(super) fn on_click(&mut self, click: Click, now: Millis) {
        match click {
            Click::Fork(anchor, production) => self.fork(anchor, production, now),
            Click::Edit(text) => self.change_bench(|fork| fork.text = text),
            Click::Choose(sides) => self.change_bench(|fork| {
                fork.sides = if fork.has_draft() { sides } else { Sides::Deployed };
            }),
            Click::SetAttempts(each) => self.change_bench(|fork| fork.attempts_each = each.clamp(1, MOST_ATTEMPTS)),
            Click::HoldWrites => self.change_bench(|fork| fork.unheld = false),
            Click::ConfirmUnheld => self.change_bench(|fork| fork.unheld = true),
            Click::CheckDraft => self.change_bench(|fork| fork.draft_asked = false),
            Click::Send => self.send(),
            Click::Retry(id) => self.queue_turn(id, |attempt| {
                attempt.turns.pop_if(|turn| matches!(turn.phase, Phase::NotSent(_))).map(|turn| turn.text)
            }),
            Click::EditFollowUp(id, text) => self.change_attempt(id, |attempt| attempt.follow_up = text),
            Click::SendFollowUp(id) => self.queue_turn(id, |attempt| {
                let ready = attempt.can_continue() && !attempt.follow_up.trim().is_empty();
                ready.then(|| std::mem::take(&mut attempt.follow_up))
            }),
            Click::Answer { attempt, hold, answer, confirmed } => self.answer(attempt, &hold, answer, confirmed),
            Click::EditAdvice(id, hold, text) => self.change_attempt(id, |attempt| {
                if let Some(hold) = attempt.hold_mut(&hold) {
                    hold.advice = text;
                }
            }),
            Click::CheckAgain(id) => self.change_attempt(id, |attempt| attempt.check_again(now)),
            Click::Mark(id, mark) => self.change_attempt(id, |attempt| attempt.mark = mark),
            Click::Stop => self.attempts.iter_mut().for_each(|attempt| attempt.stop(now)),
            Click::Discard => self.discard(now),
            Click::Dismiss(id) => self.change_attempt(id, |attempt| {
                if attempt.is_discarded() {
                    attempt.close_by = Some(now);
                    attempt.turns.clear();
                }
            }),
        }
    }

    fn change_bench(&mut self, change: impl FnOnce(&mut Fork)) {
        if let Some(fork) = &mut self.fork {
            change(fork);
            // Each of several unheld attempts would repeat the write.
            fork.unheld &= fork.runs() == 1;
        }
    }

    fn change_attempt(&mut self, id: AttemptId, change: impl FnOnce(&mut Attempt)) {
        self.attempt_mut(id).map(change);
    }

    fn add_attempt(&mut self, anchor: &Anchor) -> AttemptId {
        self.last_id = self.last_id.wrapping_add(1);
        self.attempts.push(Attempt::new(AttemptId(self.last_id), anchor));
        AttemptId(self.last_id)
    }

    fn fork(&mut self, anchor: Anchor, production: Exchange, now: Millis) {
        let is_open = |fork: &Fork| fork.anchor == anchor && !matches!(fork.opening, Opening::Failed(_));
        if self.fork.as_ref().is_some_and(is_open) {
            return;
        }
        self.discard(now);
        let first = self.add_attempt(&anchor);
        self.change_attempt(first, |attempt| attempt.traffic.fork_wanted = true);
        self.fork = Some(Fork {
            anchor,
            production,
            opening: Opening::Forking,
            text: String::new(),
            sides: Sides::Deployed,
            attempts_each: 1,
            draft: None,
            draft_asked: false,
            unheld: false,
        });
    }

    fn send(&mut self) {
        let Some(fork) = self.fork.clone().filter(|_| self.can_send()) else { return };
        self.change_bench(|fork| fork.unheld = false);
        let round = self.results().map(|attempt| attempt.round).max().unwrap_or(0).saturating_add(1);
        for side in fork.sides.each().iter().copied().cycle().take(fork.runs()) {
            // A fork that no turn has reached is used before a new one is made.
            let unused = self.attempts.iter().find(|attempt| attempt.can_take(&fork.text, side));
            let id = unused.map(|attempt| attempt.id).unwrap_or_else(|| self.add_attempt(&fork.anchor));
            let others = self.results().filter(|other| other.side == side && !other.can_take(&fork.text, side));
            let number = others.map(|other| other.number).max().unwrap_or(0).saturating_add(1);
            self.change_attempt(id, |attempt| {
                (attempt.side, attempt.number, attempt.round, attempt.mark) = (side, number, round, None);
                attempt.turns.clear();
                attempt.queue(fork.text.clone(), fork.holds_writes());
            });
        }
        // What is left over from a stopped Send would now share its name with a new attempt.
        self.attempts
            .iter_mut()
            .filter(|attempt| attempt.can_take("", attempt.side))
            .for_each(|attempt| attempt.turns.clear());
    }

    fn queue_turn(&mut self, id: AttemptId, take_text: fn(&mut Attempt) -> Option<String>) {
        // Among several attempts, it would not be plain which turn a confirmation to run unheld was meant for.
        let is_alone = self.results().count() == 1;
        let Some(fork) = &mut self.fork else { return };
        let attempt = self.attempts.iter_mut().find(|attempt| attempt.id == id && !attempt.is_discarded());
        if let Some((text, attempt)) = attempt.and_then(|attempt| Some((take_text(attempt)?, attempt))) {
            attempt.queue(text, !(std::mem::take(&mut fork.unheld) && is_alone));
        }
    }

    fn answer(&mut self, id: AttemptId, hold_id: &Id, answer: Answer, confirmed: bool) {
        let Some(attempt) = self.attempt(id) else { return };
        let may_approve = |hold: &Hold| {
            !attempt.is_discarded() && (confirmed || self.earlier_writes(Some(id), hold.tool()).is_empty())
        };
        let allowed = |hold: &Hold| hold.accepts(&answer) && (answer != Answer::Approve || may_approve(hold));
        if attempt.holds().any(|hold| hold.id == *hold_id && allowed(hold))
            && let Some(hold) = self.attempt_mut(id).and_then(|attempt| attempt.hold_mut(hold_id))
        {
            (hold.gate, hold.error) = (Gate::Queued(answer), None);
        }
    }

    fn discard(&mut self, now: Millis) {
        let mut wrote = false;
        for attempt in self.attempts.iter_mut().filter(|attempt| !attempt.is_discarded()) {
            attempt.close_by = Some(now + DISCARD_WATCH);
            attempt.stop(now);
            wrote |= attempt.may_have_written();
        }
        let topic = self.fork.take().map(|fork| fork.anchor.topic);
        if let Some(topic) = topic.filter(|topic| wrote && !self.written_topics.contains(topic)) {
            self.written_topics.push(topic);
        }
    }
}

impl Attempt {
    fn stop(&mut self, now: Millis) {
        if self.end_is_unseen() {
            self.watch(now);
        }
        self.rejecting = true;
        if let Some(turn) = self.turns.last_mut().filter(|turn| turn.phase == Phase::Queued) {
            turn.phase = Phase::NotSent(None);
        }
        // Each click earns one rejection, whatever became of an earlier one.
        for hold in self.holds_mut().filter(|hold| matches!(hold.gate, Gate::Open | Gate::Queued(_))) {
            (hold.gate, hold.rejected_unasked) = (Gate::Open, false);
        }
    }
}
