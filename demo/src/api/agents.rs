//! Agents, their revisions and their deploys.

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{extract::Query, paging::Paging};
use crate::{problem::Answer, state::Demo, workspace::Agent};

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    query: String,
}

pub async fn list(State(demo): State<Demo>, Query(search): Query<Search>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let query = search.query.trim().to_lowercase();
    let matches = |agent: &&Agent| {
        [&agent.id, &agent.name, &agent.script.description].iter().any(|text| text.to_lowercase().contains(&query))
    };
    paging.page(world.workspace.agents.iter().filter(matches).collect::<Vec<_>>(), agent_json)
}

pub async fn get(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    Ok(Json(agent_json(demo.lock().workspace.agent(&agent)?)))
}

fn agent_json(agent: &Agent) -> Value {
    json!({
        "id": agent.id,
        "displayName": agent.name,
        "description": agent.script.description,
        "enabled": agent.script.deleted.is_none(),
        "currentRevision": agent.current_revision(),
        "tags": agent.script.tags,
        "deletedAt": agent.script.deleted.map(|moment| moment.resolve(agent.today)),
    })
}

pub async fn history(State(demo): State<Demo>, Path(agent): Path<String>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    paging.page(numbers_newest_first(agent), |number| history_json(agent, number))
}

pub async fn revisions(State(demo): State<Demo>, Path(agent): Path<String>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    paging.page(numbers_newest_first(agent), |number| {
        let last_deploy = agent.successful_deploys().rfind(|deploy| deploy.revision == number);
        let mut revision = history_json(agent, number);
        revision["isCurrent"] = json!(number == agent.current_revision());
        revision["lastDeployedAt"] = json!(last_deploy.map(|deploy| deploy.at.resolve(agent.today)));
        revision
    })
}

fn numbers_newest_first(agent: &Agent) -> impl ExactSizeIterator<Item = u32> {
    (1..agent.script.revisions.len() as u32 + 1).rev()
}

fn history_json(agent: &Agent, number: u32) -> Value {
    let revision = &agent.script.revisions[number as usize - 1];
    json!({ "agentRevision": number, "comment": revision.comment, "createdAt": revision.created.resolve(agent.today) })
}

pub async fn deploys(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let deploys = agent.script.deploys.iter().rev().map(|deploy| {
        let at = deploy.at.resolve(agent.today);
        json!({
            "previousRevision": agent.revision_at(at - 1),
            "targetRevision": deploy.revision,
            "status": if deploy.failure.is_some() { "FAILED" } else { "SUCCESS" },
            "createdAt": at,
            "failureReason": deploy.failure,
        })
    });
    Ok(Json(deploys.collect()))
}
