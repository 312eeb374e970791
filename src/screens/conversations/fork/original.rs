//! The reply that the customer got, and what its run did.

use api::runs::RunStatus;
use leptos::prelude::*;
use model::route::{AgentPage, Params};
use parts::{loaded::LoadFailure, tool_calls::ToolCalls};
use state::agent::use_agent;
use widgets::{
    message_text::{CodeBlock, MessageText},
    status::{Badge, RunBadge},
};

use super::context::use_panel;

#[component]
pub fn Original() -> impl IntoView {
    let panel = use_panel();
    let exchange = panel.fork.read_untracked().original.clone();
    let status = Memo::new(move |_| panel.original.read().status);
    let explanation = Memo::new(move |_| panel.original.read().explanation(&panel.fork.read()));
    let error = Memo::new(move |_| panel.original.read().error.clone());
    let outcome = move || {
        let explanation = explanation.get().filter(|_| !panel.run.is_loading())?;
        if status.get() != RunStatus::Failed {
            return Some(view! { <p class="muted">{explanation}</p> }.into_any());
        }
        let error = error.get().map(|text| view! { <CodeBlock text /> });
        Some(
            view! {
                <div class="run-error">
                    <p class="title">{explanation}</p>
                    {error}
                </div>
            }
            .into_any(),
        )
    };
    let tools = match exchange.run {
        Some(run) => view! { <ToolCalls run /> }.into_any(),
        None => view! { <UnknownRun has_reply=exchange.reply.is_some() /> }.into_any(),
    };
    let revision = move || panel.original.read().revision;
    let is_unusual = move || !matches!(status.get(), RunStatus::Completed | RunStatus::Unknown);
    view! {
        <div class="card original" role="group" aria-label="Original">
            <div class="card-head">
                <h3>"Original"</h3>
                {move || revision().map(|number| view! { <Badge label=format!("Revision {number}") /> })}
                {move || is_unusual().then(|| view! { <RunBadge status=status.get() /> })}
            </div>
            {outcome}
            {exchange.reply.map(|text| view! { <MessageText text /> })}
            {tools}
            <LoadFailure query=panel.run what="the original run" />
        </div>
    }
}

#[component]
fn UnknownRun(has_reply: bool) -> impl IntoView {
    let runs = use_agent().link(AgentPage::Runs, &Params::default().with("customer", true));
    view! {
        <div class="inline">
            <p class="note">"The transcript names no run for this turn, so its tool calls are not known."</p>
            {(!has_reply)
                .then(|| {
                    view! {
                        <a class="note" href=runs>
                            "Look for its run"
                        </a>
                    }
                })}
        </div>
    }
}
