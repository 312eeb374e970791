//! Held writes, of forks and of production alike.

use axum::{
    Extension, Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    auth::Caller,
    extract::{Body, Query, id_before},
    paging::Paging,
};
use crate::{
    problem::{Answer, Problem},
    sandbox::{Approval, ApprovalStatus, Verdict},
    state::Demo,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Filter {
    agent_id: Option<String>,
    status: Option<ApprovalStatus>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    text: String,
}

pub async fn list(State(demo): State<Demo>, Query(filter): Query<Filter>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let approvals: Vec<_> = (world.sandboxes.approvals.iter().rev())
        .filter(|approval| filter.agent_id.as_ref().is_none_or(|agent| *agent == approval.agent))
        .filter(|approval| filter.status.is_none_or(|status| status == approval.status()))
        .collect();
    paging.page(approvals, approval_json)
}

pub async fn get(State(demo): State<Demo>, Path((agent, id)): Path<(String, String)>) -> Answer {
    Ok(Json(approval_json(find(&mut demo.lock().sandboxes.approvals, &agent, &id)?)))
}

pub async fn respond(
    State(demo): State<Demo>,
    Extension(caller): Extension<Caller>,
    Path((agent, segment)): Path<(String, String)>,
    Body(reply): Body<Reply>,
) -> Answer {
    let sandboxes = &mut demo.lock().sandboxes;
    let approval = find(&mut sandboxes.approvals, &agent, id_before(":respond", &segment)?)?;
    if !caller.is_admin {
        return Err(Problem::forbidden("Answering an approval needs the Admin role on this agent."));
    }
    if approval.verdict.is_some() {
        return Err(Problem::conflict("The approval is no longer pending."));
    }
    // The platform looks for keywords too, so "do not approve" approves.
    if reply.text.to_lowercase().contains("approve") {
        sandboxes.writes.push(approval.write.clone());
        approval.decide(Verdict::Approved);
    } else {
        approval.decide(Verdict::Rejected);
    }
    Ok(Json(approval_json(approval)))
}

fn find<'a>(approvals: &'a mut [Approval], agent: &str, id: &str) -> Answer<&'a mut Approval> {
    let id = id.parse().ok();
    (approvals.iter_mut().find(|approval| Some(approval.id) == id && approval.agent == agent))
        .ok_or_else(|| Problem::not_found("The approval"))
}

fn approval_json(approval: &Approval) -> Value {
    let decision = match approval.verdict {
        Some(Verdict::Approved) => Some("APPROVE"),
        Some(Verdict::Rejected) => Some("REJECT"),
        Some(Verdict::Expired) | None => None,
    };
    json!({
        "id": approval.id,
        "agentId": approval.agent,
        "toolKey": approval.write.tool,
        "proposedParameters": approval.write.arguments,
        "status": approval.status(),
        "decision": decision,
        "createdAt": approval.created,
        "expiresAt": approval.expires,
        "sessionId": approval.episode,
        "toolCallId": approval.tool_call_id,
    })
}
