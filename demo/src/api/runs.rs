//! Execution records.

use axum::{
    Json,
    extract::{Path, State},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{extract::Query, paging::Paging};
use crate::{
    clock::{DAY, MINUTE, now_ms},
    problem::{Answer, Problem},
    script::{EntryKind, summarize},
    state::Demo,
    workspace::{Agent, Origin, Run, Status, dollars},
};

pub const OVER_BUDGET: &str = "The run was rejected: the agent's test budget for today is spent.";
const LONGEST_SEARCH: i64 = 31 * DAY;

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
    trigger_type: Vec<Trigger>,
    run_type: Vec<RunType>,
    tools: Vec<String>,
    with_tool_errors: bool,
    query: String,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Trigger {
    Api,
    Connector,
    Scheduler,
    TopicTurn,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum RunType {
    Root,
    SubTask,
    Consult,
}

impl Filter {
    fn check_search_window(&self) -> Answer<()> {
        let end = self.end_time.unwrap_or_else(now_ms);
        if self.query.is_empty() || self.start_time.is_some_and(|start| end.saturating_sub(start) <= LONGEST_SEARCH) {
            return Ok(());
        }
        Err(Problem::invalid_field("query", "needs a startTime and a window of at most 31 days"))
    }

    /// Of a failed run, only the subject is searched.
    fn finds_query_in(&self, run: &Run) -> bool {
        let has_query = |text: String| text.to_lowercase().contains(&self.query);
        has_query(subject(run))
            || (run.status != Status::Failed && (has_query(run.input()) || run.output().is_some_and(has_query)))
    }

    /// As in the real API, the filter by tool learns of a run a minute late.
    fn admits_the_tools_of(&self, run: &Run) -> bool {
        let is_asked_for =
            |tool: &String| self.tools.is_empty() || (self.tools.contains(tool) && run.start + MINUTE <= now_ms());
        (self.tools.is_empty() && !self.with_tool_errors)
            || run
                .tool_steps()
                .iter()
                .any(|(call, failed)| is_asked_for(&call.tool) && (*failed || !self.with_tool_errors))
    }

    fn admits(&self, run: &Run) -> bool {
        self.start_time.is_none_or(|start| run.start >= start)
            && self.end_time.is_none_or(|end| run.start <= end)
            && run.origin == self.origin.unwrap_or(Origin::Production)
            && self.min_duration_ms.is_none_or(|least| run.measured_duration() >= Some(least))
            && self.session_id.is_none_or(|id| run.episode == Some(id))
            && (self.status.is_empty() || self.status.contains(&run.status))
            && (self.agent_revision.is_empty() || self.agent_revision.contains(&run.revision))
            && (self.participant_id.is_empty() || run.participant.is_some_and(|id| self.participant_id.contains(&id)))
            && (self.trigger_type.is_empty() || self.trigger_type.contains(&trigger(run)))
            && (self.run_type.is_empty() || self.run_type.contains(&RunType::Root))
            && self.admits_the_tools_of(run)
            && (self.query.is_empty() || self.finds_query_in(run))
    }
}

pub async fn list(
    State(demo): State<Demo>,
    Path(agent): Path<String>,
    Query(mut filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    filter.query = filter.query.trim().to_lowercase();
    filter.check_search_window()?;
    let is_hidden = |run: &Run| demo.quirks.hide_fork_runs && run.replay.is_some();
    let runs: Vec<_> = agent.listable_runs().iter().rev().filter(|run| !is_hidden(run) && filter.admits(run)).collect();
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
    let (rejection_reason, rejection_detail) = rejection(run).unzip();
    json!({
        "id": run.id,
        "agentId": agent.id,
        "agentRevision": run.revision,
        "status": run.status,
        "origin": run.origin,
        "startTime": run.start,
        "endTime": run.end(),
        "subject": subject(run),
        "totalCost": run.cost().map(dollars),
        "runType": "ROOT",
        "rejectionReason": rejection_reason,
        "rejectionDetail": rejection_detail,
        "deliveryStatus": delivery_status(run),
        "waitingFor": run.waiting_for().map(|kind| json!({ "kind": kind })),
        "relevanceOutcome": run.pre_gated.then_some("SILENT"),
        "trigger": { "kind": trigger(run) },
        "destinations": run.participant.map(|id| [json!({ "participantId": id })]),
    })
}

fn trigger(run: &Run) -> Trigger {
    match run.entry.kind {
        _ if run.replay.is_some() => Trigger::TopicTurn,
        EntryKind::Scheduled => Trigger::Scheduler,
        EntryKind::ApiCall => Trigger::Api,
        _ => Trigger::Connector,
    }
}

fn rejection(run: &Run) -> Option<(&'static str, &'static str)> {
    match run.status {
        Status::Rejected if run.replay.is_some() => Some(("BUDGET_EXCEEDED", OVER_BUDGET)),
        Status::Rejected => Some(("CONCURRENCY_LIMIT", "The licence allows 20 runs at a time, and all were in use.")),
        _ => None,
    }
}

fn delivery_status(run: &Run) -> &'static str {
    match run.output() {
        Some(_) if run.is_undelivered => "FAILED",
        Some(_) if run.replay.is_none() => "DELIVERED",
        _ => "NOT_APPLICABLE",
    }
}

fn subject(run: &Run) -> String {
    let text = run.input();
    let line = text.lines().find(|line| !line.starts_with("— mentions: ")).unwrap_or_default();
    summarize(line)
}
