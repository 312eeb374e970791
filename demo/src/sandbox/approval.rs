use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::UnboundedSender;
use uuid::Uuid;

use super::{Write, fresh_id};
use crate::{
    clock::DAY,
    script::CallKind,
    workspace::{Agent, Status},
};

pub struct Approval {
    pub id: Uuid,
    pub agent: String,
    pub episode: Uuid,
    pub tool_call_id: String,
    pub write: Write,
    pub created: i64,
    pub expires: i64,
    pub verdict: Option<Verdict>,
    /// Tells the fork's turn which approval was decided. Production's approvals have none.
    pub waiting_turn: Option<UnboundedSender<(Uuid, Verdict)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Approved,
    Rejected,
    Expired,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ApprovalStatus {
    Pending,
    Responded,
    Cancelled,
    Expired,
}

impl Approval {
    /// The approvals that the agent's waiting runs wait for.
    pub fn of_production(agent: &Agent) -> impl Iterator<Item = Self> {
        agent.runs.iter().filter(|run| run.status == Status::WaitingForAsync).filter_map(|run| {
            let call = run.entry.agent.calls().find(|call| call.kind == CallKind::Write)?;
            let episode = run.episode?;
            Some(Self {
                id: fresh_id(),
                agent: agent.id.clone(),
                episode,
                tool_call_id: format!("call_{}", run.id.simple()),
                write: Write { tool: &call.tool, arguments: call.arguments(run.order), session_id: episode },
                created: run.start,
                expires: run.start + 7 * DAY,
                verdict: None,
                waiting_turn: None,
            })
        })
    }

    pub fn status(&self) -> ApprovalStatus {
        match self.verdict {
            None => ApprovalStatus::Pending,
            Some(Verdict::Expired) => ApprovalStatus::Expired,
            Some(Verdict::Approved | Verdict::Rejected) => ApprovalStatus::Responded,
        }
    }

    pub fn is_pending_in_fork(&self) -> bool {
        self.verdict.is_none() && self.waiting_turn.is_some()
    }

    pub fn decide(&mut self, verdict: Verdict) {
        self.verdict = Some(verdict);
        if let Some(turn) = &self.waiting_turn {
            // The turn listens until all its approvals are decided, so this cannot be lost.
            let _ = turn.send((self.id, verdict));
        }
    }
}
