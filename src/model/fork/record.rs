//! Catching up from what the server kept: the sandbox's pending approvals, its messages and its runs.

use api::{
    approvals::{Approval, ApprovalStatus},
    error::ApiError,
    runs::{Run, RunStatus},
    wire::Millis,
};

use super::{
    Attempt, Doubt, Gate, GateState, History, Outcome, Record, Turn, TurnState,
    lifecycle::TurnEvent,
    traffic::{Sight, Stream},
};

const MISSED: &str = "Part of this turn did not arrive live.";

impl Attempt {
    pub(super) fn on_record(&mut self, record: Record, now: Millis) {
        let reads = &mut self.traffic.record;
        reads.is_under_way = false;
        reads.approvals_error = record.pending.as_ref().err().cloned();
        let is_reachable = !record.pending.as_ref().is_err_and(ApiError::is_passing);
        let has_new_write = record.pending.is_ok_and(|pending| self.recover_writes(&pending));
        // A pending write proves that a run is going, even one that was thought to have ended or never to have started.
        if has_new_write && self.traffic.record.is_current && self.live_state() != Some(&TurnState::Posting) {
            self.find_running(now);
        }
        if let Some(history) = record.history {
            self.on_history(history, now);
        }
        if is_reachable {
            self.retry_what_failed(now);
        }
    }

    /// Says whether a held write was new. Production's approvals are in the same list, and are never taken.
    fn recover_writes(&mut self, pending: &[Approval]) -> bool {
        let Some(sandbox) = self.state.sandbox() else { return false };
        let is_own = |approval: &&Approval| {
            approval.status == ApprovalStatus::Pending
                && approval.session_id.as_ref().is_some_and(|session| sandbox.owns(session))
        };
        let own: Vec<&Approval> = pending.iter().filter(is_own).collect();
        for gate in self.gates_mut().filter(|gate| gate.is_write() && !gate.reading.is_pending()) {
            let is_listed = own.iter().any(|approval| approval.id == gate.id);
            let list_disagrees = match gate.state {
                GateState::Open(_) => !is_listed,
                GateState::Unknown { .. } => true,
                GateState::Answered(_) => is_listed,
                _ => false,
            };
            if list_disagrees {
                gate.reading.want();
            }
        }
        let mut has_new_write = false;
        for approval in own {
            if self.gate(&approval.id).is_none()
                && let Some(turn) = self.live_turn_mut()
            {
                turn.add_gate(Gate::write(approval.id.clone(), approval.tool_key.clone().unwrap_or_default()));
                has_new_write = true;
            }
        }
        has_new_write
    }

    fn on_history(&mut self, history: History, now: Millis) {
        self.traffic.record.messages_error = history.messages.as_ref().err().cloned();
        self.traffic.record.lists_no_going_run = history.runs.as_ref().is_ok_and(|runs| !runs.iter().any(is_going));
        // A turn that is still on its way must not be credited with what an earlier one did.
        if matches!(self.live_state(), None | Some(TurnState::Posting)) {
            return;
        }
        let mut echoes = 0;
        match history.messages {
            Ok(rows) => {
                let found = self.recover_messages(rows);
                echoes = found.echoes;
                let is_running_news = match self.live_state() {
                    Some(TurnState::Ended(_)) => false,
                    _ if self.is_start_in_doubt() => found.has_new_message || found.lists_live_turn,
                    _ => found.has_new_message,
                };
                if is_running_news && self.traffic.record.is_current {
                    self.find_running(now);
                    self.lose_sight(MISSED, now);
                }
            }
            Err(error) if error.status() == Some(404) && self.traffic.stream == Stream::Closed => self.expire(),
            Err(_) => {}
        }
        if !self.traffic.record.is_current {
            return;
        }
        let runs = self.own_runs(history.runs.unwrap_or_default());
        if !runs.is_empty() {
            self.follow_runs(&runs, now);
        }
        self.rule_out_overlap(&runs, echoes);
    }

    fn is_start_in_doubt(&self) -> bool {
        !matches!(
            self.live_state(),
            Some(TurnState::Running | TurnState::Waiting | TurnState::Ended(_))
                | Some(TurnState::Unknown(Doubt::EndUnseen | Doubt::HiddenGate | Doubt::SandboxExpired))
        )
    }

    fn find_running(&mut self, now: Millis) {
        if !self.is_expired() {
            self.advance_turn(TurnEvent::SignOfLife);
            self.traffic.alive_at = now;
        }
    }

    pub(super) fn sent_turns(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter().filter(|turn| turn.may_have_arrived())
    }

