//! Derives the commands that the state calls for, and keeps every deadline.

use api::{sandbox::TurnRequest, wire::Millis};

use super::{
    Answer, Attempt, Command, Gate, Machine, Phase, Reading, Side,
    attempt::{Sight, Stream},
};
use crate::calendar::{MINUTE, SECOND};

/// A browser has six connections to a host, and streams that took them all would block Approve.
pub const MOST_STREAMS: usize = 3;
/// How long a discarded fork's writes are still rejected, if its turn does not end.
pub const DISCARD_WATCH: Millis = 2 * MINUTE;
/// How long a turn may stay quiet after a gap before its outcome counts as unknown.
pub const BLIND_WAIT: Millis = 20 * SECOND;
/// The same with no known gap: a slow tool is quiet too, but so is a connection that died unnoticed.
const QUIET_WAIT: Millis = 90 * SECOND;
/// How long more frames are awaited once the steps already show an outcome, or a gate.
const SETTLE_WAIT: Millis = 4 * SECOND;
pub(super) const UNSEEN_END_WATCH: Millis = MINUTE;
const RECORD_PERIOD: Millis = 5 * SECOND;
const SUSPENDED_RECORD_PERIOD: Millis = 20 * SECOND;

pub(super) fn reconnect_delay(failures: u32) -> Millis {
    (SECOND / 4) << failures.min(5)
}

/// Why an attempt needs a stream. The first in this order gets a free one.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Answer,
    Listen,
    Start,
}

impl Machine {
    pub(super) fn schedule(&mut self, now: Millis) -> Vec<Command> {
        let mut commands = Vec::new();
        for attempt in &mut self.attempts {
            attempt.keep_deadlines(now);
            attempt.reject_if_stopped();
            attempt.close_if_done(now, &mut commands);
            if attempt.need().is_none() && std::mem::take(&mut attempt.traffic.stream) != Stream::Closed {
                commands.push(Command::CloseStream { attempt: attempt.id });
            }
        }
        self.attempts.retain(|attempt| {
            let holds_a_write = attempt.holds().any(|hold| hold.tool().is_some() && !hold.is_settled());
            !attempt.closed || holds_a_write || attempt.unchecked_because().is_some()
        });
        self.share_streams(now, &mut commands);
        for attempt in &mut self.attempts {
            attempt.send_what_is_ready(now, &mut commands);
            attempt.read_what_is_due(now, &mut commands);
        }
        let forked = self.attempts.iter().find(|attempt| !attempt.is_discarded() && attempt.sandbox.is_some());
        if let (Some(fork), Some(Attempt { id, sandbox: Some(sandbox), .. })) = (&mut self.fork, forked)
            && !std::mem::replace(&mut fork.draft_asked, true)
        {
            commands.push(Command::ReadDraft { attempt: *id, session: sandbox.session_id.clone() });
        }
        commands
    }

    /// A fork is made only when a stream is free for it, so that Stop leaves few behind.
    fn share_streams(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let has_a_share = |attempt: &Attempt| attempt.traffic.stream != Stream::Closed || attempt.traffic.forking;
        let mut free = MOST_STREAMS.saturating_sub(self.attempts.iter().filter(|attempt| has_a_share(attempt)).count());
        for need in [Need::Answer, Need::Listen, Need::Start] {
            for attempt in
                self.attempts.iter_mut().filter(|attempt| attempt.need() == Some(need) && !has_a_share(attempt))
            {
                let backing_off = need == Need::Listen && now < attempt.traffic.reconnect_at;
                if free == 0 || backing_off {
                    continue;
                }
                free -= 1;
                match &attempt.sandbox {
                    Some(sandbox) => {
                        attempt.traffic.stream = Stream::Opening;
                        commands.push(Command::OpenStream { attempt: attempt.id, session: sandbox.session_id.clone() });
                    }
                    None => attempt.traffic.fork_wanted = true,
                }
            }
        }
    }

    /// Whether a deadline is running, so that the driver has to send ticks.
    pub fn needs_ticks(&self, now: Millis) -> bool {
        let waits = |attempt: &Attempt| attempt.is_unfinished() || attempt.is_discarded() || now < attempt.watch_until;
        self.attempts.iter().any(|attempt| !attempt.closed && waits(attempt))
    }
}

impl Attempt {
    fn need(&self) -> Option<Need> {
        let answering = self.holds().any(|hold| hold.is_being_answered() && !self.goes_out_unwatched(&hold.gate));
        match self.phase()? {
            _ if self.closed || (self.sandbox.is_none() && self.phase() != Some(&Phase::Queued)) => None,
            Phase::Queued => Some(Need::Start),
            Phase::Ended(_) | Phase::NotSent(_) => None,
            _ if answering => Some(Need::Answer),
            Phase::Posting | Phase::Running => Some(Need::Listen),
            Phase::Suspended | Phase::Unknown => None,
        }
    }

    /// Whether this answer leaves with no stream: nothing is left to see, or it is a rejection and the stream fails.
    fn goes_out_unwatched(&self, gate: &Gate) -> bool {
        let rejects = matches!(gate, Gate::Queued(Answer::Reject) | Gate::Sending(Answer::Reject));
        self.closed || matches!(self.phase(), Some(Phase::Ended(_))) || (rejects && self.traffic.stream_failures > 0)
    }

