//! What production did with the same message.

use leptos::prelude::*;

use super::workbench::Workbench;
use crate::ui::{
    reactive::{live, when},
    runs::trace::tool_calls,
    widgets::{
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
        _ => (!has_reply).then(|| paragraph("muted", "The agent left no reply to this message.".into())).into_any(),
    });
    let tools = if has_run {
        tool_calls(work.trace, false)
    } else {
        note("No run is named here, so production's tool calls are not known.")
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
            {tools}{outcome}{reply}
            {work.run.progress.alert("the production run")}
        </div>
    }
    .into_any()
}
