//! What the API's answers do.

use api::{approvals::Approval, error::ApiError, ids::Id, sandbox::Sandbox, wire::Millis};

use super::{
    Answer, Attempt, AttemptId, Gate, Machine, Opening, Phase, Reading, Response, Sides,
    attempt::{Sight, Stream},
    schedule::reconnect_delay,
};
use crate::transcript::framing::unframe;

impl Machine {
    pub(super) fn on_response(&mut self, id: AttemptId, response: Response, now: Millis) {
        let Some(attempt) = self.attempts.iter_mut().find(|attempt| attempt.id == id) else { return };
        let fork = self.fork.as_mut().filter(|_| !attempt.is_discarded());
        match response {
            Response::Forked(result) if attempt.traffic.forking => {
                if let Some(fork) = fork.filter(|fork| fork.opening == Opening::Forking) {
                    fork.opening = match &result {
                        Ok(sandbox) => {
                            fork.text = unframe(&sandbox.prefill_text).words;
                            let (copied, sent_at) = (sandbox.copied_messages, sandbox.prefill_occurred_at);
                            Opening::Ready { copied, sent_at, customer_words: fork.text.clone() }
                        }
                        Err(error) => Opening::Failed(error.clone()),
                    };
                }
                attempt.on_forked(result);
            }
            Response::Draft(result) => {
                if let Some(fork) = fork {
                    if result.as_ref().is_ok_and(|draft| !draft.has_draft) {
                        fork.sides = Sides::Deployed;
                    }
                    fork.draft = Some(result);
                }
            }
            Response::StreamOpened if attempt.traffic.stream == Stream::Opening => {
                attempt.traffic.stream = Stream::Open;
                // Only a record read after this moment leaves no gap before the stream.
                attempt.traffic.record_wanted |= attempt.traffic.sight != Sight::Live;
            }
            Response::Frame(frame) if attempt.traffic.stream == Stream::Open => attempt.on_frame(frame, now),
            Response::StreamLost(error) if attempt.traffic.stream != Stream::Closed => {
                attempt.on_stream_lost(error, now)
            }
            Response::Posted { turn, result } if turn + 1 == attempt.turns.len() => attempt.on_posted(result, now),
            Response::Approval(hold, result) => attempt.on_approval(&hold, result, now),
            Response::Answered(hold, result) => attempt.on_answered(&hold, result, now),
            Response::Record(record) => attempt.on_record(record, now),
            _ => {}
        }
    }
}

impl Attempt {
    fn on_forked(&mut self, result: Result<Sandbox, ApiError>) {
        self.traffic.forking = false;
        match result {
            // Its text is of no more use, and would be stored once for each attempt.
            Ok(sandbox) => self.sandbox = Some(Sandbox { prefill_text: String::new(), ..sandbox }),
            Err(error) => self.fail_queued_turn(error),
        }
    }

    fn fail_queued_turn(&mut self, error: ApiError) {
        if let Some(turn) = self.turns.last_mut().filter(|turn| turn.phase == Phase::Queued) {
            turn.phase = Phase::NotSent(Some(error));
        }
    }

    fn on_stream_lost(&mut self, error: ApiError, now: Millis) {
        self.traffic.stream = Stream::Closed;
        self.traffic.reconnect_at = now + reconnect_delay(self.traffic.stream_failures);
        self.traffic.stream_failures += 1;
        // A rejection goes out even with no stream to watch. An approval must not leave at some later time.
        for hold in
            self.holds_mut().filter(|hold| matches!(&hold.gate, Gate::Queued(answer) if *answer != Answer::Reject))
        {
            (hold.gate, hold.error) = (Gate::Open, Some(error.clone()));
        }
        match self.phase() {
            Some(Phase::Queued) => self.fail_queued_turn(error),
            _ => self.lose_sight(format!("The stream dropped. {}", error.cause()), now),
        }
    }

    fn on_posted(&mut self, result: Result<(), ApiError>, now: Millis) {
        // Frames can outrun the POST's answer, and then they have already shown that the turn arrived.
        let Some(turn) = self.turns.last_mut().filter(|turn| turn.phase == Phase::Posting) else { return };
        match result {
            Ok(()) => self.resume(now),
            Err(error) if error.is_unanswered() => {
                (turn.phase, turn.unconfirmed) = (Phase::Running, Some(error));
                (self.traffic.heard_at, self.traffic.record_wanted) = (now, true);
            }
            Err(error) => {
                turn.phase = Phase::NotSent(Some(error.clone()));
                // A server error does not prove that the run never started.
                if !error.is_refusal() {
                    self.strays.push(turn.text.clone());
                    self.traffic.record_wanted = true;
                    self.watch(now);
                }
            }
        }
    }

    fn on_approval(&mut self, id: &Id, result: Result<Approval, ApiError>, now: Millis) {
        let Some(hold) = self.hold_mut(id) else { return };
        let was_settled = hold.is_settled();
        match result {
            Ok(approval) => hold.learn(&approval),
            Err(error)
                if error.status() == Some(404) && hold.error.as_ref().and_then(ApiError::status) == Some(404) =>
            {
                (hold.gate, hold.reading, hold.error) = (Gate::Lapsed("No longer pending".into()), Reading::Done, None);
            }
            Err(error) => hold.reading = Reading::Failed(error),
        }
        if hold.is_settled() && !was_settled && self.phase() == Some(&Phase::Suspended) {
            self.resume(now);
            self.lose_sight("The write was settled while the stream was closed.".into(), now);
        }
    }

    fn on_answered(&mut self, id: &Id, result: Result<(), ApiError>, now: Millis) {
        let Some(hold) = self.hold_mut(id) else { return };
        let Gate::Sending(answer) = hold.gate.clone() else { return };
        let may_have_arrived = match result {
            Ok(()) => {
                hold.gate = Gate::Answered(answer);
                true
            }
            // A consult's state cannot be read, so its refusal is all that tells that it is over.
            Err(error) if hold.tool().is_none() && matches!(error.status(), Some(404 | 409 | 410)) => {
                hold.gate = Gate::Lapsed("No longer open".into());
                true
            }
            Err(error) => {
                let (refused, not_pending) =
                    (error.is_refusal(), matches!(error.status(), Some(400 | 404 | 409 | 410)));
                hold.approval_left &= !refused;
                (hold.gate, hold.error) = (Gate::Open, Some(error));
                if not_pending || !refused {
                    hold.doubt();
                }
                !refused
            }
        };
        if may_have_arrived && matches!(self.phase(), Some(Phase::Running | Phase::Suspended | Phase::Unknown)) {
            self.resume(now);
        }
    }
}
