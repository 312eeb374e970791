//! Things that happen to a workspace in time, made to happen now.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    api::extract::Body,
    clock::now_ms,
    problem::{Answer, Problem},
    state::Demo,
    workspace::{FORK_RUN_COST, Origin, add_live_run},
};

/// Running turns go on, and their approvals stay pending.
pub async fn expire_sandboxes(State(demo): State<Demo>) -> StatusCode {
    for session in demo.lock().sandboxes.sessions.values_mut() {
        session.is_gone = true;
        session.streams.clear();
    }
    StatusCode::NO_CONTENT
}

pub async fn finish_slow_tools(State(demo): State<Demo>) -> Json<Value> {
    let finished = demo.lock().sandboxes.slow_tools.drain(..).filter_map(|finish| finish.send(()).ok()).count();
    Json(json!({ "finished": finished }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Spending {
    agent: String,
    origin: Option<Origin>,
    #[serde(default)]
    runs_left: u16,
}

pub async fn spend_budget(State(demo): State<Demo>, Body(spending): Body<Spending>) -> Answer<StatusCode> {
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(&spending.agent)?;
    let origin = spending.origin.unwrap_or(Origin::Test);
    let index = agent.upkeep.budgets.iter().position(|budget| budget.origin == origin);
    let index = index.ok_or_else(|| Problem::not_found("The budget"))?;
    let spent = agent.spent(&agent.upkeep.budgets[index]);
    let budget = &mut agent.upkeep.budgets[index];
    budget.spent_elsewhere += (budget.amount - i64::from(spending.runs_left) * FORK_RUN_COST).max(0) - spent;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HealthChange {
    agent: String,
    of: Dependency,
    health: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Dependency {
    Model,
    Credential,
}

pub async fn set_health(State(demo): State<Demo>, Body(change): Body<HealthChange>) -> Answer<StatusCode> {
    let mut world = demo.lock();
    let upkeep = &mut world.workspace.agent_mut(&change.agent)?.upkeep;
    match change.of {
        Dependency::Model => upkeep.model_health = change.health,
        Dependency::Credential => upkeep.credential_health = change.health,
    }
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Breakage {
    agent: String,
    connector: String,
}

pub async fn break_connector(State(demo): State<Demo>, Body(breakage): Body<Breakage>) -> Answer<StatusCode> {
    demo.lock().workspace.agent_mut(&breakage.agent)?.history.broken_connector = Some(breakage.connector);
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrivals {
    agent: String,
    runs: u16,
    #[serde(default)]
    failed: u16,
}

pub async fn add_runs(State(demo): State<Demo>, Body(arrivals): Body<Arrivals>) -> Answer<StatusCode> {
    if arrivals.failed > arrivals.runs {
        return Err(Problem::invalid_field("failed", "must not be more than runs"));
    }
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(&arrivals.agent)?;
    for index in 0..arrivals.runs {
        add_live_run(agent, now_ms(), |_| index < arrivals.failed);
    }
    Ok(StatusCode::NO_CONTENT)
}
