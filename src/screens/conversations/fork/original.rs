//! The reply that the customer got, and what its run did.

use std::sync::Arc;

use api::runs::RunStatus;
use leptos::prelude::*;
use model::{
    actions::kinds::ToolKinds,
    cases::ORIGINAL,
    route::{AgentPage, Params},
    runs::turns::TurnRun,
};
use parts::{
    loaded::LoadFailure,
    tool_calls::{RunCalls, TRACE_IS_GONE},
};
use state::agent::use_agent;
use widgets::{
    message_text::{CodeBlock, MessageText},
    status::RunBadge,
};

use super::{context::use_panel, findings::SuggestChecks};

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
    let has_reply = exchange.reply.is_some();
    let tools = Memo::new(move |_| panel.original.read().tools.clone());
    let calls = move || {
        let Some(id) = exchange.run.clone() else { return Some(view! { <UnknownRun has_reply /> }.into_any()) };
        let Some(calls) = tools.get() else {
            return panel.trace.data().map(|_| view! { <p class="note">{TRACE_IS_GONE}</p> }.into_any());
        };
        let run = Arc::new(TurnRun {
            id,
            calls: Some(calls),
            kinds: ToolKinds::clone(&panel.kinds.read()),
            ..TurnRun::default()
        });
        Some(untrack(|| view! { <RunCalls run brief=true /> }.into_any()))
    };
    let revision = move || panel.original.read().revision;
    let is_unusual = move || !matches!(status.get(), RunStatus::Completed | RunStatus::Unknown);
    view! {
        <div class="side original" role="group" aria-label="Original">
            <div class="side-head">
                <div class="inline">
                    <h3>"Original"</h3>
                    <span class="note">{move || revision().map(|number| format!("revision {number}"))}</span>
                    {move || is_unusual().then(|| view! { <RunBadge status=status.get() /> })}
                </div>
                <p class="note">"What really happened"</p>
            </div>
            <div class="card turn">
                {calls}
                {outcome}
                {exchange.reply.map(|text| view! { <MessageText text /> })}
                <LoadFailure query=panel.trace what="the tool calls" />
                <LoadFailure query=panel.run what="the original run" />
                <div class="card-foot">
                    <SuggestChecks name=ORIGINAL />
                </div>
            </div>
        </div>
    }
}

#[component]
fn UnknownRun(has_reply: bool) -> impl IntoView {
    let runs = use_agent().link(AgentPage::Runs, &Params::default().with("customer", true));
    view! {
        <div class="inline">
            <p class="note">"No run is recorded for this message, so its tool calls are not known."</p>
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
