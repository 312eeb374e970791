//! The tools that a run called, read from its trace.

use std::sync::Arc;

use api::ids::Id;
use by_address::ByAddress;
use leptos::prelude::*;
use model::{
    format::duration,
    runs::trace::{ToolUse, tool_uses},
};
use state::{agent::use_agent, queries, query::use_query};
use widgets::{disclosure::Disclosure, tool_details::ToolDetails, windowed::Windowed};

use crate::loaded::Loaded;

pub const TRACE_IS_GONE: &str = "This run's trace is gone or was never kept, so its tool calls are not known.";

#[component]
pub fn ToolCalls(run: Id, #[prop(optional)] opened: bool) -> impl IntoView {
    let agent = use_agent();
    let trace = use_query(move || Some(queries::runs::trace(&agent.id(), &run)));
    view! {
        <Loaded query=trace what="the tool calls" lines=2 let:steps>
            {match steps.as_deref().map(tool_uses) {
                None => view! { <p class="note">{TRACE_IS_GONE}</p> }.into_any(),
                Some(tools) if tools.is_empty() => view! { <p class="note">"This run called no tools."</p> }.into_any(),
                Some(tools) => {
                    let rows: Vec<Arc<ToolUse>> = tools.into_iter().map(Arc::new).collect();
                    view! {
                        <Windowed tag="ol" class="tool-calls" rows key=|tool| ByAddress(tool.clone()) let:tool>
                            <ToolCall tool opened />
                        </Windowed>
                    }
                        .into_any()
                }
            }}
        </Loaded>
    }
}

#[component]
fn ToolCall(tool: Arc<ToolUse>, opened: bool) -> impl IntoView {
    let time = tool.duration_ms.map(|ms| format!(" · {}", duration(ms))).unwrap_or_default();
    let summary = format!("{}{time}{}", tool.name, if tool.failed { " · failed" } else { "" });
    view! {
        <li>
            <Disclosure summary open=RwSignal::new(opened)>
                <ToolDetails tool=ToolUse::clone(&tool) />
            </Disclosure>
        </li>
    }
}
