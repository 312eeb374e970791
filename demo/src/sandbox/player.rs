//! Plays one take into a session, frame by frame, stopping at its gates.

use std::{collections::HashMap, time::Duration};

use serde_json::{Value, json};
use tokio::{
    sync::{mpsc::unbounded_channel, oneshot},
    time::{Instant, sleep, timeout_at},
};
use uuid::Uuid;

use super::{Approval, Session, Verdict, Write, fresh_id, session::Consult};
use crate::{
    clock::now_ms,
    script::{Call, CallKind, Take, fill, summarize},
    state::Demo,
};

const APPROVAL_LIFETIME: Duration = Duration::from_secs(30 * 60);

pub struct Turn {
    pub demo: Demo,
    pub session: Uuid,
    pub take: &'static Take,
    pub order: u32,
    pub holds_writes: bool,
    pub awaits_consults: bool,
}

struct StartedCall {
    id: String,
    script: &'static Call,
    arguments: Value,
}

impl Turn {
    pub async fn play(self) {
        self.emit("TYPING", "");
        self.pause().await;
        self.emit("STATUS", "Reading the conversation");

        // For each gate, whether it let the call through.
        let mut gates = Vec::new();
        let calls: Vec<_> = self.take.calls().collect();
        // Writes that follow each other are one parallel batch, so they are all held at once.
        for batch in calls.chunk_by(|left, right| left.kind == CallKind::Write && right.kind == CallKind::Write) {
            self.pause().await;
            let started: Vec<_> = batch.iter().map(|call| self.start(call)).collect();
            self.pause().await;
            match batch[0].kind {
                CallKind::Write if self.holds_writes => gates.extend(self.hold(&started).await),
                CallKind::Consult if self.awaits_consults => gates.push(self.consult(&started[0]).await),
                _ => started.iter().for_each(|call| self.perform(call)),
            }
        }

        self.emit("TYPING", "");
        self.pause().await;
        self.pause().await;
        self.finish(&gates);
    }

    fn start(&self, script: &'static Call) -> StartedCall {
        let id = format!("call_{}", fresh_id().simple());
        let call = StartedCall { id, script, arguments: script.arguments(self.order) };
        let summary = summarize(&call.arguments.to_string());
        self.emit("TOOL_CALL", json!({ "toolName": call.frame_name(), "toolCallId": call.id, "argsSummary": summary }));
        call
    }

    fn perform(&self, call: &StartedCall) {
        match call.script.kind {
            CallKind::Broken => return self.report(call, "failed", "message", &call.script.result),
            CallKind::Send => {
                let (text, target) = (call.argument("text"), call.argument("to"));
                self.with_session(|session| session.emit("BLOCKED", text, Some(target)));
                return self.report(call, "completed", "resultSummary", "Not delivered: this is a sandbox.");
            }
            CallKind::Write => self.demo.lock().sandboxes.writes.push(self.write(call)),
            CallKind::Read | CallKind::Consult => {}
        }
        self.report_result(call);
    }

    async fn hold(&self, calls: &[StartedCall]) -> Vec<bool> {
        let (sender, mut verdicts) = unbounded_channel();
        let (agent, episode) = self.with_session(|session| (session.agent.clone(), session.target));
        let mut held = HashMap::new();
        for call in calls {
            let (id, created) = (fresh_id(), now_ms());
            self.demo.lock().sandboxes.approvals.push(Approval {
                id,
                agent: agent.clone(),
                episode,
                tool_call_id: call.id.clone(),
                write: self.write(call),
                created,
                expires: created + APPROVAL_LIFETIME.as_millis() as i64,
                verdict: None,
                waiting_turn: Some(sender.clone()),
            });
            let message = format!("The agent asks to run “{}”.", call.script.title);
            self.emit(
                "PENDING_APPROVAL",
                json!({ "requestId": id, "toolKey": call.script.tool, "message": message, "gateType": "PRE_TOOL" }),
            );
            held.insert(id, call);
        }

        let deadline = Instant::now() + APPROVAL_LIFETIME;
        let mut gates = Vec::new();
        while gates.len() < calls.len() {
            if verdicts.is_empty() {
                self.emit("TURN_COMPLETE", "suspended");
            }
            let Ok(Some((id, verdict))) = timeout_at(deadline, verdicts.recv()).await else {
                self.expire_approvals(episode);
                continue;
            };
            self.pause().await;
            match verdict {
                Verdict::Approved => self.report_result(held[&id]),
                Verdict::Rejected => self.report(held[&id], "refused", "refusalReason", "rejected"),
                Verdict::Expired => self.report(held[&id], "refused", "refusalReason", "expired"),
            }
            gates.push(verdict == Verdict::Approved);
        }
        gates
    }

