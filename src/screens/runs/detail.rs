//! One run: its facts, its error and its trace.

use std::sync::Arc;

use api::{
    ids::Id,
    runs::{Run, RunStatus},
};
use leptos::prelude::*;
use model::{
    format::{NO_VALUE, cost, duration, or_none},
    runs::{notes, trace::failure},
};
use parts::{customer::CustomerName, loaded::Loaded, open_conversation::OpenConversation};
use platform::text::preview;
use state::{
    agent::use_agent, config::use_config, queries, query::use_query, session::use_session, settings::use_settings,
};
use widgets::{
    button::ExternalLink,
    message_text::CodeBlock,
    status::{Empty, Figure, Notice, RunBadge, Tone},
};

use crate::{trace::Trace, words::Words};

#[component]
pub fn RunScreen(id: Id) -> impl IntoView {
    let agent = use_agent();
    let short_id = preview(id.as_str(), 12);
    agent.set_title(move || format!("Run {short_id}"));
    let run = use_query(move || Some(queries::runs::one(&agent.id(), &id)));
    view! {
        <div class="page">
            <Loaded query=run what="the run" lines=6 let:run>
                <Head run=run.clone() />
                {run.customers().next().map(|_| view! { <Words run=run.clone() /> })}
                <Facts run=run.clone() />
                <Outcome run />
            </Loaded>
        </div>
    }
}

#[component]
fn Head(run: Arc<Run>) -> impl IntoView {
    let console = use_config().run_link(&use_session().workspace(), &use_agent().id(), &run.id);
    let title = preview(run.subject.as_deref().unwrap_or("Run"), 300);
    let status = run.status;
    let id = run.id.to_string();
    let customer = run.customers().next().cloned();
    view! {
        <div class="page-head">
            <div>
                <div class="inline">
                    <h2 dir="auto">{title}</h2>
                    <RunBadge status />
                </div>
                <p class="note">{id}</p>
            </div>
            <div class="actions">
                {match customer {
                    Some(id) => {
                        view! {
                            <CustomerName id />
                            <OpenConversation run class="primary" />
                        }
                            .into_any()
                    }
                    None => {
                        view! { <p class="note">"This run has no customer, so it has no conversation."</p> }.into_any()
                    }
                }}
                <ExternalLink class="button" href=console>
                    "Open in the Fruxon console"
                </ExternalLink>
            </div>
        </div>
    }
}

#[component]
fn Facts(run: Arc<Run>) -> impl IntoView {
    let agent = use_agent();
    let settings = use_settings();
    move || {
        let started = run.start_time.map_or(NO_VALUE.into(), |at| settings.moment(at));
        let (date, time) = started.split_once(", ").unwrap_or(("", &started));
        let comment = run.agent_revision.and_then(|number| agent.comment(number));
        view! {
            <dl class="figures">
                <Figure label="Started" value=time details=vec![date.into()] />
                <Figure
                    label="Revision"
                    value=run.agent_revision.map_or(NO_VALUE.into(), |number| number.to_string())
                    details=Vec::from_iter(comment)
                />
                <Figure label="Duration" value=or_none(run.duration_ms().map(|ms| ms as f64), duration) />
                <Figure label="Cost" value=or_none(run.total_cost, cost) />
            </dl>
        }
    }
}

/// Why the run failed or never ran, and its trace.
#[component]
fn Outcome(run: Arc<Run>) -> impl IntoView {
    let agent = use_agent();
    let id = run.id.clone();
    let rejection = notes::rejection(&run);
    let caveats =
        [notes::waiting(&run).map(|text| (text, Tone::Accent)), notes::delivery(&run).map(|text| (text, Tone::Warn))];
    let failed = run.status == RunStatus::Failed;
    let ran = run.status != RunStatus::Rejected;
    let trace = use_query(move || ran.then(|| queries::runs::trace(&agent.id(), &id)));
    let reason = move || {
        let from_trace = trace.data().filter(|_| failed).and_then(|steps| failure(steps.as_deref()?));
        let text = from_trace.or(rejection.clone())?;
        Some(view! {
            <div class="run-error">
                <p class="title">{if failed { "Why it failed" } else { "Why it did not run" }}</p>
                <CodeBlock text />
            </div>
        })
    };
    view! {
        {caveats.into_iter().flatten().map(|(text, tone)| view! { <Notice text tone /> }).collect_view()}
        {reason}
        <section class="panel">
            <div class="panel-head">
                <h2>"Trace"</h2>
            </div>
            {(!ran).then(|| view! { <Empty title="No trace" advice="This run was rejected before it started." /> })}
            <Loaded query=trace what="the trace" lines=4 let:steps>
                <Trace steps />
            </Loaded>
        </section>
    }
}
