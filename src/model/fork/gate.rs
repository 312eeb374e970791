//! A place at which a run waits for an answer: a held write, or a consult.

use api::{
    approvals::{Approval, ApprovalStatus},
    error::ApiError,
    ids::Id,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{Answer, GateState, Lapse, ReadState, Setback, lifecycle::GateEvent};
use crate::format::json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gate {
    pub id: Id,
    pub subject: Subject,
    pub(super) state: GateState,
    /// How many approvals left from here that the server is not known to have turned down.
    pub(super) approvals_sent: u32,
    /// Each Stop or Discard rejects a write once.
    pub(super) was_auto_rejected: bool,
    /// Its last answer was a rejection that failed for a passing reason, and is to be sent again.
    #[serde(skip)]
    pub(super) is_owed_a_rejection: bool,
    /// The operator has seen how it was settled, so no notice needs to tell of it after a Discard.
    pub(super) is_acknowledged: bool,
    /// The agent asked for this write after an earlier one of its turn was answered, and not together with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) follows_a_write: bool,
    /// The read of a write's own record.
    #[serde(skip)]
    pub reading: ReadState,
    /// That record has been read on this page. Approve waits for the first read, and not for a later one.
    #[serde(skip)]
    pub(super) was_read: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Write {
        tool: String,
        arguments: Option<String>,
        expires_at: Option<Millis>,
        call: Option<Id>,
    },
    Consult {
        advisor: String,
        question: String,
        /// What has been typed in answer so far.
        typed: String,
    },
}

impl Gate {
    fn new(id: Id, subject: Subject, reading: ReadState) -> Self {
        let state = GateState::Open(None);
        Self {
            id,
            subject,
            state,
            approvals_sent: 0,
            was_auto_rejected: false,
            is_owed_a_rejection: false,
            is_acknowledged: false,
            follows_a_write: false,
            reading,
            was_read: false,
        }
    }

    pub(super) fn write(id: Id, tool: String) -> Self {
        Self::new(id, Subject::Write { tool, arguments: None, expires_at: None, call: None }, ReadState::Wanted)
    }

    pub(super) fn consult(id: Id, advisor: String, question: String) -> Self {
        Self::new(id, Subject::Consult { advisor, question, typed: String::new() }, ReadState::Done)
    }

    pub fn state(&self) -> &GateState {
        &self.state
    }

    /// `None` for a consult.
    pub fn tool(&self) -> Option<&str> {
        match &self.subject {
            Subject::Write { tool, .. } => Some(tool),
            Subject::Consult { .. } => None,
        }
    }

    /// A write's arguments as JSON, once its record is read.
    pub fn arguments(&self) -> Option<&str> {
        match &self.subject {
            Subject::Write { arguments, .. } => arguments.as_deref(),
            Subject::Consult { .. } => None,
        }
    }

    pub fn is_write(&self) -> bool {
        self.tool().is_some()
    }

    pub fn is_settled(&self) -> bool {
        self.state.is_settled()
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, GateState::Open(_))
    }

    pub(super) fn is_being_answered(&self) -> bool {
        matches!(self.state, GateState::Queued { .. } | GateState::Checking { .. } | GateState::Sending(_))
    }

    /// Whether an answer may have reached the server and let the run go on.
    pub(super) fn may_have_been_passed(&self) -> bool {
        matches!(self.state, GateState::Sending(_) | GateState::Unknown { .. })
    }

    /// The server takes only a gate's first answer, so one of unknown outcome can safely be followed by another.
    pub fn accepts(&self, answer: &Answer) -> bool {
        let is_answerable = matches!(self.state, GateState::Open(_) | GateState::Unknown { .. });
        match answer {
            Answer::Approve => self.is_open() && self.was_read && !matches!(self.reading, ReadState::Failed(_)),
            Answer::Reject => is_answerable,
            Answer::Advise(text) => is_answerable && !self.is_write() && !text.trim().is_empty(),
        }
    }

    pub fn was_approved(&self) -> bool {
        self.state == GateState::Answered(Answer::Approve)
    }

    /// Somebody approved it in the console or in another tab.
    pub fn was_approved_elsewhere(&self) -> bool {
        self.was_approved() && self.approvals_sent == 0
    }

    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        match (&self.subject, &other.subject) {
            (
                Subject::Write { tool, arguments, .. },
                Subject::Write { tool: its_tool, arguments: its_arguments, .. },
            ) => tool == its_tool && arguments == its_arguments,
            (
                Subject::Consult { advisor, question, .. },
                Subject::Consult { advisor: its_advisor, question: its_question, .. },
            ) => advisor == its_advisor && question == its_question,
            _ => false,
        }
    }

    /// Why its last answer failed.
    pub fn error(&self) -> Option<&ApiError> {
        match &self.state {
            GateState::Open(Some(Setback::NotTaken(error) | Setback::StillHeld(Some(error))))
            | GateState::Unknown { error, .. } => Some(error),
            _ => None,
        }
    }

    pub fn expires_at(&self) -> Option<Millis> {
        match self.subject {
            Subject::Write { expires_at, .. } => expires_at,
            Subject::Consult { .. } => None,
        }
    }

    /// An approval that is still on its way counts.
    pub(super) fn may_have_run(&self) -> bool {
        match &self.state {
            _ if !self.is_write() => false,
            GateState::Answered(answer) => *answer == Answer::Approve,
            GateState::Lapsed(lapse) => *lapse == Lapse::Gone,
            GateState::Queued { answer: Answer::Approve, .. } | GateState::Checking { .. } => true,
            GateState::Unknown { error, .. } if says_not_pending(error) => true,
            _ => self.approvals_sent > 0,
        }
    }

    /// Asks the server again about a write that may no longer be pending.
    pub(super) fn read_again(&mut self) {
        if self.is_write() && !self.is_settled() {
            self.reading.want();
        }
    }

    /// Takes in the write's own record. A pending status is left to the caller, since it may be out of date.
    pub(super) fn learn(&mut self, approval: &Approval) {
        if let Subject::Write { tool, arguments, expires_at, call } = &mut self.subject {
            if let Some(key) = &approval.tool_key {
                tool.clone_from(key);
            }
            // The record of an answered write may no longer have them.
            *arguments = json(&approval.proposed_parameters).or(arguments.take());
            *expires_at = approval.expires_at.filter(|at| *at > 0);
            call.clone_from(&approval.tool_call_id);
            self.was_read = true;
        }
        let decision = approval.decision.as_deref().unwrap_or_default().to_ascii_lowercase();
        self.state.advance(match approval.status {
            ApprovalStatus::Pending | ApprovalStatus::Unknown => return,
            ApprovalStatus::Responded if decision.starts_with("approve") => GateEvent::FoundAnswered(Answer::Approve),
            ApprovalStatus::Responded if decision.starts_with("reject") => GateEvent::FoundAnswered(Answer::Reject),
            ApprovalStatus::Responded => GateEvent::FoundLapsed(Lapse::Gone),
            ApprovalStatus::Expired => GateEvent::FoundLapsed(Lapse::Expired),
            ApprovalStatus::Cancelled => GateEvent::FoundLapsed(Lapse::Cancelled),
        });
    }

    pub fn state_label(&self) -> &'static str {
        match (&self.state, self.is_write()) {
            (GateState::Open(_), true) => "Held",
            (GateState::Open(_), false) => "Waiting for you",
            (GateState::Queued { .. } | GateState::Checking { .. } | GateState::Sending(_), _) => "Sending your answer",
            (GateState::Unknown { .. }, _) => "Outcome unknown",
            (GateState::Answered(Answer::Approve), _) => "Approved",
            (GateState::Answered(Answer::Reject), true) => "Rejected",
            (GateState::Answered(Answer::Reject), false) => "Declined",
            (GateState::Answered(Answer::Advise(_)), _) => "Answered",
            (GateState::Lapsed(Lapse::Expired), _) => "Expired",
            (GateState::Lapsed(Lapse::Cancelled), _) => "Cancelled",
            (GateState::Lapsed(Lapse::Gone), true) => "No longer pending",
            (GateState::Lapsed(Lapse::Gone), false) => "No longer open",
        }
    }
}

/// Whether an answer's error says that the gate had been settled before.
pub(super) fn says_not_pending(error: &ApiError) -> bool {
    matches!(error.status(), Some(404 | 409 | 410))
}
