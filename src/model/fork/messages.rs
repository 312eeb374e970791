//! What goes into the machine, and what comes out.

use api::{
    approvals::Approval,
    error::ApiError,
    frames::Frame,
    ids::{Id, MessageId},
    sandbox::{Draft, Recorded, Sandbox, TurnRequest},
};

use super::{Anchor, Answer, AttemptId, Mark, Sides};
use crate::transcript::exchange::Exchange;

#[derive(Clone, Debug)]
pub enum Event {
    Click(Click),
    Response(AttemptId, Response),
    /// Time has passed.
    Tick,
}

/// What the operator asks for.
#[derive(Clone, Debug)]
pub enum Click {
    /// Discards any other fork. On the same anchor it only repeats a fork call that failed.
    Fork(Anchor, Exchange),
    Edit(String),
    Choose(Sides),
    SetAttempts(u8),
    HoldWrites,
    /// The confirmation that the next turn, and only that one, runs with its writes unheld.
    ConfirmUnheld,
    CheckDraft,
    Send,
    Retry(AttemptId),
    EditFollowUp(AttemptId, String),
    SendFollowUp(AttemptId),
    EditAdvice(AttemptId, Id, String),
    /// `confirmed` is needed to approve after another attempt's write.
    Answer {
        attempt: AttemptId,
        hold: Id,
        answer: Answer,
        confirmed: bool,
    },
    CheckAgain(AttemptId),
    Mark(AttemptId, Option<Mark>),
    Stop,
    Discard,
    /// Gives up on a discarded attempt whose writes could not be rejected.
    Dismiss(AttemptId),
}

/// What the API said about one attempt.
#[derive(Clone, Debug)]
pub enum Response {
    Forked(Result<Sandbox, ApiError>),
    Draft(Result<Draft, ApiError>),
    StreamOpened,
    Frame(Frame),
    /// It broke, or would not open.
    StreamLost(ApiError),
    Posted {
        turn: usize,
        result: Result<(), ApiError>,
    },
    Approval(Id, Result<Approval, ApiError>),
    Answered(Id, Result<(), ApiError>),
    Record(Record),
}

/// What the server kept of a sandbox. Either half may fail alone.
#[derive(Clone, Debug)]
pub struct Record {
    pub messages: Result<Vec<Recorded>, ApiError>,
    /// The agent's, production's included.
    pub pending: Result<Vec<Approval>, ApiError>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Fork { attempt: AttemptId, agent: Id, anchor: MessageId },
    ReadDraft { attempt: AttemptId, session: Id },
    OpenStream { attempt: AttemptId, session: Id },
    CloseStream { attempt: AttemptId },
    PostTurn { attempt: AttemptId, session: Id, turn: usize, request: TurnRequest },
    ReadApproval { attempt: AttemptId, agent: Id, request: Id },
    Respond { attempt: AttemptId, agent: Id, request: Id, approve: bool },
    AnswerConsult { attempt: AttemptId, session: Id, operation: Id, answer: Option<String> },
    ReadRecord { attempt: AttemptId, agent: Id, session: Id },
    CloseSandbox { session: Id },
}
