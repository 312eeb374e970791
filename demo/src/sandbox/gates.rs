//! Where a turn waits for a person: held writes and consults.

use std::{collections::HashMap, time::Duration};

use serde_json::json;
use tokio::{
    sync::{mpsc::unbounded_channel, oneshot},
    time::{Instant, timeout_at},
};
use uuid::Uuid;

use super::{Approval, Turn, Verdict, fresh_id, player::StartedCall, session::Consult};
use crate::{clock::now_ms, workspace::Status};

const APPROVAL_LIFETIME: Duration = Duration::from_secs(30 * 60);

impl Turn {
    /// For each call, whether it was approved.
    pub(super) async fn hold(&self, calls: &[StartedCall]) -> Vec<bool> {
        let (sender, mut verdicts) = unbounded_channel();
        let target = self.with_session(|session| session.target);
        let episode = if self.demo.quirks.misfile_approvals { fresh_id() } else { target };
        let mut held = HashMap::new();
        for call in calls {
            let id = fresh_id();
            let created = now_ms();
            self.demo.lock().sandboxes.approvals.push(Approval {
                id,
                agent: self.agent.clone(),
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
                self.suspend("APPROVAL");
            }
            let Ok(Some((id, verdict))) = timeout_at(deadline, verdicts.recv()).await else {
                self.expire_approvals(episode);
                continue;
            };
            self.resume().await;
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

    /// Whether the advisor answered.
    pub(super) async fn consult(&self, call: &StartedCall) -> bool {
        let id = fresh_id();
        let advisor = call.argument("advisor");
        let advisor_is_agent = self.demo.lock().workspace.agent(&advisor).is_ok();
        let (sender, answer) = oneshot::channel();
        let consult = Consult { advisor_is_agent, scripted_advice: call.script.result.clone(), answer: Some(sender) };
        self.with_session(|session| session.consults.insert(id, consult));
        let question = call.argument("question");
        self.emit(
            "PENDING_CONSULT",
            json!({ "operationId": id, "advisor": advisor, "question": question, "advisorIsAgent": advisor_is_agent }),
        );
        self.suspend("CONSULT");

        let advice = answer.await.ok().flatten();
        self.resume().await;
        self.report(call, "completed", "resultSummary", advice.as_deref().unwrap_or("The advisor declined."));
        advice.is_some()
    }

    fn suspend(&self, gate: &'static str) {
        self.with_run(|run| run.status = Status::WaitingForAsync);
        self.with_replay(|replay| replay.waiting_for = Some(gate));
        self.emit("TURN_COMPLETE", "suspended");
    }

    async fn resume(&self) {
        self.with_run(|run| run.status = Status::InProgress);
        self.pause().await;
    }
}
