//! A sandbox API in memory. It takes the worst reading of what is undocumented: closing cancels nothing, the
//! customer's turn is listed, and `from` names nobody.

use std::collections::VecDeque;

use api::{
    approvals::{Approval, ApprovalStatus},
    error::ApiError,
    frames::{Frame, TurnEnd},
    ids::Id,
    sandbox::{Draft, Recorded, Sandbox, TurnRequest},
};
use model::fork::{AttemptId, Command, Record, Response};
use serde_json::json;

use crate::samples::{status, wire};

pub const FRAMING: &str = "Ida Moss (@ida) at 2026-05-02 09:30 UTC:\n";
pub const WORDS: &str = "Two  spaces \nend";

/// One thing that the agent does in a turn.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    Status,
    Reply(&'static str),
    /// So many calls of one writing tool at once.
    Write(usize),
    Consult,
    Fail,
}

#[derive(Default)]
pub struct Session {
    pub id: Id,
    pub turns: Vec<TurnRequest>,
    pub closed: bool,
    rows: Vec<Recorded>,
    /// What is left of the running turn.
    run: Option<VecDeque<Act>>,
    end: Option<TurnEnd>,
    gates: Vec<Id>,
}

#[derive(Default)]
pub struct Server {
    pub script: Vec<Act>,
    /// The next turns take one of these each, before `script` applies.
    pub first_scripts: VecDeque<Vec<Act>>,
    pub lacks_draft: bool,
    pub sessions: Vec<Session>,
    pub approvals: Vec<Approval>,
    pub writes: usize,
    /// Frames with their session, not yet handed to a stream.
    pub outbox: Vec<(Id, Frame)>,
    calls: usize,
}

fn approval(id: &Id, session: &str) -> Approval {
    wire(json!({
        "id": id.as_str(), "toolKey": "crm.refund", "status": "PENDING", "sessionId": session,
        "proposedParameters": { "order": 9_007_199_254_740_993_i64 },
    }))
}

impl Server {
    /// Production always has a write of its own waiting.
    pub fn new(script: &[Act]) -> Self {
        Self { script: script.to_vec(), approvals: vec![approval(&"live".into(), "production")], ..Self::default() }
    }

    /// The forks' writes that wait in the queue, by session.
    pub fn pending(&self) -> Vec<&Id> {
        let pending = self.approvals.iter().skip(1).filter(|approval| approval.status == ApprovalStatus::Pending);
        pending.filter_map(|approval| approval.session_id.as_ref()).collect()
    }

    fn session(&mut self, id: &Id) -> &mut Session {
        self.sessions.iter_mut().find(|session| session.id == *id).unwrap()
    }

    pub fn handle(&mut self, command: &Command) -> Option<(AttemptId, Response)> {
        Some(match command {
            Command::Fork { attempt, .. } => (*attempt, Response::Forked(Ok(self.fork()))),
            Command::ReadDraft { attempt, .. } => {
                (*attempt, Response::Draft(Ok(Draft { has_draft: !self.lacks_draft, ..Draft::default() })))
            }
            Command::PostTurn { attempt, session, turn, request } => {
                (*attempt, Response::Posted { turn: *turn, result: self.start(session, request) })
            }
            Command::ReadApproval { attempt, request, .. } => {
                let found = self.approvals.iter().find(|approval| approval.id == *request).cloned();
                (*attempt, Response::Approval(request.clone(), found.ok_or(status(404))))
            }
            Command::Respond { attempt, request, approve, .. } => {
                (*attempt, Response::Answered(request.clone(), self.respond(request, *approve)))
            }
            Command::AnswerConsult { attempt, session, operation, .. } => {
                let gates = &mut self.session(session).gates;
                let result = if gates.contains(operation) { Ok(()) } else { Err(status(409)) };
                gates.retain(|gate| gate != operation);
                (*attempt, Response::Answered(operation.clone(), result))
            }
            Command::ReadRecord { attempt, session, .. } => {
                let pending = self.approvals.iter().filter(|approval| approval.status == ApprovalStatus::Pending);
                let pending = Ok(pending.cloned().collect());
                (*attempt, Response::Record(Record { messages: Ok(self.session(session).rows.clone()), pending }))
            }
            Command::CloseSandbox { session } => {
                self.session(session).closed = true;
                return None;
            }
            Command::OpenStream { .. } | Command::CloseStream { .. } => return None,
        })
    }

