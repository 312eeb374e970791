//! Runs, which the API calls execution records, and their traces.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    call::{Read, Target},
    ids::{self, Id},
    paging::{Listed, Pager, RowKey},
    reliability::{Origin, Window},
    wire::{Millis, kind, non_blank, open_enum},
};

open_enum!(RunStatus {
    Failed = "FAILED", "Failed";
    Completed = "COMPLETED", "Completed";
    InProgress = "IN_PROGRESS", "In progress";
    Waiting = "WAITING_FOR_ASYNC", "Waiting";
    Cancelled = "CANCELLED", "Cancelled";
    Rejected = "REJECTED", "Rejected";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub id: Id,
    pub agent_revision: Option<u32>,
    #[serde(default)]
    pub status: RunStatus,
    pub start_time: Option<Millis>,
    pub end_time: Option<Millis>,
    #[serde(default, deserialize_with = "non_blank")]
    pub subject: Option<String>,
    pub total_cost: Option<f64>,
    #[serde(default, deserialize_with = "non_blank")]
    pub rejection_reason: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    pub rejection_detail: Option<String>,
    /// These four are names from lists that grow. They are in upper case, and `UNSPECIFIED` reads as `None`.
    #[serde(default, deserialize_with = "kind")]
    pub delivery_status: Option<String>,
    #[serde(default, deserialize_with = "kind")]
    pub waiting_for: Option<String>,
    #[serde(default, deserialize_with = "kind")]
    pub trigger: Option<String>,
    #[serde(default, deserialize_with = "kind")]
    pub run_type: Option<String>,
    #[serde(default)]
    pub destinations: Vec<Destination>,
}

impl Listed for Run {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Destination {
    #[serde(default, deserialize_with = "ids::optional")]
    pub participant_id: Option<Id>,
}

impl Run {
    /// `None` while it runs, when the end is null or 0.
    pub fn duration_ms(&self) -> Option<Millis> {
        self.end_time.filter(|end| *end > 0)?.checked_sub(self.start_time?).filter(|duration| *duration >= 0)
    }

    /// The delivery status, where it says that the customer may not have got the reply.
    pub fn delivery_problem(&self) -> Option<&str> {
        self.delivery_status.as_deref().filter(|status| !matches!(*status, "DELIVERED" | "NOT_APPLICABLE"))
    }

    /// Whether it is no part of another run.
    pub fn is_root(&self) -> bool {
        self.run_type.as_deref().is_none_or(|kind| kind == "ROOT")
    }

    pub fn customers(&self) -> impl Iterator<Item = &Id> {
        self.destinations.iter().filter_map(|destination| destination.participant_id.as_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunFilter {
    pub status: Option<RunStatus>,
    pub revision: Option<u32>,
    pub origin: Origin,
    pub from: Option<Millis>,
    /// Exclusive, like a chart's window.
    pub to: Option<Millis>,
    pub min_duration_ms: Option<u32>,
}

impl RunFilter {
    /// Runs of any status and duration.
    pub fn within(window: Window, revision: Option<u32>, origin: Origin) -> Self {
        Self { status: None, revision, origin, from: Some(window.from), to: Some(window.to), min_duration_ms: None }
    }
}

fn runs_of(agent: &Id) -> Target {
    Target::agent(agent).then("/executionRecords").needs("executions:read")
}

fn filtered(agent: &Id, filter: RunFilter) -> Target {
    runs_of(agent)
        .with_some("status", filter.status.map(RunStatus::wire))
        .with_some("agentRevision", filter.revision)
        .with("origin", filter.origin.wire())
        .with_some("startTime", filter.from)
        // `endTime` is inclusive.
        .with_some("endTime", filter.to.map(|to| to.saturating_sub(1)))
        .with_some("minDurationMs", filter.min_duration_ms)
}

/// Newest first.
pub fn list(agent: &Id, filter: RunFilter) -> Pager<Run> {
    filtered(agent, filter).pages()
}

/// Runs in which one of `tools` failed, or any tool if that is empty.
pub fn with_tool_errors(agent: &Id, filter: RunFilter, tools: &[String]) -> Pager<Run> {
    filtered(agent, filter).with("withToolErrors", true).with_each("tools", tools).pages()
}

/// Runs that called one of `tools`, or all runs if that is empty. A run shows here about a minute late.
pub fn calling(agent: &Id, filter: RunFilter, tools: &[String]) -> Pager<Run> {
    filtered(agent, filter).with_each("tools", tools).pages()
}

/// Like [`calling`], but only runs that a customer's message started.
pub fn turns_calling(agent: &Id, filter: RunFilter, tools: &[String]) -> Pager<Run> {
    let turns = filtered(agent, filter).with_each("triggerType", &["CONNECTOR", "TOPIC_TURN"]).with("runType", "ROOT");
    turns.with_each("tools", tools).pages()
}

pub fn of_customer(agent: &Id, filter: RunFilter, customer: &Id) -> Pager<Run> {
    filtered(agent, filter).with("participantId", customer).pages()
}

/// Looks in subject, input and output. The filter needs a start, and may span 31 days at most.
pub fn search(agent: &Id, filter: RunFilter, text: &str) -> Pager<Run> {
    filtered(agent, filter).with("query", text).slow().pages()
}

pub fn get(agent: &Id, run: &Id) -> Read<Run> {
    runs_of(agent).id(run).read()
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct TraceAnswer {
    pub trace: Option<Trace>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Trace {
    #[serde(default)]
    pub traces: Vec<TraceStep>,
}

open_enum!(StepKind {
    Flow = "FLOW_STEP", "Step";
    Model = "LLM_STEP", "Model";
    Tool = "TOOL", "Tool";
    Judge = "JUDGE", "Judge";
});

open_enum!(StepStatus {
    Success = "SUCCESS", "Succeeded";
    Error = "ERROR", "Failed";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TraceStep {
    #[serde(default, deserialize_with = "non_blank")]
    pub display_name: Option<String>,
    #[serde(rename = "type", default)]
    pub kind: StepKind,
    #[serde(default)]
    pub status: StepStatus,
    #[serde(default)]
    pub error: Value,
    pub duration: Option<f64>,
    #[serde(default)]
    pub steps: Vec<TraceStep>,
    #[serde(default)]
    pub tool_trace: Value,
    #[serde(default)]
    pub result: Value,
}

pub fn trace(agent: &Id, run: &Id) -> Read<TraceAnswer> {
    runs_of(agent).id(run).then("/trace").needs("traces:read").read()
}
