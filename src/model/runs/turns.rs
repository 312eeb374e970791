//! The run behind a turn of a transcript: where it stands among the rows, and what it did.

use api::{
    ids::{Id, MessageId},
    reliability::Origin,
    runs::{Run, RunFilter, RunStatus},
    topics::Author,
    wire::Millis,
};
use itertools::Itertools;

use super::{
    locate::{LONGEST_LAG, LONGEST_LEAD},
    notes,
    trace::ToolUse,
};
use crate::{
    actions::kinds::{ToolKind, ToolKinds},
    transcript::rows::{Row, Rows},
};

/// How a row leads to the run that is shown with it.
#[derive(Clone, Debug, PartialEq)]
pub enum TurnSource {
    /// The row is the run's last reply.
    Reply(Id),
    Unanswered(UnansweredTurn),
}

/// A customer's turn with no reply of the agent below it.
#[derive(Clone, Debug, PartialEq)]
pub struct UnansweredTurn {
    pub message: MessageId,
    /// Set where the row itself names its run.
    pub run: Option<Id>,
    /// The run of the next reply. It and those after it belong to later turns.
    pub later_run: Option<Id>,
    at: Millis,
}

/// How far below a row its run's next reply is looked for.
const MOST_ROWS_AHEAD: usize = 50;

impl TurnSource {
    pub fn at(rows: &Rows, message: MessageId) -> Option<Self> {
        let index = rows.index_of(message)?;
        let row = rows.get(index).filter(|row| !row.is_tool_note())?;
        let below = (index + 1..).map_while(|below| rows.get(below)).take(MOST_ROWS_AHEAD);
        let mut below = below.map(AsRef::as_ref).filter(|row: &&Row| !row.is_tool_note());
        let replied_by = |row: &Row| row.run.clone().filter(|_| !row.is_customer_turn());
        if !row.is_customer_turn() {
            let run = row.run.clone()?;
            return below.filter_map(replied_by).all(|later| later != run).then_some(Self::Reply(run));
        }
        let is_answer = |next: &Row| !next.is_customer_turn() && (next.author == Author::Agent || next.run.is_some());
        let later_run = below.clone().find_map(replied_by);
        if below.next().is_some_and(is_answer) || (row.run.is_some() && row.run == later_run) {
            return None;
        }
        Some(Self::Unanswered(UnansweredTurn { message, run: row.run.clone(), later_run, at: row.at? }))
    }
}

impl UnansweredTurn {
    /// The runs that started near enough to be this turn's.
    pub fn filter(&self) -> RunFilter {
        RunFilter {
            status: None,
            revision: None,
            origin: Origin::Production,
            from: Some(self.at.saturating_sub(LONGEST_LAG)),
            to: Some(self.at.saturating_add(LONGEST_LEAD + 1)),
            min_duration_ms: None,
        }
    }
}

/// What one run did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TurnRun {
    pub id: Id,
    /// `None` where it could not be read.
    pub record: Option<Run>,
    /// `None` where the run has no trace, which is not the same as a run that called no tool.
    pub calls: Option<Vec<ToolUse>>,
    pub kinds: ToolKinds,
    /// The error that ended it.
    pub failure: Option<String>,
}

/// What has to be said about a run besides its actions.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub label: &'static str,
    pub text: String,
    pub is_a_fault: bool,
}

impl TurnRun {
    /// Each call with its place among all of them.
    pub fn calls(&self) -> impl Iterator<Item = (usize, &ToolUse)> + Clone {
        self.calls.iter().flatten().enumerate()
    }

    pub fn actions(&self) -> impl Iterator<Item = (usize, &ToolUse)> + Clone {
        self.calls().filter(|(_, call)| self.kinds.kind(&call.name).is_action())
    }

    pub fn has_handed_off(&self) -> bool {
        self.calls().any(|(_, call)| self.kinds.kind(&call.name) == ToolKind::HandOff && !call.failed)
    }

    pub fn has_calls_of_unknown_kind(&self) -> bool {
        self.calls().any(|(_, call)| self.kinds.kind(&call.name) == ToolKind::NotKnown)
    }

    /// The calls that are no actions, in a line: `Read: Get order ×2, Track parcel (failed)`.
    pub fn other_calls_line(&self) -> Option<String> {
        let of_kind = |kind: ToolKind| {
            let calls = self.calls().map(|(_, call)| call).filter(|call| self.kinds.kind(&call.name) == kind);
            let named = |first: &ToolUse| {
                let same = calls.clone().filter(|call| call.name == first.name);
                let title = self.kinds.title(&first.name);
                match (same.clone().count(), same.filter(|call| call.failed).count()) {
                    (1, 0) => title,
                    (calls, 0) => format!("{title} ×{calls}"),
                    (1, _) => format!("{title} (failed)"),
                    (calls, failed) => format!("{title} ({failed} of {calls} failed)"),
                }
            };
            let names = calls.clone().unique_by(|call| &call.name).map(named).join(", ");
            (!names.is_empty()).then(|| format!("{}: {names}", kind.label()))
        };
        let line = [ToolKind::Read, ToolKind::NotKnown].into_iter().filter_map(of_kind).join(" · ");
        Some(line).filter(|line| !line.is_empty())
    }

    pub fn remark(&self, has_reply: bool) -> Option<Remark> {
        let record = self.record.as_ref()?;
        let no_reply = if has_reply { "" } else { "It left no reply." };
        let (label, text, is_a_fault) = match (record.status, notes::delivery(record)) {
            (RunStatus::Failed, _) => ("Run failed", no_reply.into(), true),
            (RunStatus::Rejected, _) => ("Run rejected", notes::rejection(record).unwrap_or(no_reply.into()), true),
            (RunStatus::Cancelled, _) => ("Run cancelled", no_reply.into(), false),
            (RunStatus::Waiting | RunStatus::InProgress, _) => {
                ("Run not finished", notes::waiting(record).unwrap_or_default(), false)
            }
            (_, Some(delivery)) => ("Delivery problem", delivery, true),
            (RunStatus::Completed, _) if !has_reply && !self.has_handed_off() => {
                ("No reply", "The agent ran, and wrote nothing to the customer.".into(), false)
            }
            _ => return None,
        };
        Some(Remark { label, text, is_a_fault })
    }
}
