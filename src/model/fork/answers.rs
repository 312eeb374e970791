//! An answer's way from the click to the server, and what the server then says of its gate.

use api::{
    approvals::{Approval, ApprovalStatus},
    error::ApiError,
    ids::Id,
    wire::Millis,
};

use super::{
    Answer, Attempt, AttemptId, Command, Gate, GateState, Lapse, Machine, Origin, Setback, TurnState,
    gate::says_not_pending,
    lifecycle::{GateEvent, TurnEvent},
    traffic::{Sight, Stream},
};

impl Machine {
    pub(super) fn answer(&mut self, id: AttemptId, gate: &Id, answer: Answer, confirmed: bool, now: Millis) {
        if answer == Answer::Approve && !self.may_approve(id, gate, confirmed) {
            return;
        }
        if let Some(gate) = self.attempt_mut(id).and_then(|attempt| attempt.gate_mut(gate))
            && gate.accepts(&answer)
        {
            gate.is_owed_a_rejection = false;
            gate.state.advance(GateEvent::Chosen { answer, confirmed, now });
        }
    }

    /// Only a write of an open fork can be approved, and after another write only with a confirmation.
    fn may_approve(&self, id: AttemptId, gate: &Id, confirmed: bool) -> bool {
        let Some(attempt) = self.attempt(id).filter(|attempt| !attempt.is_discarded()) else { return false };
        let Origin::Fork(fork) = attempt.origin else { return false };
        confirmed || self.earlier_writes(fork, Some(id), attempt.gate(gate).and_then(Gate::tool)).is_empty()
    }

    /// Sends the queued answers that may leave. An approval first has the conversation's other held writes read, since
    /// a colleague or another tab may have approved one of them.
    pub(super) fn send_answers(&mut self, id: AttemptId, now: Millis, commands: &mut Vec<Command>) {
        let Some(attempt) = self.attempt(id) else { return };
        let ready = attempt.gates().filter(|gate| attempt.answer_may_leave(gate, now));
        let ready: Vec<Id> = ready.map(|gate| gate.id.clone()).collect();
        for gate in ready {
            let others = self.other_held_writes(id);
            let Some(attempt) = self.attempt_mut(id) else { return };
            if attempt.gate_mut(&gate).is_some_and(|gate| gate.state.advance(GateEvent::CheckBegun)) {
                commands.push(Command::CheckOtherWrites {
                    attempt: id,
                    agent: attempt.anchor.agent.clone(),
                    gate,
                    others,
                });
            } else {
                commands.extend(attempt.send_answer(&gate));
            }
        }
    }

    fn other_held_writes(&self, id: AttemptId) -> Vec<(AttemptId, Id)> {
        let topic = self.attempt(id).map(|attempt| &attempt.anchor.topic);
        let mut writes = Vec::new();
        for other in self.awake.iter().filter_map(|other| self.attempt(*other)) {
            if other.id != id && Some(&other.anchor.topic) == topic {
                let held = other.gates().filter(|gate| gate.is_write() && !gate.is_settled());
                writes.extend(held.map(|gate| (other.id, gate.id.clone())));
            }
        }
        writes
    }

    pub(super) fn on_other_writes(
        &mut self,
        id: AttemptId,
        gate: &Id,
        others: Vec<(AttemptId, Result<Approval, ApiError>)>,
        now: Millis,
    ) -> Option<Command> {
        let unread = others.iter().any(|(_, approval)| approval.is_err());
        for (other, approval) in others {
            if let Ok(approval) = approval {
                self.change_attempt(other, |other| other.learn(&approval.id, &approval, now));
            }
        }
        let GateState::Checking { confirmed } = self.attempt(id)?.gate(gate)?.state else { return None };
        if self.may_approve(id, gate, confirmed) && (confirmed || !unread) {
            return self.attempt_mut(id)?.send_answer(gate);
        }
        let setback = Setback::NeedsConfirmation { unread };
        self.attempt_mut(id)?.gate_mut(gate)?.state.advance(GateEvent::TakenBack(Some(setback)));
        None
    }
}

impl Attempt {
    pub(super) fn reject_writes(&mut self, now: Millis) {
        for gate in self.gates_mut().filter(|gate| gate.is_write()) {
            gate.state.advance(GateEvent::Chosen { answer: Answer::Reject, confirmed: false, now });
        }
    }

    /// Each Stop or Discard takes back the answers that have not left, and earns each gate one rejection.
    pub(super) fn allow_another_rejection(&mut self) {
        for gate in self.gates_mut() {
            gate.state.advance(GateEvent::TakenBack(None));
            gate.was_auto_rejected = false;
        }
    }

    pub(super) fn reject_unasked(&mut self, now: Millis) {
        if !self.is_rejecting() {
            return;
        }
        // A check needs a write's arguments, and only a pending approval is sure to have them.
        let reads_first = self.ticket().is_some();
        let is_unread = |gate: &Gate| reads_first && !gate.was_read && gate.reading.is_pending();
        for gate in self.gates_mut().filter(|gate| !gate.was_auto_rejected && !is_unread(gate)) {
            let rejection = GateEvent::Chosen { answer: Answer::Reject, confirmed: false, now };
            gate.was_auto_rejected = gate.state.advance(rejection);
        }
    }

