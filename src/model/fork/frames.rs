//! What a stream's frames do to the turn that is running.

use api::{
    frames::{Frame, FrameKind},
    ids::Id,
    wire::Millis,
};

use super::{
    Answer, Attempt, Doubt, Gate, GateState, Lapse, Outcome, Step, Subject, ToolOutcome, Turn, TurnState,
    lifecycle::{GateEvent, TurnEvent},
    traffic::{Depth, Sight},
};
use crate::compare::tools::same_tool;

impl Attempt {
    pub(super) fn on_frame(&mut self, Frame { kind: frame, at }: Frame, now: Millis) {
        if frame == FrameKind::Unreadable {
            self.traffic.record.want(Depth::Everything);
            return self.lose_sight("A live update had an unexpected format.", now);
        }
        self.traffic.stream_failures = 0;
        if self.went_on_unseen(&frame) {
            self.lose_sight("The run went on while Retake was not connected.", now);
        }
        let is_known_gate = match &frame {
            FrameKind::PendingApproval { request: id, .. } | FrameKind::PendingConsult { operation: id, .. } => {
                self.gate(id).is_some()
            }
            _ => false,
        };
        let is_watched = self.watch.is_some();
        let Some(turn) = self.live_turn_mut() else { return };
        let is_under_way = match turn.state {
            TurnState::Ended(_) if !is_watched => return,
            TurnState::Unknown(Doubt::Unconfirmed(_)) => false,
            TurnState::Running | TurnState::Unknown(_) => true,
            _ => false,
        };
        // A status line alone does not prove that a turn was accepted, or that a paused one goes on.
        if is_under_way || !matches!(frame, FrameKind::Typing | FrameKind::Status(_)) {
            turn.state.advance(TurnEvent::SignOfLife);
        }
        let has_open_gate = turn.gates.iter().any(Gate::is_open);
        turn.stopwatch.observe(&frame, at, has_open_gate);
        turn.status = None;
        if matches!(frame, FrameKind::Reply(_) | FrameKind::ToolCall { .. }) {
            turn.settle_lost_advice();
        }
        let pauses = frame == FrameKind::Suspended;
        let mut end = None;
        match frame {
            FrameKind::Typing | FrameKind::Suspended | FrameKind::Unreadable => {}
            FrameKind::Status(status) => turn.status = Some(status),
            FrameKind::Reply(text) => {
                turn.reply_ms = turn.stopwatch.elapsed();
                turn.steps.add_message(Step::Reply(text));
            }
            FrameKind::Blocked { text, target } => turn.steps.add_message(Step::Blocked { text, target }),
            FrameKind::Failed(reason) => turn.steps.push(Step::Failure(reason)),
            FrameKind::ToolCall { name, call, summary } => turn.steps.add_call(name, call, summary),
            FrameKind::ToolResult { name, call, outcome, summary } => {
                let outcome = ToolOutcome { word: outcome, summary };
                turn.settle_write(call.as_ref(), &outcome);
                turn.steps.add_result(name, call, outcome);
            }
            FrameKind::PendingApproval { .. } | FrameKind::PendingConsult { .. } if is_known_gate => {}
            FrameKind::PendingApproval { request, tool } => turn.add_gate(Gate::write(request, tool)),
            FrameKind::PendingConsult { operation, advisor, question } => {
                turn.add_gate(Gate::consult(operation, advisor, question));
            }
            FrameKind::TurnComplete(outcome) => end = Some(outcome),
        }
        self.traffic.hear(now);
        self.traffic.sight = Sight::Live;
        match end {
            None if pauses => self.on_suspended(now),
            None => {}
            Some(Some(outcome)) => self.on_turn_complete(outcome, now),
            // Like `suspended`, a word that is new may not mean the end.
            Some(None) => {
                self.advance_turn(TurnEvent::Doubted(Doubt::EndUnseen));
                self.traffic.record.want(Depth::Everything);
            }
        }
    }

