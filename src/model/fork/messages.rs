//! What goes into the machine, and what comes out.

use api::{
    approvals::Approval,
    drafts::DraftVersion,
    error::ApiError,
    frames::Frame,
    ids::{Id, MessageId},
    runs::Run,
    sandbox::{Recorded, Sandbox, TurnRequest},
    wire::Millis,
};

use super::{
    Anchor, Answer, AttemptId, DiffLayout, ForkId, Mark, SandboxNote, Side, Sides, Unattended, UnattendedResult,
};
use crate::{
    authoring::meant::PlayableDraft,
    cases::{Check, FurtherTurn},
    transcript::exchange::Exchange,
};

#[derive(Clone, Debug)]
pub enum Event {
    Click(Click),
    Response(AttemptId, Response),
    /// The answer to [`Command::ReadDraft`].
    Draft(ForkId, Result<PlayableDraft, ApiError>),
    /// Sandboxes that no tab looks after any more.
    Abandoned(Vec<SandboxNote>),
    /// Whether the page may be about to go. Meanwhile no sandbox is made, since its id would be lost with the page.
    PageIsLeaving(bool),
    /// The sandboxes of discarded attempts have to be closed by this time.
    CloseAllBy(Millis),
    /// Another tab is waiting for a stream.
    StreamsWanted,
    /// Time has passed.
    Tick,
}

/// What the operator asks for.
#[derive(Clone, Debug)]
pub enum Click {
    /// `text` takes the place of the customer's words. On a row that has a fork, this selects that one.
    Open {
        anchor: Anchor,
        original: Exchange,
        text: Option<String>,
    },
    Select(ForkId),
    Edit(ForkId, String),
    Choose(ForkId, Sides),
    SetAttempts(ForkId, u8),
    HoldWrites(ForkId),
    /// The confirmation that the next turn, and only that one, runs with its writes unheld.
    ConfirmUnheld(ForkId),
    CompareWith(ForkId, Option<AttemptId>),
    SetLayout(ForkId, DiffLayout),
    SetChecks(ForkId, Vec<Check>),
    SetFurtherTurns(ForkId, Vec<FurtherTurn>),
    Send(ForkId),
    RejectAll(ForkId),
    Stop(ForkId),
    Discard(ForkId),

    Retry(AttemptId),
    EditFollowUp(AttemptId, String),
    SendFollowUp(AttemptId),
    EditAdvice(AttemptId, Id, String),
    /// `confirmed` is needed to approve after another attempt's write.
    Answer {
        attempt: AttemptId,
        gate: Id,
        answer: Answer,
        confirmed: bool,
    },
    CheckAgain(AttemptId),
    Mark(AttemptId, Option<Mark>),
    /// Tries once more to reject a discarded attempt's writes and to close its sandbox.
    CleanUpAgain(AttemptId),
    /// Puts away the notices about a discarded attempt.
    Dismiss(AttemptId),

    /// Starts an attempt that belongs to no fork. Its result comes as [`Command::Deliver`], with the same ticket.
    Play {
        ticket: u64,
        attempt: Unattended,
    },
    StopUnattended,
    /// The draft of this agent may have been saved or discarded.
    DraftChanged(Id),
    /// Reads the state of everything again, as after a time offline.
    CheckAll,
    DiscardAll,
    /// Puts away the news of the writes that a closed tab had left.
    DismissAdopted,
}

/// What the API said about one attempt.
#[derive(Clone, Debug)]
pub enum Response {
    Forked(Result<Sandbox, ApiError>),
    /// `None` where the deployed revision could not be read, which does not keep the turn back.
    Version(Option<Version>),
    /// The turn is not sent, since it might run a draft that is not the one meant.
    DraftUnread(ApiError),
    StreamOpened,
    Frame(Frame),
    /// It broke, or would not open.
    StreamLost(ApiError),
    Posted {
        turn: usize,
        result: Result<(), ApiError>,
    },
    Approval(Id, Result<Approval, ApiError>),
    /// The answer to [`Command::CheckOtherWrites`].
    OtherWrites {
        gate: Id,
        others: Vec<(AttemptId, Result<Approval, ApiError>)>,
    },
    Answered(Id, Result<(), ApiError>),
    Record(Record),
    Closed(Result<(), ApiError>),
}

/// What a turn would run on now.
#[derive(Clone, Copy, Debug)]
pub enum Version {
    Deployed { revision: Option<u32> },
    Draft(PlayableDraft),
}

/// What the server kept of a sandbox. Each part may fail alone.
#[derive(Clone, Debug)]
pub struct Record {
    /// The agent's, production's included.
    pub pending: Result<Vec<Approval>, ApiError>,
    pub history: Option<History>,
}

/// The runs are read before everything else, so that all the messages of one that has ended are here.
#[derive(Clone, Debug)]
pub struct History {
    pub runs: Result<Vec<Run>, ApiError>,
    pub messages: Result<Vec<Recorded>, ApiError>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Fork {
        attempt: AttemptId,
        agent: Id,
        anchor: MessageId,
    },
    ReadDraft {
        fork: ForkId,
        agent: Id,
        session: Id,
    },
    ReadVersion {
        attempt: AttemptId,
        agent: Id,
        session: Id,
        side: Side,
        /// Set for an unattended attempt, whose run has found the draft already.
        draft: Option<DraftVersion>,
    },
    OpenStream {
        attempt: AttemptId,
        session: Id,
    },
    CloseStream {
        attempt: AttemptId,
    },
    PostTurn {
        attempt: AttemptId,
        session: Id,
        turn: usize,
        request: TurnRequest,
    },
    ReadApproval {
        attempt: AttemptId,
        agent: Id,
        request: Id,
    },
    /// Reads each of `others`, just before `gate` is approved.
    CheckOtherWrites {
        attempt: AttemptId,
        agent: Id,
        gate: Id,
        others: Vec<(AttemptId, Id)>,
    },
    Respond {
        attempt: AttemptId,
        agent: Id,
        request: Id,
        approve: bool,
    },
    AnswerConsult {
        attempt: AttemptId,
        session: Id,
        operation: Id,
        answer: Option<String>,
    },
    ReadRecord {
        attempt: AttemptId,
        agent: Id,
        sandbox: Sandbox,
        with_history: bool,
    },
    CloseSandbox {
        attempt: AttemptId,
        session: Id,
    },
    Deliver {
        ticket: u64,
        result: Box<UnattendedResult>,
    },
}

impl Command {
    /// Whether it changes something on the server. The state is stored before such a command leaves, so that a reload
    /// knows what may have been sent.
    pub fn is_write(&self) -> bool {
        matches!(
            self,
            Self::Fork { .. }
                | Self::PostTurn { .. }
                | Self::Respond { .. }
                | Self::AnswerConsult { .. }
                | Self::CloseSandbox { .. }
        )
    }
}
