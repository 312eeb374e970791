//! What a trace says about a run's tools and its failure.

use api::runs::{StepKind, StepStatus, TraceStep};
use serde_json::Value;

use crate::{failures::reading::fatal_step, format::json};

#[derive(Clone, Debug, PartialEq)]
pub struct ToolUse {
    /// `integration.tool`
    pub name: String,
    pub arguments: Option<String>,
    pub result: Option<String>,
    pub error: Option<String>,
    pub failed: bool,
    pub duration_ms: Option<f64>,
}

/// `integration.tool`, or `None` for a step that is no tool call.
pub fn tool_name(step: &TraceStep) -> Option<String> {
    if step.kind != StepKind::Tool && step.tool_trace.is_null() {
        return None;
    }
    let part = |key: &str| step.tool_trace.get("tool")?.get(key)?.as_str().filter(|text| !text.is_empty());
    Some(match (part("integrationId"), part("id")) {
        (Some(integration), Some(tool)) => format!("{integration}.{tool}"),
        (_, tool) => tool.or(step.display_name.as_deref()).unwrap_or("Unnamed tool").to_owned(),
    })
}

pub fn tool_use(step: &TraceStep) -> Option<ToolUse> {
    Some(ToolUse {
        name: tool_name(step)?,
        arguments: step.tool_trace.get("parameters").and_then(json),
        result: ["jsonValue", "strValue"].into_iter().find_map(|key| json(step.result.get(key)?)),
        error: error_of(step),
        failed: has_failed(step),
        duration_ms: step.duration,
    })
}

pub fn error_of(step: &TraceStep) -> Option<String> {
    step.error.get("message").and_then(Value::as_str).map(str::to_owned).or_else(|| json(&step.error))
}

pub fn has_failed(step: &TraceStep) -> bool {
    step.status == StepStatus::Error || error_of(step).is_some_and(|text| !text.trim().is_empty())
}

/// In the order in which they were called.
pub fn tool_uses(steps: &[TraceStep]) -> Vec<ToolUse> {
    steps.iter().flat_map(|step| tool_use(step).into_iter().chain(tool_uses(&step.steps))).collect()
}

/// The error that ended the run.
pub fn failure(steps: &[TraceStep]) -> Option<String> {
    error_of(fatal_step(steps)?)
}
