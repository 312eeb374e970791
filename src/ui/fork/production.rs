//! What production did with the same message.

use leptos::prelude::*;

use super::workbench::Workbench;
use crate::model::route::{AgentPage, Query};
use crate::ui::{
    reactive::{live, when},
    runs::trace::tool_calls,
    widgets::{
        controls::link,
        message_text::{code_block, prose},
        status::{Tone, badge, group, note, paragraph},
    },
};

pub fn view(work: Workbench) -> AnyView {
    let exchange = work.bench.read_untracked().production.clone();
    let (has_reply, has_run) = (exchange.reply.is_some(), exchange.run.is_some());
    let badges = live(move || {
        let run = work.production.read();
        let revision = run.revision.map(|number| badge(&format!("Revision {number}"), Tone::Neutral));
        vec![revision.into_any(), run.failed.then(|| badge("Failed", Tone::Bad)).into_any()].into_any()
    });
    let outcome = live(move || match work.production.get() {
        run if run.failed => {
            let title = if has_reply { "The run failed." } else { "The run failed and left no reply." };
            group(
                "run-error",
                vec![paragraph("title", title.into()), run.error.map(|error| code_block(&error)).into_any()],
            )
        }
        _ if has_reply => ().into_any(),
        _ if has_run => paragraph("muted", "The agent left no reply to this message.".into()),
        _ => paragraph("muted", "No reply is recorded: the agent stayed silent, or its run failed.".into()),
    });
    let tools = if has_run {
        tool_calls(work.trace, false)
    } else {
        let failed_runs =
            work.agent.link(AgentPage::Runs, &Query::default().with("status", "FAILED").with("customer", true));
        let way = (!has_reply).then(|| link("Open it from a failed run to see the error".into(), "note", failed_runs));
        group(
            "inline",
            vec![note("The transcript names no run for this turn, so its tool calls are not known."), way.into_any()],
        )
    };
    // Once the reply stands beside an attempt's, a copy up here would only push the results down.
    let stands_beside = move || {
        let compared = work
            .forks
            .machine
            .read()
            .results()
            .any(|attempt| attempt.turns.first().is_some_and(|turn| turn.reply().is_some()));
        compared && work.baseline.read().attempt.is_none()
    };
    let reply = when(move || !stands_beside(), move || exchange.reply.as_deref().map(prose).into_any());
    view! {
        <div class="card production">
            <div class="card-head"><h3>"Production"</h3>{badges}</div>
            {outcome}{reply}{tools}
            {work.run.progress.alert("the production run")}
        </div>
    }
    .into_any()
}
