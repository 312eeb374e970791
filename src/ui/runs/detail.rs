//! One run: its facts, its error and its trace.

use leptos::prelude::*;

use super::{
    open_conversation,
    trace::{self, GONE, Steps},
};
use crate::{
    api::{
        ids::Id,
        runs::{self, Run, RunStatus},
    },
    model::{
        format::{NO_VALUE, duration, or_none},
        runs::trace::failure,
    },
    ui::{
        agents::scope::AgentScope,
        browser::text::preview,
        load::Load,
        reactive::{live, nothing},
        widgets::{
            controls::external_link,
            customer::customer_name,
            message_text::code_block,
            status::{empty, figures, group, note, paragraph, run_badge},
        },
    },
};

pub fn page(agent: AgentScope, id: Id) -> AnyView {
    let short_id = preview(id.as_str(), 12);
    agent.set_title(move || format!("Run {short_id}"));
    let run = Load::new(agent.session, move |client| {
        let read = runs::get(&agent.id(), &id);
        async move { client.get(read).await }
    });
    group("page", vec![run.view("the run", 6, move |run| untrack(|| loaded(agent, run)))])
}

fn loaded(agent: AgentScope, run: &Run) -> AnyView {
    let never_ran = run.status == RunStatus::Rejected;
    let steps = trace::load(agent, (!never_ran).then(|| run.id.clone()));
    let trace = if never_ran {
        empty("No trace", "This run was rejected before it started.")
    } else {
        steps.view("the trace", 4, |steps| steps.as_deref().map_or_else(|| empty("No trace", GONE), trace::tree))
    };
    let trace = view! { <section class="panel"><div class="panel-head"><h2>"Trace"</h2></div>{trace}</section> };
    vec![head(agent, run), facts(agent, run.clone()), error(run, steps), trace.into_any()].into_any()
}

fn head(agent: AgentScope, run: &Run) -> AnyView {
    let console = agent.app.config.run_link(&agent.session.workspace(), &agent.id(), &run.id);
    let conversation = match run.customers().next() {
        Some(customer) => {
            vec![customer_name(agent.session, customer.clone()), open_conversation::view(agent, run, "primary")]
        }
        None => vec![note("This run has no customer, so it has no conversation.")],
    };
    let title = preview(run.subject.as_deref().unwrap_or("Run"), 300);
    view! {
        <div class="page-head">
            <div><div class="inline"><h2 dir="auto">{title}</h2>{run_badge(run.status)}</div>{note(run.id.to_string())}</div>
            <div class="actions">{conversation}{external_link("Open in the Fruxon console", "button", console)}</div>
        </div>
    }
    .into_any()
}

fn facts(agent: AgentScope, run: Run) -> AnyView {
    live(move || {
        let comment = run.agent_revision.and_then(|number| agent.comment(number));
        let started = run.start_time.map(|at| agent.app.moment(at)).unwrap_or(NO_VALUE.into());
        let (date, time) = started.split_once(", ").unwrap_or(("", &started));
        figures(vec![
            ("Started", time.into(), vec![date.into()]),
            (
                "Revision",
                run.agent_revision.map_or(NO_VALUE.into(), |number| number.to_string()),
                comment.into_iter().collect(),
            ),
            ("Duration", or_none(run.duration_ms().map(|ms| ms as f64), duration), Vec::new()),
            // The API names no currency.
            ("Cost", or_none(run.total_cost, |cost| format!("{cost:.4}")), Vec::new()),
        ])
    })
}

fn error(run: &Run, steps: Load<Steps>) -> AnyView {
    let (failed, rejection) = (run.status == RunStatus::Failed, run.rejection_reason.clone());
    live(move || {
        let from_trace = steps.get().filter(|_| failed).and_then(|steps| failure(steps.as_deref()?));
        let Some(reason) = from_trace.or(rejection.clone()) else { return nothing() };
        group(
            "run-error",
            vec![
                paragraph("title", if failed { "Why it failed" } else { "Why it did not run" }.into()),
                code_block(&reason),
            ],
        )
    })
}
