//! The tools of an integration, as the scripts use them, and how often an agent called each.

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::json;

use super::{extract::Query, paging::Paging};
use crate::{
    clock::{DAY, now_ms},
    problem::{Answer, Problem},
    script::{CALLS, Call, CallKind},
    state::Demo,
    workspace::Origin,
};

/// The built-in tools cannot be listed, since it is not known that the real API lists them.
pub async fn list(Path(integration): Path<String>, Query(paging): Query<Paging>) -> Answer {
    let own = CALLS.values().filter_map(|call| Some((call.tool.strip_prefix(&format!("{integration}."))?, call)));
    let tools: BTreeMap<&str, &Call> = own.filter(|_| integration != "system").collect();
    if tools.is_empty() {
        return Err(Problem::not_found("The integration"));
    }
    paging.page(tools, |(id, call)| {
        let writes = matches!(call.kind, CallKind::Write | CallKind::Send);
        let action_type = if writes { "IRREVERSIBLE" } else { "READ_ONLY" };
        json!({ "id": id, "integrationId": integration, "displayName": call.title, "actionType": action_type })
    })
}

#[derive(Deserialize)]
pub struct UsageWindow {
    origin: Option<Origin>,
    from: Option<i64>,
    to: Option<i64>,
}

pub async fn usage(State(demo): State<Demo>, Path(agent): Path<String>, Query(asked): Query<UsageWindow>) -> Answer {
    let world = demo.lock();
    let to = asked.to.unwrap_or_else(now_ms);
    let window = asked.from.unwrap_or(to.saturating_sub(30 * DAY))..to;
    let origin = asked.origin.unwrap_or(Origin::Production);
    let runs = world.workspace.agent(&agent)?.listable_runs().iter();
    let mut calls_by_tool = BTreeMap::<&str, Vec<(&Call, bool)>>::new();
    for step in runs.filter(|run| run.origin == origin && window.contains(&run.start)).flat_map(|run| run.tool_steps())
    {
        calls_by_tool.entry(&step.0.tool).or_default().push(step);
    }
    let row = |(tool, steps): (&str, Vec<(&Call, bool)>)| {
        let errors = steps.iter().filter(|(_, failed)| *failed).count();
        json!({ "toolKey": tool, "displayName": steps[0].0.title, "invocations": steps.len(), "errors": errors })
    };
    Ok(Json(json!({ "tools": calls_by_tool.into_iter().map(row).collect::<Vec<_>>() })))
}
