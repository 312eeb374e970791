//! What one tool call was given, and what came of it.

use leptos::prelude::*;
use model::runs::trace::ToolUse;

use crate::message_text::{CodeBlock, Sought};

#[component]
pub fn ToolDetails(tool: ToolUse, #[prop(optional)] sought: Sought) -> impl IntoView {
    let result = tool.result.filter(|result| Some(result) != tool.error.as_ref());
    let parts = [("Arguments", tool.arguments), ("Result", result), ("Error", tool.error)];
    let parts = parts
        .into_iter()
        .filter_map(|(label, text)| text.map(|text| view! { <LabelledCode label text sought=sought.clone() /> }));
    view! { <div class="tool-details">{parts.collect_view()}</div> }
}

#[component]
pub fn LabelledCode(label: &'static str, text: String, #[prop(optional)] sought: Sought) -> impl IntoView {
    view! {
        <div class="labelled">
            <p class="note">{label}</p>
            <CodeBlock text sought />
        </div>
    }
}
