//! What someone does in Fruxon's console meanwhile. It stays out of the request log, and no fault touches it.

use axum::{Json, extract::State, http::StatusCode};
use serde::Deserialize;
use serde_json::json;

use crate::{
    api::extract::{Body, Query},
    problem::{Answer, Problem},
    sandbox::Verdict,
    state::Demo,
    workspace::{Draft, History},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    answer: Word,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Word {
    Approve,
    Reject,
}

pub async fn answer_approvals(State(demo): State<Demo>, Body(decision): Body<Decision>) -> StatusCode {
    let sandboxes = &mut demo.lock().sandboxes;
    for approval in sandboxes.approvals.iter_mut().filter(|approval| approval.is_pending_in_fork()) {
        if decision.answer == Word::Approve {
            sandboxes.writes.push(approval.write.clone());
            approval.decide(Verdict::Approved);
        } else {
            approval.decide(Verdict::Rejected);
        }
    }
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
pub struct OfAgent {
    agent: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    agent: String,
    prompt: String,
}

pub async fn read_prompt(State(demo): State<Demo>, Query(of): Query<OfAgent>) -> Answer {
    let draft = opened_draft(&demo.lock().workspace.agent(&of.agent)?.history);
    Ok(Json(json!({ "prompt": draft.payload.template() })))
}

pub async fn save_prompt(State(demo): State<Demo>, Body(edit): Body<Edit>) -> Answer<StatusCode> {
    let mut world = demo.lock();
    let history = &mut world.workspace.agent_mut(&edit.agent)?.history;
    let mut draft = opened_draft(history);
    let template = draft.payload.0.pointer_mut("/definition/systemPrompt/template");
    *template.ok_or_else(|| Problem::not_found("The prompt"))? = edit.prompt.into();
    history.save_draft(draft.base, draft.payload);
    Ok(StatusCode::NO_CONTENT)
}

/// What the editor opens: the draft, or else the deployed revision.
fn opened_draft(history: &History) -> Draft {
    let base = history.current();
    let unsaved = || Draft { base, version: 0, payload: history.revision(base).payload.clone() };
    history.runnable_draft().cloned().unwrap_or_else(unsaved)
}
