//! A sandbox API in memory. It takes the worst reading of what is undocumented: closing and expiry cancel nothing, and
//! `from` names nobody. Whether runs and the customer's turns are listed is up to the test.

use std::collections::VecDeque;

use api::{
    approvals::{Approval, ApprovalStatus},
    digest::Digest,
    error::ApiError,
    frames::{Frame, FrameKind},
    ids::Id,
    outcome::Outcome,
    runs::Run,
    sandbox::{Recorded, Sandbox, TurnRequest},
    wire::Millis,
};
use model::authoring::meant::PlayableDraft;
use model::fork::{Command, Event, History, Record, Response, Side, Version};
use serde_json::json;

use crate::samples::{status, wire};

pub const FRAMING: &str = "Ida Moss (@ida) at 2026-05-02 09:30 UTC:\n";
pub const WORDS: &str = "Two  spaces \nend";
pub const DEPLOYED_REVISION: u32 = 6;

/// One thing that the agent does in a turn. It takes as long as the test waits before the next step.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    Status,
    Reply(&'static str),
    Blocked(&'static str),
    /// A tool that only reads starts, and gives its result at the next step.
    SlowTool,
    /// So many calls of one writing tool at once.
    Write(usize),
    /// A write on a connection that simulates its calls, so that nothing is held.
    SimulatedWrite,
    Consult,
    Fail,
    OverBudget,
}

/// One turn as the server has it.
pub struct ServerRun {
    pub request: TurnRequest,
    /// `None` while it is going.
    pub ended: Option<Outcome>,
    is_rejected: bool,
    outcome: Outcome,
    acts: VecDeque<Act>,
    slow_call: Option<Id>,
}

#[derive(Default)]
pub struct Session {
    pub id: Id,
    pub runs: Vec<ServerRun>,
    pub closed: bool,
    pub expired: bool,
    rows: Vec<Recorded>,
    pub gates: Vec<Id>,
}

#[derive(Default)]
pub struct Server {
    pub script: Vec<Act>,
    /// The next turns take one of these each, before `script` applies.
    pub first_scripts: VecDeque<Vec<Act>>,
    /// What a turn on the draft plays, where that differs.
    pub draft_script: Option<Vec<Act>>,
    pub draft_version: Option<u64>,
    pub draft_digest: Option<Digest>,
    pub hides_runs: bool,
    pub hides_turns: bool,
    pub now: Millis,
    pub sessions: Vec<Session>,
    pub approvals: Vec<Approval>,
    /// The consults that were answered, with the text of those that were not declined.
    pub advice: Vec<(Id, Option<String>)>,
    pub writes: usize,
    /// Frames with their session, not yet handed to a stream.
    pub outbox: Vec<(Id, Frame)>,
    calls: usize,
}

fn approval(id: &Id, session: &str) -> Approval {
    wire(json!({
        "id": id.as_str(), "toolKey": "crm.refund", "status": "PENDING", "sessionId": session,
        "toolCallId": id.as_str(), "proposedParameters": { "order": 9_007_199_254_740_993_i64 },
    }))
}

impl Server {
    /// Production always has a write of its own waiting.
    pub fn new(script: &[Act]) -> Self {
        let approvals = vec![approval(&"live".into(), "production")];
        Self { script: script.to_vec(), approvals, draft_version: Some(1), ..Self::default() }
    }

    /// The forks' writes that wait in the queue.
    pub fn pending(&self) -> Vec<&Approval> {
        self.approvals.iter().skip(1).filter(|approval| approval.status == ApprovalStatus::Pending).collect()
    }

    pub fn approval(&self, id: &Id) -> Result<Approval, ApiError> {
        self.approvals.iter().find(|approval| approval.id == *id).cloned().ok_or(status(404))
    }

    pub fn session(&mut self, id: &Id) -> Result<&mut Session, ApiError> {
        self.sessions.iter_mut().find(|session| session.id == *id && !session.expired).ok_or(status(404))
    }

    pub fn handle(&mut self, command: &Command) -> Event {
        let (attempt, response) = match command {
            Command::ReadDraft { fork, session, .. } => return Event::Draft(*fork, self.draft(session)),
            Command::Fork { attempt, .. } => (attempt, Response::Forked(Ok(self.fork()))),
            Command::ReadVersion { attempt, side: Side::Deployed, .. } => {
                (attempt, Response::Version(Some(Version::Deployed { revision: Some(DEPLOYED_REVISION) })))
            }
            Command::ReadVersion { attempt, session, .. } => {
                (attempt, Response::Version(self.draft(session).ok().map(Version::Draft)))
            }
            Command::PostTurn { attempt, session, turn, request } => {
                (attempt, Response::Posted { turn: *turn, result: self.start(session, request) })
            }
            Command::ReadApproval { attempt, request, .. } => {
                (attempt, Response::Approval(request.clone(), self.approval(request)))
            }
            Command::CheckOtherWrites { attempt, gate, others, .. } => {
                let others = others.iter().map(|(other, request)| (*other, self.approval(request))).collect();
                (attempt, Response::OtherWrites { gate: gate.clone(), others })
            }
            Command::Respond { attempt, request, approve, .. } => {
                (attempt, Response::Answered(request.clone(), self.respond(request, *approve)))
            }
            Command::AnswerConsult { attempt, session, operation, answer } => {
                (attempt, Response::Answered(operation.clone(), self.advise(session, operation, answer.clone())))
            }
            Command::ReadRecord { attempt, sandbox, with_history, .. } => {
                let pending = self.approvals.iter().filter(|approval| approval.status == ApprovalStatus::Pending);
                let pending = Ok(pending.cloned().collect());
                let history = with_history.then(|| self.history(&sandbox.session_id));
                (attempt, Response::Record(Record { pending, history }))
            }
            Command::CloseSandbox { attempt, session } => {
                (attempt, Response::Closed(self.session(session).map(|session| session.closed = true)))
            }
            Command::OpenStream { .. } | Command::CloseStream { .. } | Command::Deliver { .. } => unreachable!(),
        };
        Event::Response(*attempt, response)
    }

    pub fn fork(&mut self) -> Sandbox {
        let id = format!("s{}", self.sessions.len());
        self.sessions.push(Session { id: id.as_str().into(), ..Session::default() });
        let prefill = format!("{FRAMING}{WORDS}");
        wire(json!({ "sessionId": id, "participantId": "ida", "copiedMessages": 4, "prefillText": prefill }))
    }

    fn draft(&mut self, session: &Id) -> Result<PlayableDraft, ApiError> {
        self.session(session)?;
        let (version, has_draft) = (self.draft_version, self.draft_version.is_some());
        Ok(PlayableDraft {
            has_draft,
            version,
            base_revision: has_draft.then_some(DEPLOYED_REVISION),
            digest: self.draft_digest,
            ..PlayableDraft::default()
        })
    }

    pub fn history(&mut self, id: &Id) -> History {
        let session = self.sessions.iter().find(|session| session.id == *id).unwrap();
        let record = |run: &ServerRun| -> Run {
            let status = match run.ended {
                Some(_) if run.is_rejected => "REJECTED",
                Some(Outcome::Failed) => "FAILED",
                Some(_) => "COMPLETED",
                None if session.gates.is_empty() => "IN_PROGRESS",
                None => "WAITING_FOR_ASYNC",
            };
            wire(json!({ "id": "run", "status": status, "rejectionReason": run.is_rejected.then_some("No budget") }))
        };
        let runs = session.runs.iter().rev().filter(|_| !self.hides_runs).map(record).collect();
        History { runs: Ok(runs), messages: self.session(id).map(|session| session.rows.clone()) }
    }

    pub fn start(&mut self, session: &Id, request: &TurnRequest) -> Result<(), ApiError> {
        let hides_turns = self.hides_turns;
        let of_its_side = self.draft_script.as_ref().filter(|_| request.use_draft).unwrap_or(&self.script);
        let script = self.first_scripts.front().unwrap_or(of_its_side).clone();
        let session = self.session(session)?;
        if session.is_running() {
            return Err(status(409));
        }
        if !hides_turns {
            session.record("in", format!("{FRAMING}{}", request.text));
        }
        let (request, acts, outcome) = (request.clone(), script.into(), Outcome::Silent);
        session.runs.push(ServerRun { request, acts, outcome, ended: None, is_rejected: false, slow_call: None });
        self.first_scripts.pop_front();
        Ok(())
    }

    /// The machine's answer, or a colleague's in the console.
    pub fn respond(&mut self, request: &Id, approve: bool) -> Result<(), ApiError> {
        let approval = self.approvals.iter_mut().find(|approval| approval.id == *request).unwrap();
        if approval.status != ApprovalStatus::Pending {
            return Err(status(409));
        }
        approval.status = ApprovalStatus::Responded;
        approval.decision = Some(if approve { "APPROVED" } else { "REJECTED" }.into());
        let session = approval.session_id.clone().unwrap();
        self.sessions.iter_mut().for_each(|session| session.gates.retain(|gate| gate != request));
        self.writes += usize::from(approve);
        self.outbox.push((session, Frame { kind: result(request, approve), at: Some(self.now) }));
        Ok(())
    }

    pub fn advise(&mut self, session: &Id, operation: &Id, answer: Option<String>) -> Result<(), ApiError> {
        let gates = &mut self.session(session)?.gates;
        gates.remove(gates.iter().position(|gate| gate == operation).ok_or(status(409))?);
        self.advice.push((operation.clone(), answer));
        Ok(())
    }

    /// The sessions whose run can take a step.
    pub fn runnable(&self) -> Vec<usize> {
        let can_step = |session: &Session| session.is_running() && session.gates.is_empty() && !session.expired;
        (0..self.sessions.len()).filter(|index| can_step(&self.sessions[*index])).collect()
    }

    pub fn step(&mut self, index: usize) {
        let session = &mut self.sessions[index];
        let mut new_id = || {
            self.calls += 1;
            Id::from(format!("g{}", self.calls).as_str())
        };
        let run = session.runs.last_mut().unwrap();
        let mut frames: Vec<FrameKind> = run.slow_call.take().iter().map(|call| result(call, true)).collect();
        match run.acts.pop_front() {
            None => {
                run.ended = Some(run.outcome.clone());
                frames.push(FrameKind::TurnComplete(run.ended.clone()));
            }
            Some(Act::Status) => frames.push(FrameKind::Status("Thinking".into())),
            Some(Act::Reply(text)) => {
                run.outcome = Outcome::Replied;
                session.record("out", text.into());
                frames.push(FrameKind::Reply(text.into()));
            }
            Some(Act::Blocked(text)) => {
                session.record("out", text.into());
                frames.push(FrameKind::Blocked { text: text.into(), target: None });
            }
            Some(Act::SlowTool) => {
                run.slow_call = Some("slow".into());
                frames.push(FrameKind::ToolCall {
                    name: "crm__search".into(),
                    call: run.slow_call.clone(),
                    summary: None,
                });
            }
            Some(Act::SimulatedWrite) => {
                let call = new_id();
                frames.push(FrameKind::ToolCall {
                    name: "crm__refund".into(),
                    call: Some(call.clone()),
                    summary: None,
                });
                frames.push(result(&call, true));
            }
            Some(act @ (Act::Fail | Act::OverBudget)) => {
                (run.outcome, run.is_rejected) = (Outcome::Failed, matches!(act, Act::OverBudget));
                frames.push(FrameKind::Failed("The model timed out".into()));
            }
            Some(Act::Consult) => {
                let operation = new_id();
                session.gates.push(operation.clone());
                frames.push(FrameKind::PendingConsult {
                    operation,
                    advisor: "Billing".into(),
                    question: "May I?".into(),
                });
            }
            Some(Act::Write(calls)) => {
                for request in std::iter::repeat_with(new_id).take(calls) {
                    let call = Some(request.clone());
                    frames.push(FrameKind::ToolCall { name: "crm__refund".into(), call, summary: None });
                    if run.request.hold_writes {
                        session.gates.push(request.clone());
                        self.approvals.push(approval(&request, session.id.as_str()));
                        frames.push(FrameKind::PendingApproval { request, tool: "crm.refund".into() });
                    } else {
                        self.writes += 1;
                        frames.push(result(&request, true));
                    }
                }
            }
        }
        frames.extend((!session.gates.is_empty()).then_some(FrameKind::Suspended));
        let stamped = frames.into_iter().map(|frame| Frame { kind: frame, at: Some(self.now) });
        self.outbox.extend(stamped.map(|frame| (session.id.clone(), frame)));
    }
}

impl Session {
    pub fn is_running(&self) -> bool {
        self.runs.last().is_some_and(|run| run.ended.is_none())
    }

    pub fn turns(&self) -> Vec<&TurnRequest> {
        self.runs.iter().map(|run| &run.request).collect()
    }

    fn record(&mut self, from: &str, text: String) {
        self.rows.push(Recorded { from: Some(from.into()), text, at: Some(self.rows.len() as i64) });
    }
}

fn result(call: &Id, ran: bool) -> FrameKind {
    let outcome = if ran { "completed" } else { "refused" }.into();
    FrameKind::ToolResult { name: None, call: Some(call.clone()), outcome, summary: None }
}
