//! The simulated sandbox server behind HTTP, with a network that a test can break.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use api::{
    approvals::{Approval, ApprovalStatus},
    clock::Clock,
    error::ApiError,
    frames::{Frame, FrameKind},
    ids::Id,
    outcome::Outcome,
    sandbox::TurnRequest,
    transport::{EVENT_STREAM, Reply},
};
use futures::{
    FutureExt, StreamExt,
    channel::{mpsc, oneshot},
    executor::LocalSpawner,
    task::LocalSpawnExt,
};
use serde_json::{Value, json};

use crate::{
    fork::server::{Act, DEPLOYED_REVISION, Server},
    rig::{
        Rig,
        clock::FakeClock,
        http::{Answered, Asked, ok, reply, status},
    },
};

const LATENCY_MS: u32 = 10;
/// An agent takes one step in this time.
pub const STEP_MS: u32 = 200;

#[derive(Clone, Debug)]
pub enum Fault {
    /// The request has no effect.
    Fails(ApiError),
    /// The request takes effect, and the client hears this.
    ServedBut(ApiError),
    /// The request arrives after so many milliseconds, whether or not its tab still waits for it.
    Late(u32),
}

struct Rule {
    path_ending: &'static str,
    fault: Fault,
    times: usize,
}

type Stream = (Id, mpsc::UnboundedSender<Result<Vec<u8>, ApiError>>);

pub struct Fruxon {
    pub server: RefCell<Server>,
    /// While it is set, no agent takes a step.
    pub is_frozen: Cell<bool>,
    /// What the read for admins answers. With 403, answers to approvals get that too.
    pub role_status: Cell<u16>,
    /// The list of pending approvals has 150 rows, and its second page names itself as the next.
    pub stalls_approvals: Cell<bool>,
    /// The base of the draft that a sandbox says it would run.
    pub sandbox_draft_base: Cell<u32>,
    pub draft_text: Cell<&'static str>,
    pub most_streams: Cell<usize>,
    /// What a sandbox's run is listed as having cost.
    pub run_cost: Cell<Option<f64>>,
    rules: RefCell<Vec<Rule>>,
    streams: RefCell<Vec<Stream>>,
    clock: Rc<FakeClock>,
    spawner: LocalSpawner,
}

impl Fruxon {
    pub fn start(rig: &Rig, script: &[Act]) -> Rc<Self> {
        let api = Rc::new(Self {
            server: RefCell::new(Server::new(script)),
            is_frozen: Cell::new(false),
            role_status: Cell::new(200),
            stalls_approvals: Cell::new(false),
            sandbox_draft_base: Cell::new(DEPLOYED_REVISION),
            draft_text: Cell::new("Mine"),
            most_streams: Cell::new(0),
            run_cost: Cell::new(None),
            rules: RefCell::default(),
            streams: RefCell::default(),
            clock: rig.clock.clone(),
            spawner: rig.spawner.clone(),
        });
        rig.spawner.spawn_local(api.clone().run_agents()).unwrap();
        api
    }

    /// The oldest rule that fits a request decides it.
    pub fn break_next(&self, times: usize, path_ending: &'static str, fault: Fault) {
        self.rules.borrow_mut().push(Rule { path_ending, fault, times });
    }

    pub fn break_all(&self, path_ending: &'static str, fault: Fault) {
        self.break_next(usize::MAX, path_ending, fault);
    }

    /// Every request fails so, and the streams are cut.
    pub fn go_down(&self, error: ApiError) {
        self.break_all("", Fault::Fails(error));
        self.drop_streams();
    }

    pub fn mend(&self) {
        self.rules.take();
    }

    pub fn drop_streams(&self) {
        self.streams.take();
    }

    pub fn open_streams(&self) -> usize {
        self.streams.borrow().iter().filter(|(_, stream)| !stream.is_closed()).count()
    }

    pub fn pending(&self) -> usize {
        self.server.borrow().pending().len()
    }

    pub fn open_sandboxes(&self) -> usize {
        self.server.borrow().sessions.iter().filter(|session| !session.closed).count()
    }

    async fn run_agents(self: Rc<Self>) {
        loop {
            self.clock.sleep(STEP_MS).await;
            if !self.is_frozen.get() {
                self.step();
            }
        }
    }

    /// Each agent that can takes one step.
    pub fn step(&self) {
        let mut server = self.server.borrow_mut();
        server.now = self.clock.now();
        for session in server.runnable() {
            server.step(session);
        }
        drop(server);
        self.broadcast();
    }