    /// The runs that its turns started, oldest first. It is empty unless the list fits what was sent, since a server
    /// may leave a fork's runs out, or ignore the filter and list others.
    fn own_runs(&self, mut runs: Vec<Run>) -> Vec<Run> {
        runs.retain(Run::is_root);
        runs.reverse();
        let customer = self.state.sandbox().map(|sandbox| &sandbox.participant_id);
        let is_foreign = |run: &Run| run.customers().next().is_some() && run.customers().all(|id| Some(id) != customer);
        let most: usize = self.sent_turns().map(|turn| 1 + turn.failed_posts as usize).sum();
        if (self.sent_turns().count()..=most).contains(&runs.len()) && !runs.iter().any(is_foreign) {
            runs
        } else {
            Vec::new()
        }
    }

    fn follow_runs(&mut self, runs: &[Run], now: Millis) {
        let has_status = |status: RunStatus| runs.iter().any(|run| run.status == status);
        // A record can lag behind the frame that ended its run.
        let has_surely_ended = self.live_turn().is_some_and(|turn| turn.outcome().is_some() && !turn.may_overlap);
        if runs.iter().any(is_going) {
            if !has_surely_ended && !self.is_expired() {
                self.follow_unfinished_run(!has_status(RunStatus::InProgress), now);
            }
            return;
        }
        let Some((run, turn)) = runs.last().zip(self.live_turn()) else { return };
        let Some(outcome) = outcome_of(run, turn).filter(|_| !has_status(RunStatus::Unknown)) else { return };
        if turn.outcome().is_some() {
            self.advance_turn(TurnEvent::Ended(outcome));
            return;
        }
        // Without its messages, a run that replied cannot be told from one that was silent.
        let lacks_messages = self.traffic.record.messages_error.is_some() && !self.is_discarded();
        if run.status == RunStatus::Completed && lacks_messages {
            return;
        }
        self.advance_turn(TurnEvent::SignOfLife);
        if let Some(turn) = self.live_turn_mut().filter(|_| run.status != RunStatus::Rejected) {
            turn.note_gap(MISSED);
        }
        self.end_turn(outcome, now);
    }

    fn follow_unfinished_run(&mut self, is_waiting: bool, now: Millis) {
        if self.is_at_a_gate() {
            if is_waiting && self.traffic.sight != Sight::Live {
                self.advance_turn(TurnEvent::Paused);
            }
            return;
        }
        let is_blind = self.traffic.sight != Sight::Live;
        self.find_running(now);
        if is_waiting && is_blind && self.traffic.record.approvals_error.is_none() {
            self.advance_turn(TurnEvent::Doubted(Doubt::HiddenGate));
        } else if is_blind {
            self.traffic.sight = Sight::ByRecord;
        }
    }

    /// Once the record shows that no other run was or is going, an ended turn needs no watch and no caveat.
    fn rule_out_overlap(&mut self, runs: &[Run], echoes: usize) {
        if self.live_turn().is_none_or(|turn| turn.outcome().is_none()) {
            return;
        }
        let sent = self.sent_turns().count();
        if runs.len() == sent {
            let sent_turns = self.turns.iter_mut().filter(|turn| turn.may_have_arrived());
            for (turn, run) in sent_turns.zip(runs) {
                if let Some(outcome) = outcome_of(run, turn).filter(|_| turn.outcome().is_none()) {
                    turn.state.advance(TurnEvent::Ended(outcome));
                }
            }
        }
        let one_run_each = runs.len().max(echoes) == sent;
        let all_runs_ended = !runs.iter().any(is_going);
        if one_run_each && all_runs_ended && self.sent_turns().all(|turn| turn.outcome().is_some()) {
            self.watch = None;
            self.turns.iter_mut().for_each(|turn| turn.may_overlap = false);
        }
    }
}

fn is_going(run: &Run) -> bool {
    matches!(run.status, RunStatus::InProgress | RunStatus::Waiting)
}

/// `None` while the run is going.
fn outcome_of(run: &Run, turn: &Turn) -> Option<Outcome> {
    match run.status {
        RunStatus::Completed if turn.has_reply() => Some(Outcome::Replied),
        RunStatus::Completed => Some(Outcome::Silent),
        RunStatus::Failed => Some(Outcome::Failed),
        RunStatus::Cancelled => Some(Outcome::Cancelled),
        RunStatus::Rejected => {
            Some(Outcome::NeverRan { reason: run.rejection_detail.clone().or(run.rejection_reason.clone()) })
        }
        RunStatus::InProgress | RunStatus::Waiting | RunStatus::Unknown => None,
    }
}
