//! The system prompt of a revision or of the draft.

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Body, Query};
use crate::{
    problem::{Answer, Problem},
    script::Block,
    state::Demo,
    workspace::Agent,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Purpose {
    run_kind: Option<String>,
}

pub async fn of_revision(
    State(demo): State<Demo>,
    Path((agent, revision)): Path<(String, String)>,
    Query(purpose): Query<Purpose>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    prompt(agent, &agent.revision(&revision)?.to_string(), &purpose)
}

pub async fn of_draft(
    State(demo): State<Demo>,
    Path((agent, base)): Path<(String, String)>,
    Body(purpose): Body<Purpose>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    if agent.script.draft_base != Some(agent.revision(&base)?) {
        return Err(Problem::not_found("A draft of that revision"));
    }
    prompt(agent, "draft", &purpose)
}

fn prompt(agent: &Agent, version: &str, purpose: &Purpose) -> Answer {
    if purpose.run_kind.as_deref().is_some_and(|kind| kind != "CONVERSATION") {
        return Err(Problem::invalid_field("runKind", "must be CONVERSATION"));
    }
    let is_in_version = |block: &&Block| block.only_in.as_ref().is_none_or(|only| only.iter().any(|v| v == version));
    let blocks: Vec<_> = agent.script.blocks.iter().filter(is_in_version).enumerate().map(block_json).collect();
    Ok(Json(json!({ "steps": [{ "stepId": "respond", "stepName": "Respond", "blocks": blocks }] })))
}

fn block_json((ordinal, block): (usize, &Block)) -> Value {
    let mut wire = json!({ "descriptor": block.descriptor, "title": block.title });
    if let Some(why) = &block.why_inactive {
        wire["state"] = json!("NOT_APPLICABLE");
        wire["why"] = json!(why);
        return wire;
    }
    wire["state"] = json!("ACTIVE");
    wire["ordinal"] = json!(ordinal);
    wire["chars"] = json!(block.text.as_ref().map(|text| text.chars().count()).or(block.chars));
    if let Some(text) = &block.text {
        wire["text"] = json!(text);
    }
    wire
}