    fn keep_deadlines(&mut self, now: Millis) {
        let (at_a_gate, answering) = (self.is_at_a_gate(), self.holds().any(|hold| hold.is_being_answered()));
        let Some(turn) = self.turns.last_mut() else { return };
        turn.stopwatch.set_running(!at_a_gate && matches!(turn.phase, Phase::Posting | Phase::Running), now);
        let (quiet, sight) = (now.saturating_sub(self.traffic.heard_at), self.traffic.sight);
        if turn.phase != Phase::Running || answering || quiet < SETTLE_WAIT {
            return;
        }
        let patience = if sight == Sight::Live && turn.unconfirmed.is_none() { QUIET_WAIT } else { BLIND_WAIT };
        turn.phase = match turn.evident_outcome() {
            _ if at_a_gate => Phase::Suspended,
            Some(outcome) if sight == Sight::CaughtUp || quiet >= patience => Phase::Ended(outcome),
            _ if quiet >= patience => Phase::Unknown,
            _ => return,
        };
        if !at_a_gate {
            self.watch(now);
        }
    }

    fn reject_if_stopped(&mut self) {
        let rejecting = self.rejecting;
        for hold in self.holds_mut().filter(|hold| rejecting && hold.gate == Gate::Open && !hold.rejected_unasked) {
            (hold.gate, hold.error, hold.rejected_unasked) = (Gate::Queued(Answer::Reject), None, true);
        }
    }

    fn close_if_done(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let Some(close_by) = self.close_by.filter(|_| !self.closed) else { return };
        let may_still_hold = self.may_hold_unseen(now) || self.traffic.record_wanted || self.traffic.reading_record;
        let is_sending = self.traffic.forking || self.holds().any(|hold| matches!(hold.gate, Gate::Sending(_)));
        if !is_sending && (now >= close_by || !may_still_hold) {
            self.closed = true;
            commands.extend(
                self.sandbox.as_ref().map(|sandbox| Command::CloseSandbox { session: sandbox.session_id.clone() }),
            );
        }
    }

    fn send_what_is_ready(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let (attempt, agent) = (self.id, self.agent.clone());
        if std::mem::take(&mut self.traffic.fork_wanted) {
            self.traffic.forking = true;
            commands.push(Command::Fork { attempt, agent: agent.clone(), anchor: self.anchor });
        }
        let Some(sandbox) = self.sandbox.clone() else { return };
        let (session, listening) = (sandbox.session_id, self.traffic.stream == Stream::Open);
        if let Some((index, turn)) = self.turns.iter_mut().enumerate().next_back()
            && turn.phase == Phase::Queued
            && listening
        {
            turn.phase = Phase::Posting;
            turn.stopwatch.set_running(true, now);
            let request = TurnRequest {
                participant: sandbox.participant_id,
                text: turn.text.clone(),
                hold_writes: turn.held,
                use_draft: self.side == Side::Draft,
            };
            commands.push(Command::PostTurn { attempt, session: session.clone(), turn: index, request });
        }
        let ready: Vec<bool> = self.holds().map(|hold| listening || self.goes_out_unwatched(&hold.gate)).collect();
        for (hold, _) in self.holds_mut().zip(ready).filter(|(_, ready)| *ready) {
            let Gate::Queued(answer) = hold.gate.clone() else { continue };
            let (request, approve) = (hold.id.clone(), answer == Answer::Approve);
            commands.push(match (hold.tool(), &answer) {
                (Some(_), _) => Command::Respond { attempt, agent: agent.clone(), request, approve },
                (None, answer) => {
                    let answer = if let Answer::Advise(text) = answer { Some(text.clone()) } else { None };
                    Command::AnswerConsult { attempt, session: session.clone(), operation: request, answer }
                }
            });
            hold.approval_left |= approve;
            hold.gate = Gate::Sending(answer);
        }
    }

    fn read_what_is_due(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let (attempt, agent) = (self.id, self.agent.clone());
        for hold in self.holds_mut().filter(|hold| hold.reading == Reading::Wanted) {
            hold.reading = Reading::UnderWay;
            commands.push(Command::ReadApproval { attempt, agent: agent.clone(), request: hold.id.clone() });
        }
        let since_read = now.saturating_sub(self.traffic.record_read_at);
        let due = match self.phase() {
            Some(Phase::Suspended) => {
                since_read.min(now.saturating_sub(self.traffic.heard_at)) >= SUSPENDED_RECORD_PERIOD
            }
            _ => since_read >= RECORD_PERIOD && (self.is_reconnecting() || now < self.watch_until),
        };
        let Some(sandbox) = &self.sandbox else { return };
        if ((due && !self.closed) || self.traffic.record_wanted) && !self.traffic.reading_record {
            (self.traffic.record_wanted, self.traffic.reading_record, self.traffic.record_read_at) = (false, true, now);
            commands.push(Command::ReadRecord { attempt, agent, session: sandbox.session_id.clone() });
        }
    }
}
