//! The states of an attempt, a turn and a gate, and every transition between them. `docs/fork-states.md` draws them.
//!
//! Each `advance` says whether the event applied. One that does not fit the state, such as a late response, changes
//! nothing.

use api::{error::ApiError, outcome::Outcome, sandbox::Sandbox, wire::Millis};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum AttemptState {
    /// It has no sandbox yet.
    Unforked,
    Forking,
    Open(Sandbox),
    /// The server no longer knows the sandbox. Its held writes may still be pending.
    Expired(Sandbox),
    /// It was discarded, and its pending approvals are read once more.
    LastLook(Sandbox),
    Closing(Sandbox),
    CloseFailed {
        sandbox: Sandbox,
        error: ApiError,
    },
    Closed(Sandbox),
}

pub(super) enum AttemptEvent {
    ForkRequested,
    Forked(Sandbox),
    ForkFailed,
    FoundExpired,
    /// An expired sandbox that nothing ran in is given up for a fresh one.
    Renewed,
    LastLookBegun,
    FoundRunning,
    CloseRequested,
    Closed,
    CloseFailed(ApiError),
}

impl AttemptState {
    pub fn advance(&mut self, event: AttemptEvent) -> bool {
        use AttemptEvent as Event;
        *self = match (&*self, event) {
            (Self::Unforked, Event::ForkRequested) => Self::Forking,
            (Self::Forking, Event::Forked(sandbox)) => Self::Open(sandbox),
            (Self::Forking, Event::ForkFailed) | (Self::Expired(_), Event::Renewed) => Self::Unforked,
            (Self::Open(sandbox), Event::FoundExpired) => Self::Expired(sandbox.clone()),
            (
                Self::Open(sandbox)
                | Self::Expired(sandbox)
                | Self::Closing(sandbox)
                | Self::CloseFailed { sandbox, .. },
                Event::LastLookBegun,
            ) => Self::LastLook(sandbox.clone()),
            (Self::LastLook(sandbox), Event::FoundRunning) => Self::Open(sandbox.clone()),
            (Self::LastLook(sandbox), Event::CloseRequested) => Self::Closing(sandbox.clone()),
            (Self::Closing(sandbox), Event::Closed) => Self::Closed(sandbox.clone()),
            (Self::Closing(sandbox), Event::CloseFailed(error)) => {
                Self::CloseFailed { sandbox: sandbox.clone(), error }
            }
            _ => return false,
        };
        true
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        match self {
            Self::Unforked | Self::Forking => None,
            Self::Open(sandbox)
            | Self::Expired(sandbox)
            | Self::LastLook(sandbox)
            | Self::Closing(sandbox)
            | Self::CloseFailed { sandbox, .. }
            | Self::Closed(sandbox) => Some(sandbox),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TurnState {
    /// It waits for a sandbox and an open stream.
    Queued {
        hold_writes: bool,
    },
    Posting,
    /// Its POST never left, or was refused. There is no error where Stop or a reload came first.
    NotSent(Option<ApiError>),
    /// Its POST got an error that does not prove that no run started.
    SendFailed(ApiError),
    Running,
    /// The run is paused at a gate, so it needs no stream.
    Waiting,
    Unknown(Doubt),
    Ended(Outcome),
}

/// Why nobody knows where a turn stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// Its POST got no answer, and nothing has shown that it arrived.
    Unconfirmed(ApiError),
    /// It started. It may still be running, or may have ended unseen.
    EndUnseen,
    /// The run waits for something, perhaps a consult whose frame was missed. A consult cannot be listed.
    HiddenGate,
    SandboxExpired,
}

pub(super) enum TurnEvent {
    Requeued {
        hold_writes: bool,
    },
    Withdrawn(Option<ApiError>),
    Posted,
    Accepted,
    Refused(ApiError),
    SendFailed(ApiError),
    Unanswered(ApiError),
    /// A frame or the record shows that a run is going, whatever was believed before.
    SignOfLife,
    Paused,
    GateSettled,
    Doubted(Doubt),
    /// Only `TURN_COMPLETE` and the run's own record cause this. Silence never does.
    Ended(Outcome),
}

impl TurnState {
    pub(super) fn advance(&mut self, event: TurnEvent) -> bool {
        use TurnEvent as Event;
        *self = match (&*self, event) {
            (Self::NotSent(_) | Self::SendFailed(_), Event::Requeued { hold_writes }) => Self::Queued { hold_writes },
            (Self::Queued { .. }, Event::Withdrawn(error)) => Self::NotSent(error),
            (Self::Queued { .. }, Event::Posted) => Self::Posting,
            (Self::Posting, Event::Accepted) => Self::Running,
            (Self::Posting, Event::Refused(error)) => Self::NotSent(Some(error)),
            (Self::Posting, Event::SendFailed(error)) => Self::SendFailed(error),
            (Self::Posting, Event::Unanswered(error)) => Self::Unknown(Doubt::Unconfirmed(error)),
            (_, Event::SignOfLife) | (Self::Waiting | Self::Unknown(_), Event::GateSettled) => Self::Running,
            (Self::Running | Self::Unknown(_), Event::Paused) => Self::Waiting,
            (Self::Running | Self::Waiting | Self::Unknown(_), Event::Doubted(doubt)) => Self::Unknown(doubt),
            (Self::Running | Self::Waiting | Self::Unknown(_), Event::Ended(outcome)) => Self::Ended(outcome),
            // The frames of a rejected run only say that it failed. Its record says why.
            (Self::Ended(Outcome::Failed), Event::Ended(outcome @ Outcome::NeverRan { .. })) => Self::Ended(outcome),
            _ => return false,
        };
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Approve,
    /// Rejects a write, or declines a consult.
    Reject,
    Advise(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GateState {
    /// It waits for an answer. The setback is what became of the last one.
    Open(Option<Setback>),
    /// The answer waits for the stream, so that what follows it is seen.
    Queued {
        answer: Answer,
        confirmed: bool,
        #[serde(skip)]
        since: Millis,
    },
    /// An approval waits while the conversation's other held writes are read.
    Checking {
        confirmed: bool,
    },
    Sending(Answer),
    /// The answer left, and the error does not say what became of the gate.
    Unknown {
        answer: Answer,
        error: ApiError,
    },
    Answered(Answer),
    Lapsed(Lapse),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setback {
    /// The answer never left, or was refused.
    NotTaken(ApiError),
    /// The answer left, and the server has since listed the write as pending.
    StillHeld(Option<ApiError>),
    /// Just before the approval would have left, another write turned out to have run, or could not be read.
    NeedsConfirmation { unread: bool },
}

/// How a gate was settled with no answer that is known here.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lapse {
    Expired,
    Cancelled,
    /// It is no longer open, and the server does not say how it was settled.
    Gone,
}

pub(super) enum GateEvent {
    Chosen { answer: Answer, confirmed: bool, now: Millis },
    TakenBack(Option<Setback>),
    CheckBegun,
    Sent,
    Taken,
    Refused(ApiError),
    Unanswered(ApiError),
    FoundPending,
    FoundAnswered(Answer),
    FoundLapsed(Lapse),
}

impl GateState {
    pub(super) fn advance(&mut self, event: GateEvent) -> bool {
        use GateEvent as Event;
        *self = match (&*self, event) {
            (Self::Open(_) | Self::Unknown { .. }, Event::Chosen { answer, confirmed, now }) => {
                Self::Queued { answer, confirmed, since: now }
            }
            (Self::Queued { .. } | Self::Checking { .. }, Event::TakenBack(setback)) => Self::Open(setback),
            // An approval can reach `Sending` only by way of `Checking`.
            (Self::Queued { answer: Answer::Approve, confirmed, .. }, Event::CheckBegun) => {
                Self::Checking { confirmed: *confirmed }
            }
            (Self::Checking { .. }, Event::Sent) => Self::Sending(Answer::Approve),
            (Self::Queued { answer, .. }, Event::Sent) if *answer != Answer::Approve => Self::Sending(answer.clone()),
            (Self::Sending(answer), Event::Taken) => Self::Answered(answer.clone()),
            (Self::Sending(_), Event::Refused(error)) => Self::Open(Some(Setback::NotTaken(error))),
            (Self::Sending(answer), Event::Unanswered(error)) => Self::Unknown { answer: answer.clone(), error },
            (Self::Unknown { error, .. }, Event::FoundPending) => {
                Self::Open(Some(Setback::StillHeld(Some(error.clone()))))
            }
            // A proxy can answer 200 for a request that never arrived.
            (Self::Answered(_), Event::FoundPending) => Self::Open(Some(Setback::StillHeld(None))),
            (_, Event::FoundAnswered(answer)) => Self::Answered(answer),
            (state, Event::FoundLapsed(lapse)) if !state.is_settled() => Self::Lapsed(lapse),
            _ => return false,
        };
        true
    }

    pub fn is_settled(&self) -> bool {
        matches!(self, Self::Answered(_) | Self::Lapsed(_))
    }
}
