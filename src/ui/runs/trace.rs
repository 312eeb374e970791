//! A run's trace: as a tree on its page, and as a list of tool calls elsewhere.

use leptos::prelude::*;

use crate::{
    api::{
        ids::Id,
        runs::{self, StepStatus, TraceStep},
    },
    model::{
        format::duration,
        runs::trace::{ToolUse, error_of, tool_use, tool_uses},
    },
    ui::{
        agents::scope::AgentScope,
        load::Load,
        widgets::{
            controls::disclosure,
            message_text::code_block,
            status::{Tone, badge, group, note, span},
        },
    },
};

pub const GONE: &str = "This run's trace is gone or was never kept, so its tool calls are not known.";

/// `None` where the server has no trace, which is not the same as a run that called no tool.
pub type Steps = Option<Vec<TraceStep>>;

pub fn load(agent: AgentScope, run: Option<Id>) -> Load<Steps> {
    Load::when(agent.session, move |client| {
        let read = runs::trace(&agent.id(), run.as_ref()?);
        Some(async move {
            match client.get(read).await {
                Err(error) if matches!(error.status(), Some(404 | 410)) => Ok(None),
                answer => Ok(answer?.trace.map(|trace| trace.traces).filter(|steps| !steps.is_empty())),
            }
        })
    })
}

pub fn tree(steps: &[TraceStep]) -> AnyView {
    branch(steps, steps.iter().filter_map(|step| step.duration).fold(0.0, f64::max))
}

fn branch(steps: &[TraceStep], longest_ms: f64) -> AnyView {
    let item = |step: &TraceStep| {
        let tool = tool_use(step);
        let name = tool.as_ref().map(|tool| tool.name.clone()).or(step.display_name.clone());
        let share = step
            .duration
            .filter(|_| longest_ms > 0.0)
            .map(|ms| format!("{}%", (ms / longest_ms * 100.0).clamp(0.5, 100.0)));
        let head = vec![
            badge(step.kind.label(), Tone::Neutral),
            span(if tool.is_some() { "tool-name" } else { "title" }, name.unwrap_or_else(|| "Unnamed step".into())),
            (step.status == StepStatus::Error).then(|| badge("Failed", Tone::Bad)).into_any(),
            view! { <span class="meter"><span style:width=share></span></span> }.into_any(),
            span("step-time", step.duration.map(duration).unwrap_or_default()),
        ];
        let details = tool.map_or_else(
            || error_of(step).map(|error| labelled("Error", &error)).into_any(),
            |tool| tool_details(&tool),
        );
        let inner = (!step.steps.is_empty()).then(|| branch(&step.steps, longest_ms));
        view! { <li>{group("step", head)}{details}{inner}</li> }.into_any()
    };
    view! { <ol class="trace">{steps.iter().map(item).collect::<Vec<_>>()}</ol> }.into_any()
}

fn labelled(label: &'static str, text: &str) -> AnyView {
    group("labelled", vec![note(label), code_block(text)])
}

fn tool_details(tool: &ToolUse) -> AnyView {
    let parts = [("Arguments", &tool.arguments), ("Result", &tool.result), ("Error", &tool.error)];
    group("tool-details", parts.into_iter().filter_map(|(label, text)| Some(labelled(label, text.as_ref()?))).collect())
}

pub fn tool_calls(trace: Load<Steps>, opened: bool) -> AnyView {
    trace.view("the tool calls", 2, move |steps| {
        let Some(tools) = steps.as_deref().map(tool_uses) else { return note(GONE) };
        if tools.is_empty() {
            return note("This run called no tools.");
        }
        let call = |tool: ToolUse| {
            let time = tool.duration_ms.map(|ms| format!(" · {}", duration(ms))).unwrap_or_default();
            let summary = format!("{}{time}{}", tool.name, if tool.failed { " · failed" } else { "" });
            disclosure(summary, RwSignal::new(opened), Callback::new(move |()| tool_details(&tool)))
        };
        group("tool-calls", tools.into_iter().map(call).collect())
    })
}
