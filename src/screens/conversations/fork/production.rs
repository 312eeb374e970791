//! What production did with the same message.

use leptos::prelude::*;
use model::route::{AgentPage, Query};
use parts::{loaded::LoadFailure, tool_calls::ToolCalls};
use state::agent::use_agent;
use widgets::{
    message_text::{CodeBlock, MessageText},
    status::{Badge, Tone},
};

use super::context::use_panel;

#[component]
pub fn Production() -> impl IntoView {
    let panel = use_panel();
    let exchange = panel.fork.read_untracked().production.clone();
    let (has_reply, has_run) = (exchange.reply.is_some(), exchange.run.is_some());
    let outcome = move || match panel.production.get() {
        run if run.failed => view! {
            <div class="run-error">
                <p class="title">{if has_reply { "The run failed." } else { "The run failed and left no reply." }}</p>
                {run.error.map(|text| view! { <CodeBlock text /> })}
            </div>
        }
        .into_any(),
        _ if has_reply => ().into_any(),
        _ if has_run => view! { <p class="muted">"The agent left no reply to this message."</p> }.into_any(),
        _ => view! { <p class="muted">"No reply is recorded: the agent stayed silent, or its run failed."</p> }
            .into_any(),
    };
    let failed_runs =
        use_agent().link(AgentPage::Runs, &Query::default().with("status", "FAILED").with("customer", true));
    let tools = match exchange.run {
        Some(run) => view! { <ToolCalls run /> }.into_any(),
        None => view! {
            <div class="inline">
                <p class="note">"The transcript names no run for this turn, so its tool calls are not known."</p>
                {(!has_reply).then(|| view! { <a class="note" href=failed_runs>"Open it from a failed run to see the error"</a> })}
            </div>
        }
        .into_any(),
    };
    // Once the reply stands beside an attempt's, a copy up here would only push the results down.
    let stands_beside = move || {
        let machine = panel.forks.machine.read();
        let is_compared =
            machine.results().any(|attempt| attempt.turns.first().is_some_and(|turn| turn.reply().is_some()));
        is_compared && panel.baseline.read().attempt.is_none()
    };
    view! {
        <div class="card production">
            <div class="card-head">
                <h3>"Production"</h3>
                {move || panel.production.read().revision.map(|number| view! { <Badge label=format!("Revision {number}") /> })}
                {move || panel.production.read().failed.then(|| view! { <Badge label="Failed" tone=Tone::Bad /> })}
            </div>
            {outcome}
            <Show when=move || !stands_beside()>{exchange.reply.clone().map(|text| view! { <MessageText text /> })}</Show>
            {tools}
            <LoadFailure query=panel.run what="the production run" />
        </div>
    }
}
