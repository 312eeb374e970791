//! Agents.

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
        "currentRevision": agent.history.current(),
        "managedBy": agent.script.managed_by.as_ref().map(|owner| {
            json!({ "ownership": "MANAGED", "ownerKind": "KNOWLEDGE_SOURCE", "ownerDisplayName": owner })
        }),
        "tags": agent.script.tags,
        "deletedAt": agent.script.deleted.map(|moment| moment.resolve(agent.today)),
    })
}
