//! Derives the commands that the state calls for, and keeps the deadlines.

use api::{sandbox::TurnRequest, wire::Millis};

use super::{
    Attempt, AttemptId, Command, Doubt, Gate, Machine, ReadState, Side, TurnState,
    attempt::Watch,
    lifecycle::{AttemptEvent, AttemptState, TurnEvent},
    traffic::{Depth, Sight, Stream},
};
use crate::calendar::{MINUTE, SECOND};

/// How long a turn counts as running after a gap, with nothing to show for it.
pub const BLIND_WAIT: Millis = 10 * SECOND;
/// The same with no known gap. A slow tool is quiet, but so is a connection that died unnoticed.
pub const QUIET_WAIT: Millis = 90 * SECOND;
/// How long more frames are expected once a gate is open.
pub(super) const SETTLE_WAIT: Millis = 4 * SECOND;
const WATCH: Millis = MINUTE;
const POLL_PERIOD: Millis = 5 * SECOND;
/// For a turn that waits at a gate, or has shown no sign of life for `LONG_SILENCE`.
const SLOW_POLL_PERIOD: Millis = 20 * SECOND;
const LONG_SILENCE: Millis = 3 * MINUTE;
/// How long a stream that seems healthy may be quiet before the runs and messages are read too.
const TRUSTED_SILENCE: Millis = 20 * SECOND;

impl Machine {
    pub(super) fn schedule(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let awake: Vec<AttemptId> = self.awake.iter().copied().collect();
        for id in &awake {
            self.step(*id, commands, |attempt, commands| {
                attempt.keep_deadlines(now);
                attempt.deliver_if_done(now, commands);
                attempt.reject_unasked(now);
                attempt.wind_down(now, commands);
            });
        }
        self.share_streams(now, commands);
        for id in awake {
            self.send_answers(id, now, commands);
            self.step(id, commands, |attempt, commands| {
                attempt.fork_if_wanted(commands);
                attempt.post_if_ready(now, commands);
                attempt.note_closed_stream(now);
                attempt.read_what_is_due(now, commands);
            });
            self.forget_if_clean(id);
            if !self.attempt(id).is_some_and(Attempt::needs_ticks) {
                self.awake.remove(&id);
            }
        }
        self.read_drafts(commands);
    }

    /// Lets an attempt act on the time. Most ticks change nothing, and must not cause it to be drawn or stored.
    fn step(&mut self, id: AttemptId, commands: &mut Vec<Command>, act: impl FnOnce(&mut Attempt, &mut Vec<Command>)) {
        let Some(attempt) = self.attempts.get_mut(&id) else { return };
        let outline = |attempt: &Attempt, commands: &[Command]| {
            let writes = commands.iter().filter(|command| command.is_write()).count();
            let state = std::mem::discriminant(&attempt.state);
            (attempt.live_state().cloned(), state, attempt.control, attempt.watch, attempt.traffic.sight, writes)
        };
        let before = outline(attempt, commands);
        act(attempt, commands);
        if before != outline(attempt, commands) {
            self.note_attempt_changed(id);
        }
    }

    /// The API tells of the draft only through a sandbox. The newest is the least likely to have expired.
    fn read_drafts(&mut self, commands: &mut Vec<Command>) {
        let wanted = self.forks.iter().filter(|fork| fork.draft_reading == ReadState::Wanted);
        for (fork, agent) in wanted.map(|fork| (fork.id, fork.anchor.agent.clone())).collect::<Vec<_>>() {
            let session = self.members(fork).rev().find_map(|attempt| match &attempt.state {
                AttemptState::Open(sandbox) => Some(sandbox.session_id.clone()),
                _ => None,
            });
            if let Some(session) = session
                && self.fork_mut(fork).is_some_and(|fork| fork.draft_reading.start())
            {
                commands.push(Command::ReadDraft { fork, agent, session });
            }
        }
    }

    /// Whether a deadline is running, so that the driver has to send ticks.
    pub fn needs_ticks(&self) -> bool {
        !self.awake.is_empty()
    }
}

impl Attempt {
    fn needs_ticks(&self) -> bool {
        self.is_queued()
            || self.may_hold_a_write()
            || (self.is_discarded() && !self.is_let_go())
            || self.has_something_to_retry()
    }

    pub(super) fn start_watch(&mut self, now: Millis) {
        let until = self.watch.map_or(0, |watch| watch.until).max(now + WATCH);
        self.watch = Some(Watch { until });
    }

