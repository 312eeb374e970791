//! One call of a real run: an action laid open, or any call as a line that opens.

use leptos::prelude::*;
use model::{
    actions::{facts::Facts, kinds::ToolKind},
    format::duration,
    runs::trace::ToolUse,
};

use crate::{
    disclosure::Disclosure,
    facts::FactTable,
    message_text::{CodeBlock, Sought},
    status::{Badge, Tone},
    tool_details::ToolDetails,
};

/// `found` is set while a search is at this call, whose full data then shows with the matches marked.
#[component]
pub fn ActionCall(
    call: ToolUse,
    title: String,
    kind: ToolKind,
    #[prop(optional, into)] found: Signal<Option<String>>,
    /// Leaves the result to the full data.
    #[prop(optional)]
    brief: bool,
) -> impl IntoView {
    let (outcome, tone) = if call.failed { ("Failed", Tone::Bad) } else { ("Done", Tone::Neutral) };
    let table =
        |label: &'static str, facts: Facts| (!facts.rows.is_empty()).then(|| view! { <FactTable label facts /> });
    let arguments = call.arguments.as_deref().and_then(|text| table("Arguments", Facts::of_arguments(text)));
    let result = call.result.as_deref().filter(|result| !brief && Some(*result) != call.error.as_deref());
    let result = result.and_then(|text| table("Result", Facts::of_result(text)));
    let error = call.error.clone().map(|text| view! { <div class="run-error"><CodeBlock text /></div> });
    view! {
        <div class="action" role="group" aria-label=format!("{}: {title}", kind.label())>
            <div class="inline">
                <Badge label=kind.label() tone=Tone::Accent />
                <span class="title" dir="auto">
                    {title.clone()}
                </span>
                <Badge label=outcome tone />
            </div>
            <div class="action-facts">{arguments} {result}</div>
            {error}
            <CallData summary=format!("Full data of {}", call.name) call found />
        </div>
    }
}

#[component]
pub fn FoldedCall(
    call: ToolUse,
    title: String,
    #[prop(optional, into)] found: Signal<Option<String>>,
) -> impl IntoView {
    let time = call.duration_ms.map(|ms| format!(" · {}", duration(ms))).unwrap_or_default();
    let summary = format!("{title}{time}{}", if call.failed { " · failed" } else { "" });
    view! { <CallData summary call found /> }
}

#[component]
fn CallData(summary: String, call: ToolUse, found: Signal<Option<String>>) -> impl IntoView {
    let open = RwSignal::new(found.read_untracked().is_some());
    Effect::new(move || {
        if found.read().is_some() {
            open.set(true);
        }
    });
    let call = StoredValue::new(call);
    let details = move || {
        let sought = found.get().map(|needle| Sought { needle, current: Some(0).into() }).unwrap_or_default();
        view! { <ToolDetails tool=call.get_value() sought /> }
    };
    view! {
        <Disclosure summary open>
            {details}
        </Disclosure>
    }
}