    fn broadcast(&self) {
        let mut streams = self.streams.borrow_mut();
        streams.retain(|(_, stream)| !stream.is_closed());
        for (session, frame) in self.server.borrow_mut().outbox.drain(..) {
            for (_, stream) in streams.iter().filter(|(own, _)| *own == session) {
                stream.unbounded_send(Ok(format!("data: {}\n\n", frame_json(&frame)).into())).unwrap();
            }
        }
    }

    /// A request that has left goes on whatever becomes of its tab.
    pub fn serve(self: &Rc<Self>, asked: Asked) -> impl Future<Output = Answered> + use<> {
        let (answer, answered) = oneshot::channel();
        let api = self.clone();
        let fault = self.fault_for(&asked);
        let work = async move {
            api.clock.sleep(if let Some(Fault::Late(ms)) = fault { ms } else { LATENCY_MS }).await;
            let _ = answer.send(match fault {
                Some(Fault::Fails(error)) => Err(error),
                Some(Fault::ServedBut(error)) => api.answer(&asked).and(Err(error.clone())).or(Err(error)),
                Some(Fault::Late(_)) | None => api.answer(&asked),
            });
            api.broadcast();
        };
        self.spawner.spawn_local(work).unwrap();
        answered.map(Result::unwrap)
    }

    fn fault_for(&self, asked: &Asked) -> Option<Fault> {
        let mut rules = self.rules.borrow_mut();
        let rule = rules.iter_mut().find(|rule| rule.times > 0 && asked.path.ends_with(rule.path_ending))?;
        rule.times -= 1;
        Some(rule.fault.clone())
    }

    fn answer(&self, asked: &Asked) -> Answered {
        match asked.segments().as_slice() {
            ["fruxon", "sessions:forkConversation"] => {
                ok(&serde_json::to_value(self.server.borrow_mut().fork()).unwrap())
            }
            ["fruxon", "sessions", closing] => {
                self.server.borrow_mut().session(&closing.trim_end_matches(":close").into())?.closed = true;
                status(200)
            }
            ["fruxon", "sessions", session, rest @ ..] => self.answer_for_sandbox(&(*session).into(), rest, asked),
            ["pendingApprovals"] => self.list_approvals(asked),
            ["integrations", "crm", "tools"] => ok(&json!({ "items": [
                { "id": "refund", "actionType": "IRREVERSIBLE" }, { "id": "search", "actionType": "READ_ONLY" },
            ] })),
            ["evaluationMetrics"] => ok(&json!([{ "id": "m1", "key": "tone" }])),
            ["agents", "support:judge"] => ok(&json!({ "aggregate": 0.9 })),
            ["agents", _, rest @ ..] => self.answer_for_agent(rest, asked),
            _ => panic!("{} is not simulated", asked.path),
        }
    }

    fn answer_for_agent(&self, path: &[&str], asked: &Asked) -> Answered {
        let mut server = self.server.borrow_mut();
        match path {
            [] => ok(&json!({ "id": "support", "currentRevision": DEPLOYED_REVISION })),
            ["reviewSettings"] if self.role_status.get() == 200 => ok(&json!({ "enabled": false })),
            ["reviewSettings"] => status(self.role_status.get()),
            ["drafts"] | ["revisions", "deploys"] => ok(&json!([])),
            ["budget", "all"] => {
                let spent = u8::from(matches!(server.script[..], [Act::OverBudget]));
                ok(&json!([{ "origin": "TEST", "amount": 1, "currentPeriodCost": spent, "enforceLimit": true }]))
            }
            ["revisions", _, "draft"] => match server.draft_version {
                Some(version) => ok(&json!({ "version": version, "headData": { "comment": self.draft_text.get() } })),
                None => status(204),
            },
            ["pendingApprovals", request] => match request.strip_suffix(":respond") {
                Some(_) if self.role_status.get() == 403 => status(403),
                Some(request) => server.respond(&request.into(), asked.json()["text"] == "approve").and(status(200)),
                None => ok(&approval_json(&server.approval(&(*request).into())?)),
            },
            ["executionRecords"] => {
                let runs = server.history(&asked.param("sessionId").unwrap().into()).runs?;
                let runs = runs.iter().map(
                    |run| json!({ "id": "run", "status": run.status.wire(), "rejectionReason": run.rejection_reason, "totalCost": self.run_cost.get() }),
                );
                ok(&json!({ "items": runs.collect::<Vec<_>>() }))
            }
            _ => panic!("{} is not simulated", asked.path),
        }
    }

