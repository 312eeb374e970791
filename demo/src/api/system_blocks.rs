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
    state::Demo,
    workspace::{Agent, Payload},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Purpose {
    run_kind: Option<String>,
    /// Only in a preview.
    payload: Option<Value>,
}

pub async fn of_revision(
    State(demo): State<Demo>,
    Path((agent, revision)): Path<(String, String)>,
    Query(purpose): Query<Purpose>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    blocks(agent, &agent.history.revision(agent.history.number(&revision)?).payload, &purpose)
}

pub async fn of_draft(
    State(demo): State<Demo>,
    Path((agent, base)): Path<(String, String)>,
    Body(mut purpose): Body<Purpose>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let base = agent.history.number(&base)?;
    let unsaved = purpose.payload.take().map(Payload);
    let payload = unsaved.as_ref().or(agent.history.draft(base).map(|draft| &draft.payload));
    blocks(agent, payload.ok_or_else(|| Problem::not_found("A draft of that revision"))?, &purpose)
}

fn blocks(agent: &Agent, payload: &Payload, purpose: &Purpose) -> Answer {
    if purpose.run_kind.as_deref().is_some_and(|kind| kind != "CONVERSATION") {
        return Err(Problem::invalid_field("runKind", "must be CONVERSATION"));
    }
    let Some(template) = payload.template() else { return failure("NO_DEFINITION", "The agent has no prompt.") };
    if let Some(fault) = payload.template_fault() {
        return failure("TEMPLATE_ERROR", &fault);
    }
    let active = [
        ("identity", "Identity", agent.script.identity.as_deref().unwrap_or(&agent.name), true),
        ("author_prompt", "Your prompt", template, agent.script.shows_prompt_text),
        ("natural_silence", "Natural silence", "When a message needs no answer, send none.", true),
    ];
    let active = active.into_iter().enumerate().map(|(ordinal, (descriptor, title, text, is_shown))| {
        let chars = text.chars().count();
        let mut block =
            json!({ "descriptor": descriptor, "title": title, "state": "ACTIVE", "ordinal": ordinal, "chars": chars });
        if is_shown {
            block["text"] = json!(text);
        }
        block
    });
    let inactive = json!({
        "descriptor": "knowledge_base",
        "title": "Knowledge base",
        "state": "NOT_APPLICABLE",
        "why": "No knowledge base is attached.",
    });
    let blocks: Vec<_> = active.chain([inactive]).collect();
    Ok(Json(json!({ "steps": [{ "stepId": "respond", "stepName": "Respond", "blocks": blocks }] })))
}

fn failure(kind: &str, message: &str) -> Answer {
    Ok(Json(json!({ "steps": [], "error": { "kind": kind, "message": message } })))
}
