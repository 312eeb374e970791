//! Execution records.

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{extract::Query, paging::Paging};
use crate::{
    problem::{Answer, Problem},
    script::{EntryKind, fill, summarize},
    state::Demo,
    workspace::{Agent, Origin, Run, Status},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    start_time: Option<i64>,
    end_time: Option<i64>,
    origin: Option<Origin>,
    min_duration_ms: Option<i64>,
    session_id: Option<Uuid>,
    status: Vec<Status>,
    agent_revision: Vec<u32>,
    participant_id: Vec<Uuid>,
}

impl Filter {
    fn admits(&self, run: &Run) -> bool {
        self.start_time.is_none_or(|start| run.start >= start)
            && self.end_time.is_none_or(|end| run.start <= end)
            && self.origin.is_none_or(|origin| run.origin == origin)
            && self.min_duration_ms.is_none_or(|least| run.measured_duration() >= Some(least))
            && self.session_id.is_none_or(|id| run.episode == Some(id))
            && (self.status.is_empty() || self.status.contains(&run.status))
            && (self.agent_revision.is_empty() || self.agent_revision.contains(&run.revision))
            && (self.participant_id.is_empty() || run.participant.is_some_and(|id| self.participant_id.contains(&id)))
    }
}

pub async fn list(
    State(demo): State<Demo>,
    Path(agent): Path<String>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let runs: Vec<_> = agent.listable_runs().iter().rev().filter(|run| filter.admits(run)).collect();
    paging.page(runs, |run| run_json(agent, run))
}

pub async fn get(State(demo): State<Demo>, Path((agent, run)): Path<(String, String)>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    Ok(Json(run_json(agent, find(agent, &run)?)))
}

pub fn find<'a>(agent: &'a Agent, id: &str) -> Answer<&'a Run> {
    let id = id.parse().ok();
    agent.listable_runs().iter().rfind(|run| Some(run.id) == id).ok_or_else(|| Problem::not_found("The run"))
}

fn run_json(agent: &Agent, run: &Run) -> Value {
    let trigger = match run.entry.kind {
        EntryKind::Scheduled => "SCHEDULER",
        EntryKind::ApiCall => "API",
        _ => "CONNECTOR",
    };
    json!({
        "id": run.id,
        "agentId": agent.id,
        "agentRevision": run.revision,
        "status": run.status,
        "origin": run.origin,
        "startTime": run.start,
        "endTime": run.end(),
        "subject": subject(run),
        "totalCost": run.measured_duration().map(|duration| (duration * 3) as f64 / 1e6),
        "runType": "ROOT",
        "rejectionReason": (run.status == Status::Rejected).then_some("CONCURRENCY_LIMIT"),
        "relevanceOutcome": run.pre_gated.then_some("SILENT"),
        "trigger": { "kind": trigger },
        "destinations": run.participant.map(|id| [json!({ "participantId": id })]),
    })
}

fn subject(run: &Run) -> String {
    let text = fill(&run.entry.text, run.order);
    let line = text.lines().find(|line| !line.starts_with("— mentions: ")).unwrap_or_default();
    summarize(line)
}