    /// Whether this frame shows that somebody else answered while the paused turn had no stream. After an answer from
    /// here, a write's first frame is about its tool.
    fn went_on_unseen(&self, frame: &FrameKind) -> bool {
        if !self.traffic.has_waited_unwatched || self.live_state() != Some(&TurnState::Waiting) {
            return false;
        }
        let is_about_a_tool = matches!(frame, FrameKind::ToolCall { .. } | FrameKind::ToolResult { .. });
        let explains_it = |gate: &Gate| gate.may_have_been_passed() && (is_about_a_tool || !gate.is_write());
        !matches!(frame, FrameKind::Typing | FrameKind::Status(_)) && !self.gates().any(explains_it)
    }

    fn on_suspended(&mut self, now: Millis) {
        if self.is_at_a_gate() {
            self.traffic.paused_since_answer = true;
            self.advance_turn(TurnEvent::Paused);
        } else if self.live_turn().is_some_and(|turn| turn.gates.is_empty() || turn.gap.is_some()) {
            // The gate's own frame may have been missed. Otherwise it was answered before this frame came.
            self.lose_sight("The run paused, and the reason was not seen.", now);
            self.traffic.record.want(Depth::Everything);
        }
    }

    fn on_turn_complete(&mut self, outcome: Outcome, now: Millis) {
        let Some(turn) = self.live_turn_mut() else { return };
        if outcome == Outcome::Replied && !turn.has_reply() {
            turn.note_gap("The reply did not arrive live.");
        }
        // The record has what a gap hid, the reason for a rejected run, and whether another run is going.
        if turn.gap.is_some() || turn.may_overlap || outcome == Outcome::Failed {
            self.traffic.record.want(Depth::Everything);
        }
        self.end_turn(outcome, now);
    }

    pub(super) fn end_turn(&mut self, outcome: Outcome, now: Millis) {
        let Some(turn) = self.live_turn_mut() else { return };
        if matches!(outcome, Outcome::Replied | Outcome::Silent) {
            turn.settle_lost_advice();
        }
        turn.state.advance(TurnEvent::Ended(outcome));
        turn.sort_recovered_messages();
        if turn.may_overlap {
            self.start_watch(now);
        } else {
            self.watch = None;
        }
        for gate in self.gates_mut() {
            if gate.is_write() {
                gate.read_again();
            } else if !matches!(gate.state, GateState::Sending(_)) {
                gate.state.advance(GateEvent::FoundLapsed(Lapse::Gone));
            }
        }
    }

    pub(super) fn advance_turn(&mut self, event: TurnEvent) -> bool {
        self.live_turn_mut().is_some_and(|turn| turn.state.advance(event))
    }
}

impl Turn {
    pub(super) fn add_gate(&mut self, mut gate: Gate) {
        // An answer can outrun the frames of the writes that were held with it, so the order of the frames decides.
        let has_a_result = |tool: &str| {
            self.steps
                .iter()
                .any(|step| matches!(step, Step::Tool { name, outcome: Some(_), .. } if same_tool(name, tool)))
        };
        let was_answered = |earlier: &Gate| {
            earlier.tool().is_some_and(|tool| has_a_result(tool) || (self.gap.is_some() && earlier.is_settled()))
        };
        gate.follows_a_write = gate.is_write() && self.gates.iter().any(was_answered);
        self.steps.push(Step::Gate(gate.id.clone()));
        self.gates.push(gate);
    }

    /// A consult's state cannot be read. That the run has moved on shows that an answer with no response arrived.
    fn settle_lost_advice(&mut self) {
        for gate in self.gates.iter_mut().filter(|gate| !gate.is_write()) {
            if let GateState::Unknown { answer, .. } = gate.state.clone() {
                gate.state.advance(GateEvent::FoundAnswered(answer));
            }
        }
    }

    /// A tool's result can show what became of a held write before any response does.
    fn settle_write(&mut self, call: Option<&Id>, outcome: &ToolOutcome) {
        for gate in self.gates.iter_mut().filter(|gate| !gate.is_settled()) {
            let is_its_call = matches!(&gate.subject, Subject::Write { call: Some(own), .. } if Some(own) == call);
            if is_its_call && outcome.is_completed() && !matches!(gate.state, GateState::Sending(_)) {
                gate.state.advance(GateEvent::FoundAnswered(Answer::Approve));
            } else if !outcome.is_completed() && !gate.is_being_answered() {
                gate.read_again();
            }
        }
    }
}
