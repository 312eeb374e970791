//! Which attempts get one of the few streams, and what a lost stream means.

use api::{error::ApiError, order::InOrder, wire::Millis};

use super::{
    Answer, Attempt, AttemptId, Command, Gate, GateState, Machine, Setback, TurnState,
    attempt::Control,
    lifecycle::{AttemptState, GateEvent},
    schedule::SETTLE_WAIT,
    traffic::{Depth, Sight, Stream},
};
use crate::calendar::SECOND;

/// A browser has six connections to a host, and streams that took them all would block Approve.
pub const MOST_STREAMS: usize = 4;
/// How long an answer waits for a free stream before it leaves without one.
const ANSWER_WAIT: Millis = 8 * SECOND;
/// The same for an approval whose stream is opening. It outlasts the request's time limit, so it only ends a wait for
/// the streams of other tabs.
const OPENING_WAIT: Millis = 25 * SECOND;
/// If a stream takes longer than this to open, the version that was read meanwhile is read again.
const VERSION_LIFETIME: Millis = 2 * SECOND;

/// Why an attempt needs a stream. The first in this order gets a free one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Answer,
    Listen,
    Start,
    /// Frames may come, but none is expected. Any other need takes this stream over.
    Standby,
}

impl Machine {
    /// They ask again at once, and so go to the back of the queue that the tabs share.
    pub(super) fn give_up_standby_streams(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let is_on_standby =
            |attempt: &Attempt| attempt.traffic.stream == Stream::Open && attempt.need(now) == Some(Need::Standby);
        self.change_attempts(is_on_standby, |attempt| attempt.close_stream(commands));
    }

    pub(super) fn share_streams(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let mut waiting: Vec<(Need, AttemptId)> = Vec::new();
        let mut on_standby: Vec<AttemptId> = Vec::new();
        let mut in_use = 0;
        let mut awaits_operator = false;
        for id in &self.awake {
            let Some(attempt) = self.attempts.get_mut(id) else { continue };
            awaits_operator |= !attempt.is_rejecting() && attempt.gates().any(Gate::is_open);
            match attempt.need(now) {
                None => attempt.close_stream(commands),
                Some(need) if attempt.has_a_stream() => {
                    in_use += 1;
                    on_standby.extend((need == Need::Standby).then_some(*id));
                }
                Some(Need::Start) if self.is_page_leaving => {}
                Some(need) if now >= attempt.traffic.reconnect_at || attempt.has_queued_answer() => {
                    waiting.push((need, *id));
                }
                Some(_) => {}
            }
        }
        for (need, id) in waiting.in_order() {
            // While a gate is open, new turns leave one stream for its answer.
            let limit = MOST_STREAMS - usize::from(need == Need::Start && awaits_operator);
            let in_active_use = in_use - if need == Need::Standby { 0 } else { on_standby.len() };
            if in_active_use >= limit {
                continue;
            }
            if in_use < MOST_STREAMS {
                in_use += 1;
            } else if let Some(other) = on_standby.pop() {
                self.change_attempt(other, |attempt| attempt.close_stream(commands));
            }
            self.change_attempt(id, |attempt| attempt.open_stream(now, commands));
        }
    }
}

impl Attempt {
    fn need(&self, now: Millis) -> Option<Need> {
        match self.state {
            AttemptState::Unforked | AttemptState::Forking | AttemptState::Open(_) if self.is_queued() => {
                return Some(Need::Start);
            }
            AttemptState::Open(_) => {}
            _ => return None,
        }
        let is_quiet_at_a_gate = self.is_at_a_gate() && now - self.traffic.frame_at >= SETTLE_WAIT;
        match self.live_state()? {
            _ if self.may_be_running() && self.gates().any(Gate::is_being_answered) => Some(Need::Answer),
            TurnState::Running if is_quiet_at_a_gate => Some(Need::Standby),
            TurnState::Posting | TurnState::Running => Some(Need::Listen),
            _ if self.expects_frames() || self.watch.is_some() => Some(Need::Standby),
            _ => None,
        }
    }

    /// Whether the run may be sending frames, which are lost unless the stream is open.
    pub(super) fn expects_frames(&self) -> bool {
        match self.live_state() {
            Some(TurnState::Waiting) => self.gates().any(Gate::may_have_been_passed),
            _ => self.may_be_running(),
        }
    }