    /// Silence never ends a turn. It only makes its state unknown.
    fn keep_deadlines(&mut self, now: Millis) {
        self.watch = self.watch.filter(|watch| now < watch.until);
        if self.live_state() != Some(&TurnState::Running) || self.gates().any(Gate::is_being_answered) {
            return;
        }
        let quiet = now - self.traffic.alive_at;
        let is_live = self.traffic.sight == Sight::Live;
        if self.is_at_a_gate() {
            // The frame that says that the run has paused may have been missed.
            if !is_live && quiet >= SETTLE_WAIT {
                self.advance_turn(TurnEvent::Paused);
            }
        } else if quiet >= if is_live { QUIET_WAIT } else { BLIND_WAIT } {
            self.advance_turn(TurnEvent::Doubted(Doubt::EndUnseen));
        }
    }

    fn fork_if_wanted(&mut self, commands: &mut Vec<Command>) {
        if std::mem::take(&mut self.traffic.fork_is_wanted) && self.state.advance(AttemptEvent::ForkRequested) {
            let agent = self.anchor.agent.clone();
            let anchor = self.anchor.message;
            commands.push(Command::Fork { attempt: self.id, agent, anchor });
        }
    }

    fn post_if_ready(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let (AttemptState::Open(sandbox), Some(&TurnState::Queued { hold_writes })) = (&self.state, self.turn_state())
        else {
            return;
        };
        let attempt = self.id;
        let session = sandbox.session_id.clone();
        let participant = sandbox.participant_id.clone();
        if self.traffic.stream != Stream::Closed && self.traffic.version.start() {
            let agent = self.anchor.agent.clone();
            let draft = self.traffic.draft;
            return commands.push(Command::ReadVersion { attempt, agent, session, side: self.side, draft });
        }
        if self.traffic.stream != Stream::Open || self.traffic.version.is_pending() {
            return;
        }
        let may_overlap = self.live_turn().is_some_and(|turn| turn.outcome().is_none() || turn.may_overlap);
        let index = self.turns.len() - 1;
        let Some(turn) = self.turns.last_mut() else { return };
        turn.state.advance(TurnEvent::Posted);
        turn.may_overlap = may_overlap;
        turn.ran_unheld |= !hold_writes;
        let request =
            TurnRequest { participant, text: turn.text.clone(), hold_writes, use_draft: self.side == Side::Draft };
        commands.push(Command::PostTurn { attempt, session, turn: index, request });
        self.traffic.hear(now);
        self.traffic.has_waited_unwatched = false;
        self.traffic.sight = Sight::Live;
        self.traffic.record.asked_at = now;
    }

    fn read_what_is_due(&mut self, now: Millis, commands: &mut Vec<Command>) {
        let attempt = self.id;
        let agent = self.anchor.agent.clone();
        for gate in self.gates_mut() {
            if gate.reading.start() {
                commands.push(Command::ReadApproval { attempt, agent: agent.clone(), request: gate.id.clone() });
            }
        }
        if self.traffic.record.is_under_way {
            return;
        }
        let due = self.poll_that_is_due(now);
        let record = &mut self.traffic.record;
        if let Some(depth) = record.wanted.take().max(due)
            && let Some(sandbox) = self.state.sandbox()
        {
            record.is_under_way = true;
            record.is_current = true;
            record.asked_at = now;
            let sandbox = sandbox.clone();
            let with_history = depth == Depth::Everything;
            commands.push(Command::ReadRecord { attempt, agent, sandbox, with_history });
        }
    }

    /// While a run may be going, its approvals are looked for whether or not the stream seems healthy.
    fn poll_that_is_due(&self, now: Millis) -> Option<Depth> {
        let traffic = &self.traffic;
        let is_slow = self.gates().any(Gate::is_open) || now - traffic.alive_at >= LONG_SILENCE;
        let period = if is_slow { SLOW_POLL_PERIOD } else { POLL_PERIOD };
        let is_retrying = self.has_something_to_retry();
        if is_retrying && (traffic.record.asked_at + 1..=now).contains(&traffic.backoff.until) {
            return Some(Depth::Approvals);
        }
        if !(self.may_hold_a_write() || is_retrying) || now - traffic.record.asked_at < period {
            return None;
        }
        let stream_tells_all = matches!(self.live_state(), Some(TurnState::Posting | TurnState::Running))
            && traffic.sight == Sight::Live
            && now - traffic.frame_at < TRUSTED_SILENCE;
        Some(if stream_tells_all { Depth::Approvals } else { Depth::Everything })
    }
}