    fn send_answer(&mut self, id: &Id) -> Option<Command> {
        let attempt = self.id;
        let agent = self.anchor.agent.clone();
        let session = self.state.sandbox()?.session_id.clone();
        if self.live_state() == Some(&TurnState::Waiting) && self.traffic.stream == Stream::Open {
            // The run has stood still, so nothing more was missed, and all that follows will be seen.
            self.traffic.sight = Sight::Live;
        }
        self.traffic.paused_since_answer = false;
        self.traffic.record.is_current = false;
        let gate = self.gate_mut(id)?;
        gate.state.advance(GateEvent::Sent);
        let GateState::Sending(answer) = gate.state.clone() else { return None };
        if gate.is_write() {
            let approve = answer == Answer::Approve;
            gate.approvals_sent = gate.approvals_sent.saturating_add(approve.into());
            return Some(Command::Respond { attempt, agent, request: id.clone(), approve });
        }
        let answer = if let Answer::Advise(text) = answer { Some(text) } else { None };
        Some(Command::AnswerConsult { attempt, session, operation: id.clone(), answer })
    }

    pub(super) fn on_answered(&mut self, id: &Id, result: Result<(), ApiError>, now: Millis) {
        self.traffic.record.is_current = false;
        let Some(GateState::Sending(answer)) = self.gate(id).map(|gate| gate.state.clone()) else { return };
        let to_repeat =
            result.as_ref().err().filter(|error| answer == Answer::Reject && self.repeats_a_rejection_after(error));
        if let Some(error) = to_repeat {
            self.traffic.backoff.note(error, now);
        }
        let Some(gate) = self.gate_mut(id) else { return };
        gate.is_owed_a_rejection = to_repeat.is_some();
        gate.reading.outdate();
        let Err(error) = result else {
            gate.state.advance(GateEvent::Taken);
            return self.resume_after_gate(now);
        };
        if answer == Answer::Approve && !error.may_have_taken_effect() {
            gate.approvals_sent = gate.approvals_sent.saturating_sub(1);
        }
        if !gate.is_write() && says_not_pending(&error) {
            // A consult's state cannot be read, so this refusal is all that tells that it is over.
            gate.state.advance(GateEvent::FoundLapsed(Lapse::Gone));
            self.resume_after_gate(now);
            self.lose_sight("The question was settled while Retake was not connected.", now);
        } else if !error.may_have_taken_effect() && !says_not_pending(&error) {
            // A server may also say with a 400 that the write is no longer pending.
            if error.status() == Some(400) {
                gate.read_again();
            }
            gate.state.advance(GateEvent::Refused(error));
        } else {
            gate.state.advance(GateEvent::Unanswered(error));
            gate.read_again();
        }
    }

    pub(super) fn on_approval(&mut self, id: &Id, result: Result<Approval, ApiError>, now: Millis) {
        let Some(gate) = self.gate_mut(id) else { return };
        let is_current = gate.reading.finish(result.as_ref().err());
        let answer_was_not_found = matches!(&gate.state, GateState::Unknown { error, .. } if says_not_pending(error));
        match result {
            Ok(approval) => {
                if is_current && approval.status == ApprovalStatus::Pending {
                    gate.state.advance(GateEvent::FoundPending);
                }
                self.learn(id, &approval, now);
            }
            Err(error) if error.status() == Some(404) && answer_was_not_found => {
                gate.state.advance(GateEvent::FoundLapsed(Lapse::Gone));
                self.resume_after_gate(now);
            }
            Err(_) => {}
        }
    }

    fn learn(&mut self, id: &Id, approval: &Approval, now: Millis) {
        let Some(gate) = self.gate_mut(id) else { return };
        let was_settled = gate.is_settled();
        let own_answer = match &gate.state {
            GateState::Sending(answer) => Some(answer.clone()),
            GateState::Unknown { answer, error } if !says_not_pending(error) => Some(answer.clone()),
            _ => None,
        };
        gate.learn(approval);
        if was_settled || !gate.is_settled() {
            return;
        }
        let was_settled_elsewhere = own_answer.is_none_or(|answer| gate.state != GateState::Answered(answer));
        self.resume_after_gate(now);
        if was_settled_elsewhere && self.traffic.has_waited_unwatched {
            self.lose_sight("The write was settled while Retake was not connected.", now);
        }
    }

    fn resume_after_gate(&mut self, now: Millis) {
        // The frames of the run's next pause can outrun the response to this answer.
        if self.traffic.paused_since_answer && self.is_at_a_gate() {
            return;
        }
        self.traffic.hear(now);
        if !self.is_expired()
            && let Some(turn) = self.live_turn_mut()
        {
            turn.state.advance(TurnEvent::GateSettled);
        }
    }
}