    /// A sandbox is made only once a stream is free for it, so that Stop leaves few behind. It keeps that place.
    fn has_a_stream(&self) -> bool {
        self.traffic.stream != Stream::Closed || self.state == AttemptState::Forking
    }

    fn has_queued_answer(&self) -> bool {
        self.gates().any(|gate| matches!(gate.state, GateState::Queued { .. }))
    }

    fn open_stream(&mut self, now: Millis, commands: &mut Vec<Command>) {
        match self.state.sandbox() {
            Some(sandbox) => {
                commands.push(Command::OpenStream { attempt: self.id, session: sandbox.session_id.clone() });
                self.traffic.stream = Stream::Opening;
                self.traffic.stream_asked_at = now;
            }
            None => self.traffic.fork_is_wanted = true,
        }
    }

    pub(super) fn close_stream(&mut self, commands: &mut Vec<Command>) {
        if std::mem::take(&mut self.traffic.stream) != Stream::Closed {
            commands.push(Command::CloseStream { attempt: self.id });
        }
    }

    /// An answer waits for its stream, unless there is nothing to see or no stream to be had.
    pub(super) fn answer_may_leave(&self, gate: &Gate, now: Millis) -> bool {
        let GateState::Queued { answer, since, .. } = &gate.state else { return false };
        let is_rejection = *answer == Answer::Reject;
        match self.traffic.stream {
            Stream::Open => true,
            _ if !self.may_be_running() || !matches!(self.state, AttemptState::Open(_)) => true,
            _ if is_rejection && self.traffic.stream_failures > 0 => true,
            _ if matches!(self.control, Control::Discarded { close_by, .. } if now >= close_by) => true,
            Stream::Opening if !is_rejection => now - since >= OPENING_WAIT,
            _ => now - since >= ANSWER_WAIT,
        }
    }

    pub(super) fn on_stream_opened(&mut self, now: Millis) {
        if self.traffic.stream != Stream::Opening {
            return;
        }
        self.traffic.stream = Stream::Open;
        if self.is_queued() && now - self.traffic.stream_asked_at > VERSION_LIFETIME {
            self.traffic.version.want();
        }
        // Only a record that is read after this moment leaves no gap before the stream.
        if self.traffic.sight != Sight::Live && self.expects_frames() {
            self.traffic.record.want(Depth::Everything);
        }
    }

    pub(super) fn on_stream_lost(&mut self, error: ApiError, now: Millis) {
        if std::mem::take(&mut self.traffic.stream) == Stream::Closed {
            return;
        }
        self.traffic.reconnect_at = now + ((SECOND / 4) << self.traffic.stream_failures.min(5));
        self.traffic.stream_failures = self.traffic.stream_failures.saturating_add(1);
        // A rejection goes out even with no stream to watch. Any other answer must not leave at some later time.
        for gate in self.gates_mut() {
            if !matches!(gate.state, GateState::Queued { answer: Answer::Reject, .. }) {
                gate.state.advance(GateEvent::TakenBack(Some(Setback::NotTaken(error.clone()))));
            }
        }
        self.withdraw(Some(error.clone()));
        if self.expects_frames() {
            self.lose_sight(&format!("The live connection dropped. {}", error.cause()), now);
        }
        if error.status() == Some(404) {
            self.expire();
        }
    }

    pub(super) fn note_closed_stream(&mut self, now: Millis) {
        if self.traffic.stream == Stream::Open {
            return;
        }
        self.traffic.has_waited_unwatched |= self.live_state() == Some(&TurnState::Waiting);
        if self.expects_frames() {
            self.lose_sight("Retake was not connected for a while.", now);
        }
    }

    /// Frames may have been missed. `why` is shown with the turn.
    pub(super) fn lose_sight(&mut self, why: &str, now: Millis) {
        if self.traffic.sight == Sight::Live {
            self.traffic.sight = Sight::Blind;
            self.traffic.alive_at = now;
            self.traffic.record.want(Depth::Everything);
        }
        if let Some(turn) = self.live_turn_mut() {
            turn.note_gap(why);
        }
    }
}
