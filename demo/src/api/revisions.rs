//! Reading and publishing revisions.

use axum::{
    Json,
    extract::{Path, State},
};
use serde_json::{Map, Value, json};

use super::{
    extract::{Body, Query},
    paging::Paging,
};
use crate::{
    clock::now_ms,
    problem::{Answer, Problem},
    state::Demo,
    workspace::{History, Payload},
};

const PAYLOAD_KEYS: [&str; 7] =
    ["comment", "definition", "parametersMetadata", "integrationSlots", "integrationBindings", "slots", "assets"];
const LONGEST_COMMENT: usize = 500;
const AUTHOR: &str = "0e7b1c94-5a26-4d3f-b8e0-6f9a2c41d785";

pub async fn history(State(demo): State<Demo>, Path(agent): Path<String>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let history = &world.workspace.agent(&agent)?.history;
    paging.page(numbers_newest_first(history), |number| summary_json(history, number))
}

pub async fn list(State(demo): State<Demo>, Path(agent): Path<String>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let history = &world.workspace.agent(&agent)?.history;
    paging.page(numbers_newest_first(history), |number| {
        let last_deploy = history.successful_deploys().rfind(|deploy| deploy.target == number);
        let mut revision = summary_json(history, number);
        revision["isCurrent"] = json!(number == history.current());
        revision["lastDeployedAt"] = json!(last_deploy.map(|deploy| deploy.at));
        revision
    })
}

fn numbers_newest_first(history: &History) -> impl ExactSizeIterator<Item = u32> {
    (1..history.revisions.len() as u32 + 1).rev()
}

fn summary_json(history: &History, number: u32) -> Value {
    let revision = history.revision(number);
    json!({ "agentRevision": number, "comment": revision.payload.0["comment"], "createdAt": revision.created })
}

pub async fn get(State(demo): State<Demo>, Path((agent, number)): Path<(String, String)>) -> Answer {
    let world = demo.lock();
    let history = &world.workspace.agent(&agent)?.history;
    let number = history.number(&number)?;
    let revision = history.revision(number);
    let mut body = revision.payload.0.clone();
    for asset in body["assets"].as_array_mut().into_iter().flatten() {
        asset["displayName"] = json!("Size guide");
    }
    body["agentRevision"] = json!(number);
    body["createdBy"] = json!(AUTHOR);
    body["createdAt"] = json!(revision.created);
    Ok(Json(body))
}

pub async fn publish(
    State(demo): State<Demo>,
    Path(agent): Path<String>,
    Body(body): Body<Map<String, Value>>,
) -> Answer {
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(&agent)?;
    agent.check_writable()?;
    let payload = Payload(body.into());
    let errors = errors_by_field(&payload);
    if !errors.is_empty() {
        return Err(Problem::bad_request("The revision is not valid.").with("errors", errors.into()));
    }
    let revision = agent.history.publish(agent.script, payload, now_ms());
    Ok(Json(json!({ "agentId": agent.id, "revision": revision })))
}

fn errors_by_field(payload: &Payload) -> Map<String, Value> {
    let mut errors = Map::new();
    let mut refuse = |field: &str, reason: &str| errors.insert(field.into(), json!([reason]));
    let body = &payload.0;
    for key in body.as_object().into_iter().flat_map(Map::keys).filter(|key| !PAYLOAD_KEYS.contains(&key.as_str())) {
        refuse(key, "A revision has no such field.");
    }
    if body["comment"].as_str().is_some_and(|comment| comment.chars().count() > LONGEST_COMMENT) {
        refuse("comment", &format!("A comment has {LONGEST_COMMENT} characters at most."));
    }
    if payload.template().is_none_or(|template| template.trim().is_empty()) {
        refuse("definition.systemPrompt.template", "The prompt must not be empty.");
    }
    if let Some(fault) = payload.template_fault() {
        refuse("definition.systemPrompt.template", &fault);
    }
    let is_bare_id = |asset: &Value| asset.as_object().is_some_and(|asset| asset.keys().eq(["id"]));
    if !body["assets"].as_array().into_iter().flatten().all(is_bare_id) {
        refuse("assets", "An asset is given by its id alone.");
    }
    errors
}
