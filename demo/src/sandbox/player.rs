//! Plays one take into a session, frame by frame, stopping at its gates.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};
use uuid::Uuid;

use super::{Session, Write, fresh_id};
use crate::{
    clock::now_ms,
    script::{Call, CallKind, Take, fill, summarize},
    state::Demo,
    workspace::{Replay, Run, Status},
};

pub struct Turn {
    pub demo: Demo,
    pub session: Uuid,
    pub agent: String,
    pub run: Uuid,
    pub take: &'static Take,
    pub order: u32,
    pub holds_writes: bool,
    pub awaits_consults: bool,
}

pub(super) struct StartedCall {
    pub id: String,
    pub script: &'static Call,
    arguments: Value,
}

impl Turn {
    pub async fn play(self) {
        self.emit("TYPING", "");
        self.pause().await;
        self.emit("STATUS", "Reading the conversation");
        if let Some(reply) = &self.take.first_reply {
            self.emit("REPLY", fill(reply, self.order));
        }

        // For each gate, whether it let the call through.
        let mut gates = Vec::new();
        let calls: Vec<_> = self.take.calls().collect();
        // Writes that follow each other are one parallel batch, so they are all held at once.
        for batch in calls.chunk_by(|left, right| left.kind == CallKind::Write && right.kind == CallKind::Write) {
            self.pause().await;
            let started: Vec<_> = batch.iter().map(|call| self.start(call)).collect();
            self.work_on(batch[0]).await;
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

    /// The turn of a run that was rejected, and never starts.
    pub fn refuse(self, reason: &str) {
        self.emit("FAILED", reason);
        self.end("failed");
    }

    async fn work_on(&self, call: &Call) {
        let Some(seconds) = call.seconds else { return self.pause().await };
        let (finish, finished) = oneshot::channel();
        self.demo.lock().sandboxes.slow_tools.push(finish);
        // It ends when its time is up, or sooner by a control.
        let _ = timeout(Duration::from_secs(seconds), finished).await;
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
                let text = call.argument("text");
                let target = call.argument("to");
                self.with_session(|session| session.emit("BLOCKED", text, Some(target)));
                return self.report(call, "completed", "resultSummary", "Not delivered: this is a sandbox.");
            }
            CallKind::Write => self.demo.lock().sandboxes.writes.push(self.write(call)),
            CallKind::Read | CallKind::Consult => {}
        }
        self.report_result(call);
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
                let reply = fill(reply, self.order);
                self.emit("REPLY", &reply);
                self.with_replay(|replay| replay.reply = Some(reply));
                "replied"
            }
            (None, None) => "silent",
        };
        self.with_run(|run| {
            run.failure = take.failure.as_deref();
            run.status = if run.failure.is_some() { Status::Failed } else { Status::Completed };
            run.duration = now_ms() - run.start;
        });
        self.end(outcome);
    }

    fn end(&self, outcome: &str) {
        self.with_session(|session| session.is_running = false);
        self.emit("TURN_COMPLETE", outcome);
    }

    pub(super) fn write(&self, call: &StartedCall) -> Write {
        Write { tool: &call.script.tool, arguments: call.arguments.clone(), session_id: self.session }
    }

    pub(super) fn report_result(&self, call: &StartedCall) {
        self.report(call, "completed", "resultSummary", &fill(&call.script.result, self.order));
    }

    pub(super) fn report(&self, call: &StartedCall, outcome: &str, detail_key: &str, detail: &str) {
        if outcome != "refused" {
            self.with_replay(|replay| replay.calls.push(call.script));
        }
        let result = json!({
            "outcome": outcome,
            "toolName": call.frame_name(),
            "toolCallId": call.id,
            "displayName": call.script.title,
            detail_key: summarize(detail),
        });
        self.emit("TOOL_RESULT", result);
    }

    pub(super) fn emit(&self, kind: &'static str, text: impl ToString) {
        self.with_session(|session| session.emit(kind, text.to_string(), None));
    }

    /// Reaches a closed session too: closing cancels nothing.
    pub(super) fn with_session<T>(&self, action: impl FnOnce(&mut Session) -> T) -> T {
        action(self.demo.lock().sandboxes.sessions.get_mut(&self.session).expect("sessions are never removed"))
    }

    pub(super) fn with_run(&self, change: impl FnOnce(&mut Run)) {
        let mut world = self.demo.lock();
        let run = world.workspace.agent_mut(&self.agent).ok().and_then(|agent| agent.run_mut(self.run));
        change(run.expect("runs are never removed"));
    }

    pub(super) fn with_replay(&self, change: impl FnOnce(&mut Replay)) {
        self.with_run(|run| change(run.replay.get_or_insert_default()));
    }

    pub(super) async fn pause(&self) {
        sleep(self.demo.frame_delay).await;
    }
}

impl StartedCall {
    fn frame_name(&self) -> String {
        self.script.tool.replace('.', "__")
    }

    pub(super) fn argument(&self, name: &str) -> String {
        self.arguments[name].as_str().unwrap_or_default().to_owned()
    }
}
