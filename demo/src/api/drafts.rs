//! The caller's drafts. Nothing in one is validated or merged.

use axum::{
    Json,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header::IF_MATCH},
    response::{IntoResponse, Response},
};
use serde_json::{Map, Value, json};

use super::extract::Body;
use crate::{
    problem::{Answer, Problem},
    state::Demo,
    workspace::{Draft, Payload},
};

pub async fn list(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    let world = demo.lock();
    let drafts = world.workspace.agent(&agent)?.history.drafts.iter();
    Ok(Json(drafts.map(|draft| json!({ "baseRevision": draft.base, "version": draft.version })).collect()))
}

pub async fn get(State(demo): State<Demo>, Path((agent, base)): Path<(String, String)>) -> Answer<Response> {
    let world = demo.lock();
    let history = &world.workspace.agent(&agent)?.history;
    Ok(match history.draft(history.number(&base)?) {
        Some(draft) => draft_json(draft).into_response(),
        None => StatusCode::NO_CONTENT.into_response(),
    })
}

/// Without `If-Match` it overwrites whatever is there: the worst that the platform might do.
pub async fn save(
    State(demo): State<Demo>,
    Path((agent, base)): Path<(String, String)>,
    headers: HeaderMap,
    Body(body): Body<Map<String, Value>>,
) -> Answer {
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(&agent)?;
    agent.check_writable()?;
    let base = agent.history.number(&base)?;
    let version = agent.history.draft(base).map(|draft| draft.version);
    if expected_version(&headers)?.is_some_and(|expected| Some(expected) != version) {
        return Err(Problem::conflict("The draft has changed since you read it."));
    }
    Ok(draft_json(agent.history.save_draft(base, Payload(body.into()))))
}

pub async fn discard(State(demo): State<Demo>, Path((agent, base)): Path<(String, String)>) -> Answer<StatusCode> {
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(&agent)?;
    agent.check_writable()?;
    agent.history.discard_draft(agent.history.number(&base)?);
    Ok(StatusCode::NO_CONTENT)
}

fn expected_version(headers: &HeaderMap) -> Answer<Option<u64>> {
    let Some(header) = headers.get(IF_MATCH) else { return Ok(None) };
    let version = header.to_str().ok().and_then(|text| text.parse().ok());
    version.map(Some).ok_or_else(|| Problem::invalid_field("If-Match", "must be a bare integer"))
}

fn draft_json(draft: &Draft) -> Json<Value> {
    Json(json!({ "baseRevision": draft.base, "version": draft.version, "headData": draft.payload.0 }))
}