    fn answer_for_sandbox(&self, session: &Id, path: &[&str], asked: &Asked) -> Answered {
        let mut server = self.server.borrow_mut();
        server.session(session)?;
        match path {
            ["stream"] => {
                let (frames, body) = mpsc::unbounded();
                self.streams.borrow_mut().push((session.clone(), frames));
                self.most_streams.update(|most| most.max(self.open_streams()));
                Ok(Reply { body: body.boxed_local(), ..reply(200, EVENT_STREAM, "") })
            }
            ["turns"] => server.start(session, &turn_of(&asked.json())).and(status(202)),
            ["draft"] => {
                let version = server.draft_version;
                let base = self.sandbox_draft_base.get();
                ok(&json!({ "hasDraft": version.is_some(), "baseRevision": base, "version": version }))
            }
            ["messages"] => {
                let rows = server.history(session).messages?;
                let rows = rows.iter().map(|row| json!({ "from": row.from, "text": row.text, "at": row.at }));
                ok(&json!({ "items": rows.collect::<Vec<_>>() }))
            }
            ["consults", operation] => {
                let body = asked.json();
                let advice = body["outcome"].is_null().then(|| body["text"].as_str().unwrap().to_owned());
                server.advise(session, &operation.trim_end_matches(":answer").into(), advice).and(status(200))
            }
            _ => panic!("{} is not simulated", asked.path),
        }
    }

    fn list_approvals(&self, asked: &Asked) -> Answered {
        let server = self.server.borrow();
        let pending = server.approvals.iter().filter(|approval| approval.status == ApprovalStatus::Pending);
        let pending: Vec<Value> = pending.map(approval_json).collect();
        if !self.stalls_approvals.get() {
            return ok(&json!({ "items": pending }));
        }
        let of_production = |number: usize| json!({ "id": number, "status": "PENDING", "sessionId": "production" });
        let all: Vec<Value> = (pending.len()..150).map(of_production).chain(pending).collect();
        let page = if asked.param("pageToken").is_some() { &all[100..] } else { &all[..100] };
        ok(&json!({ "items": page, "nextPageToken": "100", "totalCount": 150 }))
    }
}

fn turn_of(body: &Value) -> TurnRequest {
    TurnRequest {
        participant: body["participantId"].as_str().unwrap().into(),
        text: body["text"].as_str().unwrap().into(),
        hold_writes: body["confirmToolCalls"] == true,
        use_draft: body["revisionPolicy"] == "DRAFT",
    }
}

/// It takes the worst reading: an approval that was answered no longer tells its arguments.
fn approval_json(approval: &Approval) -> Value {
    let arguments = (approval.status == ApprovalStatus::Pending).then_some(&approval.proposed_parameters);
    json!({
        "id": approval.id, "toolKey": approval.tool_key, "proposedParameters": arguments,
        "status": approval.status.wire(), "decision": approval.decision, "sessionId": approval.session_id,
        "toolCallId": approval.tool_call_id,
    })
}

fn frame_json(frame: &Frame) -> Value {
    let (kind, text): (&str, String) = match &frame.kind {
        FrameKind::Status(text) => ("STATUS", text.clone()),
        FrameKind::Reply(text) => ("REPLY", text.clone()),
        FrameKind::Blocked { text, .. } => ("BLOCKED", text.clone()),
        FrameKind::Failed(reason) => ("FAILED", reason.clone()),
        FrameKind::ToolCall { name, call, .. } => {
            ("TOOL_CALL", json!({ "toolName": name, "toolCallId": call }).to_string())
        }
        FrameKind::ToolResult { call, outcome, .. } => {
            ("TOOL_RESULT", json!({ "toolCallId": call, "outcome": outcome }).to_string())
        }
        FrameKind::PendingApproval { request, tool } => {
            ("PENDING_APPROVAL", json!({ "requestId": request, "toolKey": tool }).to_string())
        }
        FrameKind::PendingConsult { operation, advisor, question } => (
            "PENDING_CONSULT",
            json!({ "operationId": operation, "advisor": advisor, "question": question }).to_string(),
        ),
        FrameKind::Suspended => ("TURN_COMPLETE", "suspended".into()),
        FrameKind::TurnComplete(Some(Outcome::Replied)) => ("TURN_COMPLETE", "replied".into()),
        FrameKind::TurnComplete(Some(Outcome::Silent)) => ("TURN_COMPLETE", "silent".into()),
        FrameKind::TurnComplete(Some(Outcome::Failed)) => ("TURN_COMPLETE", "failed".into()),
        other => panic!("the server sends no {other:?}"),
    };
    json!({ "kind": kind, "text": text, "at": frame.at })
}
