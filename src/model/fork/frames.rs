//! What a stream's frames do to the turn that is running.

use api::{
    frames::{Frame, TurnEnd},
    ids::Id,
    wire::Millis,
};

use super::{Attempt, Hold, Outcome, Phase, Step, Subject, ToolOutcome, Turn, attempt::Sight};
use crate::compare::tools::same_tool;

impl Attempt {
    pub(super) fn on_frame(&mut self, frame: Frame, now: Millis) {
        if frame == Frame::Unreadable {
            return self.lose_sight("A frame of the stream had an unexpected format.".into(), now);
        }
        // A status line alone does not prove that a turn whose POST is still out will be accepted.
        let is_work = !matches!(frame, Frame::Typing | Frame::Status(_));
        match self.phase() {
            Some(Phase::Running | Phase::Suspended) => self.resume(now),
            Some(Phase::Posting) if is_work => self.resume(now),
            Some(Phase::Posting) => {}
            _ => return,
        }
        (self.traffic.sight, self.traffic.stream_failures) = (Sight::Live, 0);
        let Some(turn) = self.turns.last_mut() else { return };
        turn.status = None;
        match frame {
            Frame::Typing | Frame::Unreadable => {}
            Frame::Status(status) => turn.status = Some(status),
            Frame::Reply(text) => {
                turn.reply_ms = Some(turn.stopwatch.elapsed(now));
                turn.add_message(&text, Step::Reply { text: text.clone(), recovered: false });
            }
            Frame::Blocked { text, target } => turn.add_message(&text, Step::Blocked { text: text.clone(), target }),
            Frame::Failed(reason) => turn.steps.push(Step::Failure(reason)),
            Frame::ToolCall { name, call, summary } => turn.add_call(name, call, summary),
            Frame::ToolResult { name, call, outcome, summary } => {
                let refused = outcome == "refused";
                turn.add_result(name, call, ToolOutcome { word: outcome, summary });
                if refused {
                    self.holds_mut().for_each(Hold::doubt);
                }
            }
            Frame::PendingApproval { request, tool } => self.add_hold(Hold::write(request, tool)),
            Frame::PendingConsult { operation, advisor, question } => {
                self.add_hold(Hold::new(operation, Subject::Consult { advisor, question }));
            }
            Frame::TurnComplete(end) => self.on_turn_complete(end, now),
        }
    }

    pub(super) fn add_hold(&mut self, hold: Hold) {
        if self.hold_mut(&hold.id).is_none()
            && let Some(turn) = self.turns.last_mut()
        {
            turn.steps.push(Step::Hold(hold));
        }
    }

    fn on_turn_complete(&mut self, end: TurnEnd, now: Millis) {
        let at_a_gate = self.is_at_a_gate();
        let Some(turn) = self.turns.last_mut() else { return };
        turn.phase = match end {
            TurnEnd::Suspended if at_a_gate => Phase::Suspended,
            // The gate was answered before this frame came, or its own frame was missed.
            TurnEnd::Suspended => Phase::Running,
            TurnEnd::Replied => Phase::Ended(Outcome::Replied),
            TurnEnd::Silent => Phase::Ended(Outcome::Silent),
            TurnEnd::Failed => Phase::Ended(Outcome::Failed),
            TurnEnd::Other => turn.evident_outcome().map_or(Phase::Unknown, Phase::Ended),
        };
        let reply_is_missing = end == TurnEnd::Replied && turn.reply().is_none();
        let gate_is_missing = end == TurnEnd::Suspended && !at_a_gate;
        self.traffic.record_wanted |= turn.gap.is_some() || reply_is_missing || gate_is_missing;
        self.watch_until = 0;
        if reply_is_missing || end == TurnEnd::Other || self.runs_may_overlap {
            self.watch(now);
        }
        if end != TurnEnd::Suspended {
            self.holds_mut().for_each(Hold::doubt);
        }
    }
}

impl Turn {
    /// The record can be read before the frame of the same message arrives.
    fn add_message(&mut self, text: &str, step: Step) {
        let recovered =
            |known: &&mut Step| matches!(known, Step::Reply { text: known, recovered: true } if known == text);
        match self.steps.iter_mut().find(recovered) {
            Some(twin) => *twin = step,
            None => self.steps.push(step),
        }
    }

    fn add_call(&mut self, name: String, call: Option<Id>, summary: Option<String>) {
        // A call may be announced again when its run resumes.
        let is_repeat =
            |step: &Step| matches!(step, Step::Tool { call: known @ Some(_), outcome: None, .. } if *known == call);
        if !self.steps.iter().any(is_repeat) {
            self.steps.push(Step::Tool { name, call, summary, outcome: None });
        }
    }

    fn add_result(&mut self, result_name: Option<String>, result_call: Option<Id>, result: ToolOutcome) {
        for step in &mut self.steps {
            if let Step::Tool { name, call, outcome: outcome @ None, .. } = step {
                let is_its_call = match (&*call, &result_call) {
                    (Some(call), Some(answered)) => call == answered,
                    _ => result_name.as_ref().is_none_or(|answered| same_tool(name, answered)),
                };
                if is_its_call {
                    *outcome = Some(result);
                    return;
                }
            }
        }
        let name = result_name.unwrap_or_else(|| "Unnamed tool".into());
        self.steps.push(Step::Tool { name, call: result_call, summary: None, outcome: Some(result) });
    }
}
