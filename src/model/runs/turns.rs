//! What a transcript says about the run behind a turn: its tools, or that it failed.

use api::{
    ids::MessageId,
    reliability::Origin,
    runs::{RunFilter, RunStatus, TraceStep},
    topics::Author,
    wire::Millis,
};

use super::{
    locate::{LONGEST_LAG, LONGEST_LEAD},
    trace::{has_failed, tool_name},
};
use crate::transcript::rows::Rows;

#[derive(Clone, Debug, PartialEq)]
pub struct ToolCount {
    pub name: String,
    pub calls: usize,
    pub failed: usize,
}

impl ToolCount {
    /// `crm.find ×2`, `crm.pay failed`, `crm.pay failed 1 of 2`
    pub fn label(&self) -> String {
        match (self.calls, self.failed) {
            (1, 0) => self.name.clone(),
            (calls, 0) => format!("{} ×{calls}", self.name),
            (1, _) => format!("{} failed", self.name),
            (calls, failed) => format!("{} failed {failed} of {calls}", self.name),
        }
    }
}

/// Each tool once, in the order of first use. Those that failed come first, where a short line still shows them.
pub fn tool_counts(steps: &[TraceStep]) -> Vec<ToolCount> {
    let mut counts = Vec::new();
    count_into(&mut counts, steps);
    let (failed, sound): (Vec<_>, Vec<_>) = counts.into_iter().partition(|tool| tool.failed > 0);
    [failed, sound].concat()
}

fn count_into(counts: &mut Vec<ToolCount>, steps: &[TraceStep]) {
    for step in steps {
        if let Some(name) = tool_name(step) {
            let failed = usize::from(has_failed(step));
            match counts.iter_mut().find(|tool| tool.name == name) {
                Some(tool) => (tool.calls, tool.failed) = (tool.calls + 1, tool.failed + failed),
                None => counts.push(ToolCount { name, calls: 1, failed }),
            }
        }
        count_into(counts, &step.steps);
    }
}

/// A customer's turn with no reply of the agent below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnansweredTurn {
    pub message: MessageId,
    at: Millis,
}

impl UnansweredTurn {
    pub fn at(rows: &Rows, message: MessageId) -> Option<Self> {
        let index = rows.index_of(message)?;
        let row = rows.get(index)?;
        let next = (index + 1..).map_while(|below| rows.get(below)).find(|row| !row.is_tool_note());
        let is_answered =
            next.is_some_and(|next| !next.is_customer_turn() && (next.author == Author::Agent || next.run.is_some()));
        if is_answered || !row.is_customer_turn() {
            return None;
        }
        Some(Self { message, at: row.at? })
    }

    /// The failed runs that started near enough to be this turn's.
    pub fn filter(self) -> RunFilter {
        RunFilter {
            status: Some(RunStatus::Failed),
            revision: None,
            origin: Origin::Production,
            from: Some(self.at.saturating_sub(LONGEST_LAG)),
            to: Some(self.at.saturating_add(LONGEST_LEAD + 1)),
            min_duration_ms: None,
        }
    }
}