    fn expire_approvals(&self, episode: Uuid) {
        for approval in &mut self.demo.lock().sandboxes.approvals {
            if approval.episode == episode && approval.verdict.is_none() {
                approval.decide(Verdict::Expired);
            }
        }
    }

    async fn consult(&self, call: &StartedCall) -> bool {
        let (id, advisor) = (fresh_id(), call.argument("advisor"));
        let advisor_is_agent = self.demo.lock().workspace.agent(&advisor).is_ok();
        let (sender, answer) = oneshot::channel();
        let consult = Consult { advisor_is_agent, scripted_advice: call.script.result.clone(), answer: Some(sender) };
        self.with_session(|session| session.consults.insert(id, consult));
        let question = call.argument("question");
        self.emit(
            "PENDING_CONSULT",
            json!({ "operationId": id, "advisor": advisor, "question": question, "advisorIsAgent": advisor_is_agent }),
        );
        self.emit("TURN_COMPLETE", "suspended");

        let advice = answer.await.ok().flatten();
        self.pause().await;
        self.report(call, "completed", "resultSummary", advice.as_deref().unwrap_or("The advisor declined."));
        advice.is_some()
    }

    fn finish(&self, gates: &[bool]) {
        let take = self.take;
        let reply = match (gates.contains(&true), gates.contains(&false)) {
            (_, false) => &take.reply,
            (true, true) => &take.if_partly_refused,
            (false, true) => &take.if_refused,
        };
        let outcome = match (&take.failure, reply) {
            (Some(reason), _) => {
                self.emit("FAILED", reason);
                "failed"
            }
            (None, Some(reply)) => {
                self.emit("REPLY", fill(reply, self.order));
                "replied"
            }
            (None, None) => "silent",
        };
        self.with_session(|session| session.is_running = false);
        self.emit("TURN_COMPLETE", outcome);
    }

    fn write(&self, call: &StartedCall) -> Write {
        Write { tool: &call.script.tool, arguments: call.arguments.clone(), session_id: self.session }
    }

    fn report_result(&self, call: &StartedCall) {
        self.report(call, "completed", "resultSummary", &fill(&call.script.result, self.order));
    }

    fn report(&self, call: &StartedCall, outcome: &str, detail_key: &str, detail: &str) {
        let result = json!({
            "outcome": outcome,
            "toolName": call.frame_name(),
            "toolCallId": call.id,
            "displayName": call.script.title,
            detail_key: summarize(detail),
        });
        self.emit("TOOL_RESULT", result);
    }

    fn emit(&self, kind: &'static str, text: impl ToString) {
        self.with_session(|session| session.emit(kind, text.to_string(), None));
    }

    /// Reaches a closed session too: closing cancels nothing.
    fn with_session<T>(&self, action: impl FnOnce(&mut Session) -> T) -> T {
        action(self.demo.lock().sandboxes.sessions.get_mut(&self.session).expect("sessions are never removed"))
    }

    async fn pause(&self) {
        sleep(self.demo.frame_delay).await;
    }
}

impl StartedCall {
    fn frame_name(&self) -> String {
        self.script.tool.replace('.', "__")
    }

    fn argument(&self, name: &str) -> String {
        self.arguments[name].as_str().unwrap_or_default().to_owned()
    }
}
