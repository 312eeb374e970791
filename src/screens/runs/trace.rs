//! A run's trace as a tree.

use std::sync::Arc;

use api::runs::{StepStatus, TraceStep};
use leptos::{attr::custom::custom_attribute, prelude::*};
use model::{
    format::duration,
    runs::{
        outline::{StepPath, outline, step_at},
        trace::{error_of, tool_use},
    },
};
use parts::tool_calls::TRACE_IS_GONE;
use state::{navigation::use_navigation, queries::runs::Steps};
use widgets::{
    status::{Badge, Empty, Tone},
    tool_details::{LabelledCode, ToolDetails},
    windowed::Windowed,
};

/// A very deep trace stops stepping in before it runs out of room.
const DEEPEST_INDENT: usize = 7;

#[component]
pub fn Trace(steps: Arc<Steps>) -> impl IntoView {
    let Some(top) = steps.as_deref() else {
        return view! { <Empty title="No trace" advice=TRACE_IS_GONE /> }.into_any();
    };
    let rows = outline(top);
    let longest_ms = top.iter().filter_map(|step| step.duration).fold(0.0, f64::max);
    let row = move |path: StepPath| Some(step_row(step_at(steps.as_deref()?, &path)?, path.len(), longest_ms));
    let heights = use_navigation().remembered("trace");
    view! { <Windowed tag="ol" class="trace" rows key=StepPath::clone heights children=row /> }.into_any()
}

/// `level` is 1 for a step at the top.
fn step_row(step: &TraceStep, level: usize, longest_ms: f64) -> impl IntoView + use<> {
    let tool = tool_use(step);
    let name = tool.as_ref().map(|tool| tool.name.clone()).or(step.display_name.clone());
    let name_class = if tool.is_some() { "tool-name" } else { "title" };
    let share = step.duration.filter(|_| longest_ms > 0.0).map(|ms| (ms / longest_ms * 100.0).clamp(0.5, 100.0));
    let details = match tool {
        Some(tool) => view! { <ToolDetails tool /> }.into_any(),
        None => error_of(step).map(|text| view! { <LabelledCode label="Error" text /> }).into_any(),
    };
    view! {
        <li
            {..custom_attribute("aria-level", level.to_string())}
            style=("--indent", (level - 1).min(DEEPEST_INDENT).to_string())
        >
            <div class="step">
                <Badge label=step.kind.label() />
                <span class=name_class dir="auto">
                    {name.unwrap_or_else(|| "Unnamed step".into())}
                </span>
                {(step.status == StepStatus::Error).then(|| view! { <Badge label="Failed" tone=Tone::Bad /> })}
                <span class="meter">
                    <span style:width=share.map(|share| format!("{share}%"))></span>
                </span>
                <span class="step-time">{step.duration.map(duration)}</span>
            </div>
            {details}
        </li>
    }
}
