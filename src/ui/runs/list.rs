//! The runs that a link or a chart's bucket asks for.

use leptos::prelude::*;

use super::open_conversation;
use crate::{
    api::runs::{Run, RunFilter, RunStatus},
    model::{
        format::{NO_VALUE, duration, or_none},
        route::{AgentPage, Query},
        runs::list::{RunsView, with_end},
    },
    ui::{
        agents::{filters::Filters, scope::AgentScope},
        browser::{clock::now, text::preview},
        listing::Listing,
        reactive::{nothing, remount, text, when},
        widgets::{
            controls::{choices, link},
            customer::customer_name,
            status::{Tone, group, note, notice, run_badge, span},
            table::{Column, row, table},
        },
    },
};

const COLUMNS: [Column; 6] = [
    Column::main("Run"),
    Column::text("Status"),
    Column::text("Started"),
    Column::number("Revision"),
    Column::number("Duration"),
    Column::text("Customer"),
];
const SLOW: [(&str, &str); 5] = [
    ("", "Any"),
    ("2000", "2 s or more"),
    ("5000", "5 s or more"),
    ("10000", "10 s or more"),
    ("30000", "30 s or more"),
];

pub fn page(agent: AgentScope) -> AnyView {
    agent.set_title(|| "Runs".into());
    let filters = Filters::of_page(agent.app);
    let asked = Memo::new(move |_| RunsView::parse(&filters.query.read(), now()));
    let list = remount(
        move || asked.get(),
        move |asked| match asked {
            Ok(asked) => {
                let listing =
                    Listing::new(agent.session, asked.pagers(&agent.id()), |run| &run.id, move |run| asked.shows(run));
                group(
                    "panel",
                    vec![listing.view("run", |rows| table("Runs", &COLUMNS, rows), move |run| run_row(agent, run))],
                )
            }
            Err(cause) => filters.refusal(cause),
        },
    );
    let summarized = when(
        move || filters.is_on("summarized", false),
        || {
            notice(
                Tone::Warn,
                "This bucket is summarized. Its runs may have aged out, so the list can be shorter than the count, or empty.",
                nothing(),
            )
        },
    );
    let caveat = note(
        "This list and a chart's count can differ. The list includes runs that the relevance pre-gate stopped, \
         which charts leave out. A summarized bucket still counts runs that can no longer be listed.",
    );
    group("page", vec![toolbar(agent, filters, asked), summarized, list, caveat])
}

fn toolbar(agent: AgentScope, filters: Filters, asked: Memo<Result<RunsView, String>>) -> AnyView {
    let app = agent.app;
    let end = |label: &'static str, key: &'static str, read: fn(RunFilter) -> Option<i64>| {
        let value = Signal::derive(move || {
            asked.get().map_or(filters.query.read().instant(key).ok()?, |asked| read(asked.filter))
        });
        let change = move |at: Option<i64>| app.go(&app.link_here(|query| with_end(query, key, at, now())));
        filters.instant(label, value, Callback::new(change))
    };
    let statuses =
        choices([("", "Any")].into_iter().chain(RunStatus::KNOWN.iter().map(|status| (status.wire(), status.label()))));
    let controls = vec![
        filters.select("Status", "status", "", statuses.into()),
        filters.select("Order", "first", "", choices([("", "Newest first"), ("failed", "Failed first")]).into()),
        filters.select("Duration", "slow", "", choices(SLOW).into()),
        filters.revision(agent),
        filters.origin(),
        end("From", "from", |filter| filter.from),
        end("To", "to", |filter| filter.to),
        filters.time_zone(),
        filters.checkbox("Only with a customer", "customer", false),
    ];
    group("toolbar", controls)
}

fn run_row(agent: AgentScope, run: Run) -> AnyView {
    let title = preview(run.subject.as_deref().unwrap_or(run.id.as_str()), 160);
    let started = run.start_time;
    let customer = match run.customers().next() {
        Some(id) => group(
            "inline spread",
            vec![customer_name(agent.session, id.clone()), open_conversation::view(agent, &run, "small")],
        ),
        None => span("muted", NO_VALUE.into()),
    };
    let cells = vec![
        link(title, "title", agent.link(AgentPage::Run(run.id.clone()), &Query::default())),
        run_badge(run.status),
        text(move || started.map_or(NO_VALUE.into(), |at| agent.app.moment(at))).into_any(),
        run.agent_revision.map_or(NO_VALUE.into(), |number| number.to_string()).into_any(),
        or_none(run.duration_ms().map(|ms| ms as f64), duration).into_any(),
        customer,
    ];
    row(&COLUMNS, cells)
}
