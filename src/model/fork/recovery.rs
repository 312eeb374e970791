//! Catching up from the server's record, after a gap in the stream or a reload.

use api::{
    approvals::{Approval, ApprovalStatus},
    error::ApiError,
    sandbox::Recorded,
    wire::Millis,
};
use itertools::Itertools;

use super::{
    Attempt, Gate, Hold, Machine, Opening, Phase, Reading, Record, Step, Turn, attempt::Sight, schedule::BLIND_WAIT,
};
use crate::transcript::framing::unframe;

impl Machine {
    /// Makes stored state fit to run again. Nothing that was waiting to be sent is sent without a new click.
    pub fn restored(mut self, now: Millis) -> Self {
        if let Some(fork) = self.fork.as_mut().filter(|fork| fork.opening == Opening::Forking) {
            fork.opening = Opening::Failed(ApiError::Interrupted);
        }
        self.attempts.iter_mut().for_each(|attempt| attempt.restore(now));
        self
    }
}

impl Attempt {
    fn restore(&mut self, now: Millis) {
        // A deadline that passed while the page was away must not close the sandbox before its record is read.
        self.close_by = self.close_by.map(|at| at.max(now + BLIND_WAIT));
        if self.rejecting && self.end_is_unseen() {
            self.watch(now);
        }
        for hold in self.holds_mut().filter(|hold| hold.reading == Reading::UnderWay) {
            hold.reading = Reading::Wanted;
        }
        self.traffic.record_wanted = self.end_is_unseen();
        let mut answer_left = false;
        for hold in self.holds_mut().filter(|hold| !hold.is_settled()) {
            if let Gate::Sending(_) = hold.gate {
                (hold.error, answer_left) = (Some(ApiError::Interrupted), true);
            }
            // A rejection that never left is no repeat.
            hold.rejected_unasked &= !matches!(hold.gate, Gate::Queued(_));
            (hold.gate, hold.reading) = (Gate::Open, Reading::Done);
            hold.doubt();
        }
        let Some(turn) = self.turns.last_mut() else { return };
        match turn.phase {
            Phase::Queued => turn.phase = Phase::NotSent(None),
            Phase::Posting => (turn.phase, turn.unconfirmed) = (Phase::Running, Some(ApiError::Interrupted)),
            Phase::Suspended if answer_left => turn.phase = Phase::Running,
            Phase::Suspended | Phase::Unknown => self.traffic.record_wanted = true,
            _ => {}
        }
        if turn.phase == Phase::Running {
            self.lose_sight("The page was reloaded during the turn.".into(), now);
        }
    }

    pub(super) fn check_again(&mut self, now: Millis) {
        self.holds_mut().for_each(Hold::doubt);
        (self.traffic.stream_failures, self.traffic.reconnect_at) = (0, now);
        self.traffic.record_wanted |= self.is_unfinished()
            || self.end_is_unseen()
            || self.turns.last().is_some_and(|turn| turn.record_error.is_some());
        if let Some(turn) = self.turns.last_mut().filter(|turn| turn.phase == Phase::Unknown) {
            turn.phase = Phase::Running;
            turn.gap.get_or_insert_with(|| "The stream was closed for a while.".into());
            (self.traffic.sight, self.traffic.heard_at, self.traffic.record_wanted) = (Sight::Blind, now, true);
        }
    }

    pub(super) fn on_record(&mut self, record: Record, now: Millis) {
        self.traffic.reading_record = false;
        // A turn that has not left yet must not be credited with what an earlier one did.
        if matches!(self.phase(), None | Some(Phase::Queued | Phase::Posting)) {
            return;
        }
        let error = record.messages.as_ref().err().or(record.pending.as_ref().err()).cloned();
        let (echoed, new_message) = record.messages.map_or((false, false), |rows| self.recover_messages(rows));
        let new_hold = record.pending.is_ok_and(|pending| self.recover_holds(&pending));
        if error.is_none() && self.traffic.sight == Sight::Blind {
            self.traffic.sight = Sight::CaughtUp;
        }
        let Some(turn) = self.turns.last_mut() else { return };
        turn.record_error = error;
        let doubted = turn.unconfirmed.is_some() || matches!(turn.phase, Phase::NotSent(_));
        let has_ended = matches!(turn.phase, Phase::Ended(_));
        if new_hold || (new_message && !has_ended) || (echoed && doubted) {
            let was_listening = turn.phase == Phase::Running && self.traffic.sight == Sight::Live;
            self.resume(now);
            self.watch(now);
            if !was_listening {
                self.traffic.sight = Sight::CaughtUp;
                self.turns.last_mut().map(|turn| turn.gap.get_or_insert_with(|| "The stream was not open.".into()));
            }
        }
    }

    /// Says whether the last turn's own text was listed, and whether a message was new.
    fn recover_messages(&mut self, rows: Vec<Recorded>) -> (bool, bool) {
        let rows = rows.into_iter().sorted_by_key(|row| row.at).collect::<Vec<_>>();
        let customer = self.sandbox.as_ref().map(|sandbox| &sandbox.participant_id);
        let mut unechoed: Vec<(usize, &Turn)> = self.turns.iter().enumerate().collect();
        let (mut texts, mut echoed) = (Vec::new(), false);
        // Neither the values of `from` nor whether turns are listed is documented, so both sender and text are tried.
        for row in rows {
            let (words, from_agent) = (unframe(&row.text).words, row.from.as_ref() == Some(&self.agent));
            let echoes =
                |sent: &String| !from_agent && [&row.text, &words].iter().any(|text| text.trim() == sent.trim());
            match unechoed.iter().position(|(_, turn)| echoes(&turn.text)) {
                Some(position) if unechoed.remove(position).0 + 1 == self.turns.len() => {
                    (texts, echoed) = (Vec::new(), true)
                }
                None if self.strays.iter().any(echoes) => {}
                None if row.from.as_ref() != customer && !row.text.is_empty() => texts.push(row.text),
                _ => {}
            }
        }
        let earlier_turns = if echoed { self.turns.len().saturating_sub(1) } else { 0 };
        for step in self.turns.iter().skip(earlier_turns).flat_map(|turn| &turn.steps) {
            if let Step::Reply { text, .. } | Step::Blocked { text, .. } = step {
                texts.iter().position(|listed| listed == text).map(|known| texts.remove(known));
            }
        }
        let found = !texts.is_empty();
        if let Some(turn) = self.turns.last_mut().filter(|_| found) {
            turn.steps.extend(texts.into_iter().map(|text| Step::Reply { text, recovered: true }));
            turn.reply_ms = None;
        }
        (echoed, found)
    }

    /// Says whether a held write was new. Production's approvals are in the same list, and are never taken.
    fn recover_holds(&mut self, pending: &[Approval]) -> bool {
        let is_own = |approval: &&Approval| {
            let sessions = self.sandbox.as_ref().zip(approval.session_id.as_ref());
            approval.status == ApprovalStatus::Pending
                && sessions.is_some_and(|(sandbox, session)| sandbox.owns(session))
        };
        let own: Vec<&Approval> = pending.iter().filter(is_own).collect();
        self.holds_mut().filter(|hold| own.iter().all(|approval| approval.id != hold.id)).for_each(Hold::doubt);
        let known = self.holds().count();
        for approval in own {
            self.add_hold(Hold::write(approval.id.clone(), approval.tool_key.clone().unwrap_or_default()));
        }
        self.holds().count() > known
    }
}
