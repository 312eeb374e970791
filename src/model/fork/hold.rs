//! A gate at which a run waits for the operator: a held write, or a consult.

use api::{
    approvals::{Approval, ApprovalStatus},
    error::ApiError,
    ids::Id,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use crate::format::json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub id: Id,
    pub subject: Subject,
    pub gate: Gate,
    /// What has been typed in answer to a consult.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub advice: String,
    /// Why the last answer failed.
    pub error: Option<ApiError>,
    /// Whether the server's own account of a write is at hand. Approve waits for it.
    pub reading: Reading,
    /// An approval left, and the server has not said that it was turned down.
    pub(super) approval_left: bool,
    /// A POST is never repeated on its own, so Stop and Discard reject each write once.
    pub(super) rejected_unasked: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Write { tool: String, arguments: Option<String>, expires_at: Option<Millis> },
    Consult { advisor: String, question: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Approve,
    /// Rejects a write, or declines a consult.
    Reject,
    Advise(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gate {
    Open,
    /// Waits for the stream, so that what follows the answer is seen.
    Queued(Answer),
    Sending(Answer),
    Answered(Answer),
    /// Settled with no answer that is known here; the text says how.
    Lapsed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reading {
    Wanted,
    UnderWay,
    Failed(ApiError),
    Done,
}

impl Hold {
    pub(super) fn new(id: Id, subject: Subject) -> Self {
        let reading = if matches!(subject, Subject::Write { .. }) { Reading::Wanted } else { Reading::Done };
        Self {
            id,
            subject,
            gate: Gate::Open,
            advice: String::new(),
            error: None,
            reading,
            approval_left: false,
            rejected_unasked: false,
        }
    }

    pub(super) fn write(id: Id, tool: String) -> Self {
        Self::new(id, Subject::Write { tool, arguments: None, expires_at: None })
    }

    /// `None` for a consult.
    pub fn tool(&self) -> Option<&str> {
        if let Subject::Write { tool, .. } = &self.subject { Some(tool) } else { None }
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.gate, Gate::Answered(_) | Gate::Lapsed(_))
    }

    pub(super) fn is_being_answered(&self) -> bool {
        matches!(self.gate, Gate::Queued(_) | Gate::Sending(_))
    }

    pub fn accepts(&self, answer: &Answer) -> bool {
        self.gate == Gate::Open
            && match answer {
                Answer::Approve => self.tool().is_some() && self.reading == Reading::Done,
                Answer::Reject => true,
                Answer::Advise(text) => self.tool().is_none() && !text.trim().is_empty(),
            }
    }

    pub(super) fn may_have_run(&self) -> bool {
        self.approval_left || matches!(self.gate, Gate::Queued(Answer::Approve) | Gate::Answered(Answer::Approve))
    }

    /// Asks the server again about a write that may no longer be pending.
    pub(super) fn doubt(&mut self) {
        if self.tool().is_some() && self.gate == Gate::Open && self.reading != Reading::UnderWay {
            self.reading = Reading::Wanted;
        }
    }

    pub(super) fn learn(&mut self, approval: &Approval) {
        if let Subject::Write { tool, arguments, expires_at } = &mut self.subject {
            *tool = approval.tool_key.clone().unwrap_or(std::mem::take(tool));
            *arguments = json(&approval.proposed_parameters);
            *expires_at = approval.expires_at.filter(|at| *at > 0);
        }
        self.reading = Reading::Done;
        let decision = approval.decision.as_deref().unwrap_or_default().to_ascii_lowercase();
        let settled = match approval.status {
            _ if self.is_settled() => return,
            ApprovalStatus::Pending | ApprovalStatus::Unknown => return,
            ApprovalStatus::Responded if decision.starts_with("approve") => Gate::Answered(Answer::Approve),
            ApprovalStatus::Responded if decision.starts_with("reject") => Gate::Answered(Answer::Reject),
            other => Gate::Lapsed(other.label().into()),
        };
        self.approval_left = approval.status == ApprovalStatus::Responded && settled != Gate::Answered(Answer::Reject);
        (self.gate, self.error) = (settled, None);
    }

    pub fn state_label(&self) -> &str {
        match (&self.gate, self.tool()) {
            (Gate::Open, Some(_)) => "Held",
            (Gate::Open, None) => "Waiting for you",
            (Gate::Queued(_) | Gate::Sending(_), _) => "Sending your answer",
            (Gate::Answered(Answer::Approve), _) => "Approved",
            (Gate::Answered(Answer::Reject), Some(_)) => "Rejected",
            (Gate::Answered(Answer::Reject), None) => "Declined",
            (Gate::Answered(Answer::Advise(_)), _) => "Answered",
            (Gate::Lapsed(how), _) => how,
        }
    }
}