    fn fork(&mut self) -> Sandbox {
        let id = format!("s{}", self.sessions.len());
        self.sessions.push(Session { id: id.as_str().into(), ..Session::default() });
        let prefill = format!("{FRAMING}{WORDS}");
        wire(json!({ "sessionId": id, "participantId": "ida", "copiedMessages": 4, "prefillText": prefill }))
    }

    fn start(&mut self, session: &Id, request: &TurnRequest) -> Result<(), ApiError> {
        let script = self.first_scripts.pop_front().unwrap_or_else(|| self.script.clone()).into();
        let session = self.session(session);
        if session.run.is_some() {
            return Err(status(409));
        }
        session.record("in", format!("{FRAMING}{}", request.text));
        session.turns.push(request.clone());
        (session.run, session.end) = (Some(script), None);
        Ok(())
    }

    pub fn respond(&mut self, request: &Id, approve: bool) -> Result<(), ApiError> {
        let approval = self.approvals.iter_mut().find(|approval| approval.id == *request).unwrap();
        if approval.status != ApprovalStatus::Pending {
            return Err(status(409));
        }
        approval.status = ApprovalStatus::Responded;
        approval.decision = Some(if approve { "APPROVED" } else { "REJECTED" }.into());
        let session = approval.session_id.clone().unwrap();
        self.session(&session).gates.retain(|gate| gate != request);
        self.writes += usize::from(approve);
        self.outbox.push((session, result(request, approve)));
        Ok(())
    }

    /// The sessions whose run can take a step.
    pub fn runnable(&self) -> Vec<usize> {
        let can_step = |index: &usize| self.sessions[*index].run.is_some() && self.sessions[*index].gates.is_empty();
        (0..self.sessions.len()).filter(can_step).collect()
    }

    pub fn step(&mut self, index: usize) {
        let session = &mut self.sessions[index];
        let mut new_id = || {
            self.calls += 1;
            Id::from(format!("g{}", self.calls).as_str())
        };
        let mut frames = Vec::new();
        match session.run.as_mut().unwrap().pop_front() {
            None => {
                session.run = None;
                frames.push(Frame::TurnComplete(session.end.unwrap_or(TurnEnd::Silent)));
            }
            Some(Act::Status) => frames.push(Frame::Status("Thinking".into())),
            Some(Act::Reply(text)) => {
                session.record("out", text.into());
                session.end = Some(TurnEnd::Replied);
                frames.push(Frame::Reply(text.into()));
            }
            Some(Act::Fail) => {
                session.end = Some(TurnEnd::Failed);
                frames.push(Frame::Failed("The model timed out".into()));
            }
            Some(Act::Consult) => {
                let operation = new_id();
                session.gates.push(operation.clone());
                frames.push(Frame::PendingConsult { operation, advisor: "Billing".into(), question: "May I?".into() });
            }
            Some(Act::Write(calls)) => {
                for request in std::iter::repeat_with(new_id).take(calls) {
                    frames.push(Frame::ToolCall {
                        name: "crm__refund".into(),
                        call: Some(request.clone()),
                        summary: None,
                    });
                    if session.turns.last().unwrap().hold_writes {
                        session.gates.push(request.clone());
                        self.approvals.push(approval(&request, session.id.as_str()));
                        frames.push(Frame::PendingApproval { request, tool: "crm.refund".into() });
                    } else {
                        self.writes += 1;
                        frames.push(result(&request, true));
                    }
                }
            }
        }
        frames.extend((!session.gates.is_empty()).then_some(Frame::TurnComplete(TurnEnd::Suspended)));
        self.outbox.extend(frames.into_iter().map(|frame| (session.id.clone(), frame)));
    }
}

impl Session {
    fn record(&mut self, from: &str, text: String) {
        self.rows.push(Recorded { from: Some(from.into()), text, at: Some(self.rows.len() as i64) });
    }
}

fn result(call: &Id, ran: bool) -> Frame {
    let outcome = if ran { "completed" } else { "refused" }.into();
    Frame::ToolResult { name: None, call: Some(call.clone()), outcome, summary: None }
}
