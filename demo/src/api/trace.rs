//! A run's trace, built from the take that it played.

use axum::{
    Json,
    extract::{Path, State},
};
use serde_json::{Value, json};

use super::runs;
use crate::{
    problem::{Answer, Problem},
    script::{Call, CallKind, fill},
    state::Demo,
    workspace::{Run, Status},
};

pub async fn get(State(demo): State<Demo>, Path((agent, run)): Path<(String, String)>) -> Answer {
    let world = demo.lock();
    let run = runs::find(world.workspace.agent(&agent)?, &run)?;
    if run.status == Status::Rejected {
        return Err(Problem::not_found("The trace"));
    }
    let root = if run.pre_gated { step("Relevance check", "JUDGE", run.duration, None) } else { flow_step(run) };
    Ok(Json(json!({ "status": run.status, "trace": { "traces": [root] } })))
}

fn flow_step(run: &Run) -> Value {
    let calls = run.tool_steps();
    let failure = run.failure.map(|template| run.error_text(template));

    let mut steps = Vec::new();
    let mut time_left = run.duration;
    let mut spend = |percent: i64| {
        let duration = time_left * percent / 100;
        time_left -= duration;
        duration
    };
    if !calls.is_empty() {
        steps.push(step("Choose tools", "LLM_STEP", spend(28), None));
    }
    for (call, has_failed) in calls {
        let error = match call.kind {
            CallKind::Broken => Some(call.result.clone()),
            _ => run.tool_error.filter(|_| has_failed).map(|template| run.error_text(template)),
        };
        steps.push(tool_step(call, run.order, spend(17), error.as_deref()));
    }
    // A generated run that a tool brought down never got to its answer.
    if run.status == Status::Completed || (run.status == Status::Failed && run.tool_error.is_none()) {
        steps.push(step("Write the answer", "LLM_STEP", spend(100), failure.as_deref()));
    }
    let mut flow = step("Respond", "FLOW_STEP", run.duration, failure.as_deref());
    flow["steps"] = json!(steps);
    flow
}

fn tool_step(call: &Call, order: u32, duration: i64, error: Option<&str>) -> Value {
    let result = fill(&call.result, order);
    let (integration, tool) = call.tool.split_once('.').unwrap_or_default();
    let mut step = step(&call.title, "TOOL", duration, error);
    step["toolTrace"] =
        json!({ "tool": { "integrationId": integration, "id": tool }, "parameters": call.arguments(order) });
    if error.is_none() {
        step["result"] = match serde_json::from_str::<Value>(&result) {
            Ok(value) => json!({ "strValue": null, "jsonValue": value }),
            Err(_) => json!({ "strValue": result, "jsonValue": null }),
        };
    }
    step
}

fn step(name: &str, step_type: &str, duration: i64, error: Option<&str>) -> Value {
    let status = if error.is_some() { "ERROR" } else { "SUCCESS" };
    json!({ "displayName": name, "type": step_type, "status": status, "error": error, "duration": duration })
}
