//! What the API's answers do.

use api::{error::ApiError, sandbox::Sandbox, wire::Millis};

use super::{
    Attempt, AttemptId, Command, Doubt, ForkId, Machine, Opening, Origin, Response, Sides, Tested, TurnState, Version,
    lifecycle::{AttemptEvent, TurnEvent},
    traffic::{Depth, Stream},
};
use crate::authoring::meant::PlayableDraft;
use crate::transcript::framing::unframe;

impl Machine {
    /// Gives the approval that was waiting for this response, if there is one.
    pub(super) fn on_response(&mut self, id: AttemptId, response: Response, now: Millis) -> Option<Command> {
        let attempt = self.attempt_mut(id)?;
        match response {
            Response::Forked(result) => self.on_forked(id, result),
            Response::Version(version) => self.on_version(id, version),
            Response::DraftUnread(error) => attempt.on_draft_unread(error),
            Response::OtherWrites { gate, others } => return self.on_other_writes(id, &gate, others, now),
            Response::StreamOpened => attempt.on_stream_opened(now),
            Response::Frame(frame) if attempt.traffic.stream == Stream::Open => attempt.on_frame(frame, now),
            Response::Frame(_) => {}
            Response::StreamLost(error) => attempt.on_stream_lost(error, now),
            Response::Posted { turn, result } => attempt.on_posted(turn, result, now),
            Response::Approval(gate, result) => attempt.on_approval(&gate, result, now),
            Response::Answered(gate, result) => attempt.on_answered(&gate, result, now),
            Response::Record(record) => attempt.on_record(record, now),
            Response::Closed(result) => attempt.on_closed(result, now),
        }
        None
    }

    fn on_forked(&mut self, id: AttemptId, result: Result<Sandbox, ApiError>) {
        let Some(attempt) = self.attempt_mut(id) else { return };
        let opening = match result {
            Ok(mut sandbox) => {
                // The text is taken out, or it would be stored once for each attempt.
                let customer_words = unframe(&std::mem::take(&mut sandbox.prefill_text)).words;
                let copied = sandbox.copied_messages;
                let sent_at = sandbox.prefill_occurred_at;
                attempt.state.advance(AttemptEvent::Forked(sandbox));
                if let Some(turn) = attempt.turns.first_mut().filter(|turn| turn.text.is_empty()) {
                    turn.text.clone_from(&customer_words);
                }
                Opening::Ready { copied, sent_at, customer_words }
            }
            Err(error) => {
                attempt.state.advance(AttemptEvent::ForkFailed);
                attempt.withdraw(Some(error.clone()));
                Opening::Failed(error)
            }
        };
        if let Origin::Fork(fork) = attempt.origin
            && self.fork(fork).is_some_and(|fork| fork.opening == Opening::Forking)
            && let Some(fork) = self.fork_mut(fork)
        {
            fork.opening = opening;
            if fork.text.is_empty() {
                fork.text = fork.customer_words().unwrap_or_default().to_owned();
            }
        }
    }

    pub(super) fn on_draft(&mut self, id: ForkId, result: Result<PlayableDraft, ApiError>) {
        let last_round = self.attempts_of(id).map(|attempt| attempt.round).max().unwrap_or(0);
        let Some(fork) = self.fork_mut(id) else { return };
        fork.draft_reading.finish(result.as_ref().err());
        match &result {
            Ok(draft) if !draft.has_draft => {
                fork.sides = Sides::Deployed;
                fork.last_round_of_discarded_draft = last_round;
            }
            // The draft is read through a sandbox. That one has expired says nothing about the draft.
            Err(error) if error.status() == Some(404) && fork.draft.is_some() => return,
            _ => {}
        }
        fork.draft = Some(result);
    }

    fn on_version(&mut self, id: AttemptId, version: Option<Version>) {
        let Some(attempt) = self.attempt_mut(id) else { return };
        attempt.traffic.version.finish(None);
        if attempt.is_queued()
            && let Some(turn) = attempt.turns.last_mut()
        {
            turn.tested = match version {
                Some(Version::Deployed { revision }) => Tested { revision, ..Tested::default() },
                Some(Version::Draft(draft)) => {
                    Tested { revision: draft.base_revision, draft_version: draft.version, draft_digest: draft.digest }
                }
                None => Tested::default(),
            };
            if matches!(version, Some(Version::Draft(draft)) if !draft.has_draft) {
                turn.state.advance(TurnEvent::Withdrawn(Some(ApiError::NotTheDraft)));
            }
        }
        let origin = attempt.origin;
        if let Some(Version::Draft(draft)) = version
            && let Some(fork) = self.forks.iter_mut().find(|fork| Origin::Fork(fork.id) == origin)
            && fork.draft != Some(Ok(draft))
        {
            fork.draft_reading.want();
        }
    }
}

impl Attempt {
    fn on_posted(&mut self, index: usize, result: Result<(), ApiError>, now: Millis) {
        if index + 1 != self.turns.len() {
            return;
        }
        let Some(turn) = self.turns.last_mut() else { return };
        if turn.state != TurnState::Posting {
            // Frames outran this response. If the turn was refused, they were those of the turn before it.
            if let Err(error) = result
                && !error.may_have_taken_effect()
                && turn.may_overlap
                && turn.failed_posts == 0
            {
                self.merge_into_previous_turn(error);
            }
            return;
        }
        self.traffic.hear(now);
        match result {
            Ok(()) => drop(turn.state.advance(TurnEvent::Accepted)),
            Err(error) if !error.may_have_taken_effect() => {
                turn.state.advance(TurnEvent::Refused(error.clone()));
                turn.ran_unheld &= turn.failed_posts > 0;
                self.return_follow_up(Some(error.clone()));
                if error.status() == Some(404) {
                    self.expire();
                }
            }
            Err(error) if error.is_unanswered() => {
                turn.state.advance(TurnEvent::Unanswered(error));
                self.traffic.record.want(Depth::Everything);
            }
            Err(error) => {
                turn.state.advance(TurnEvent::SendFailed(error));
                turn.failed_posts = turn.failed_posts.saturating_add(1);
                self.traffic.record.want(Depth::Everything);
                self.start_watch(now);
            }
        }
    }

    fn on_draft_unread(&mut self, error: ApiError) {
        self.traffic.version.finish(None);
        let has_expired = error.status() == Some(404);
        self.withdraw(Some(error));
        if has_expired {
            self.expire();
        }
    }

    fn merge_into_previous_turn(&mut self, error: ApiError) {
        if self.turns.len() > 1
            && let Some(refused) = self.turns.pop()
            && let Some(previous) = self.turns.last_mut()
        {
            previous.steps.rearrange(|steps| steps.extend_from_slice(&refused.steps));
            previous.gates.extend(refused.gates);
            previous.state = refused.state;
            self.follow_up = refused.text;
            self.follow_up_error = Some(error);
        }
    }

    /// The sandbox answered 404. Its approvals live on their own, so they are still looked for.
    pub(super) fn expire(&mut self) {
        if self.state.advance(AttemptEvent::FoundExpired) {
            self.advance_turn(TurnEvent::Doubted(Doubt::SandboxExpired));
        }
    }
}
