//! The runs that a link or a chart's bucket asks for.

use std::sync::Arc;

use api::runs::{Run, RunStatus};
use leptos::prelude::*;
use model::{
    failures::view::FailuresView,
    format::{NO_VALUE, duration, or_none},
    route::{AgentPage, Params},
    runs::list::RunsView,
};
use parts::{
    customer::CustomerName,
    filters::{MoreFilters, OriginFilter, RefusedView, RevisionFilter, SearchFilter, SelectFilter, SwitchFilter},
    listing::ListingTable,
    moment::Moment,
    open_conversation::OpenConversation,
    window::WindowControl,
};
use platform::text::preview;
use state::{agent::use_agent, navigation::use_navigation, queries, query::use_listing};
use widgets::{
    disclosure::Disclosure,
    fields::choices,
    status::{Notice, RunBadge, Tone},
    table::{Cell, Column},
};

use crate::searched::{NoRuns, RunById, SearchedWindow, use_listed_at};

const RUN: Column = Column::main("Run");
const STATUS: Column = Column::text("Status");
const STARTED: Column = Column::text("Started");
const REVISION: Column = Column::number("Revision");
const DURATION: Column = Column::number("Duration");
const CUSTOMER: Column = Column::text("Customer");

const SLOW: [(&str, &str); 5] = [
    ("", "Any"),
    ("2000", "2 s or more"),
    ("5000", "5 s or more"),
    ("10000", "10 s or more"),
    ("30000", "30 s or more"),
];

#[component]
pub fn RunsScreen() -> impl IntoView {
    let agent = use_agent();
    let query = use_navigation().page_query();
    agent.set_title(|| "Runs".into());
    let listed_at = use_listed_at();
    let asked = Memo::new(move |_| RunsView::parse(&query.read(), listed_at.get()));
    let listing = use_listing(move || queries::runs::list(&agent.id(), &query.read(), listed_at.get()));
    let is_searching =
        move || listing.is_loading() && asked.read().as_ref().is_ok_and(|asked| asked.searched.is_some());
    let causes = move || {
        let failures = FailuresView::of_runs(&asked.get().ok()?)?;
        Some(agent.link(AgentPage::Failures, &failures.pinned()))
    };
    view! {
        <div class="page">
            <Toolbar asked causes />
            <RunById asked />
            <SearchedWindow asked />
            <Show when=move || query.read().is_on("summarized", false)>
                <Notice
                    tone=Tone::Warn
                    text="These runs are old, and Fruxon may have kept only their totals. So the list can be shorter \
                          than the chart's count, or empty."
                />
            </Show>
            {move || asked.get().err().map(|cause| view! { <RefusedView cause /> })}
            <Show when=is_searching>
                <p class="note" role="status">
                    "Searching… A search reads every run of its window, which can take two minutes."
                </p>
            </Show>
            <Show when=move || asked.read().is_ok()>
                <div class="panel">
                    <ListingTable
                        listing
                        label="Runs"
                        noun="run"
                        columns=&[RUN, STATUS, STARTED, REVISION, DURATION, CUSTOMER]
                        empty=move || view! { <NoRuns asked /> }
                        let:run
                    >
                        <RunRow run />
                    </ListingTable>
                </div>
            </Show>
            <Disclosure summary="Why a chart can count differently">
                <p class="note">
                    "The list also has messages that the agent chose to ignore. The charts don't count those. And the \
                     charts still count old runs that Fruxon no longer lists."
                </p>
            </Disclosure>
        </div>
    }
}

#[component]
fn Toolbar(asked: Memo<Result<RunsView, String>>, #[prop(into)] causes: Signal<Option<String>>) -> impl IntoView {
    let query = use_navigation().page_query();
    let named = move |key: &str| query.read().instant(key).ok().flatten();
    let ends =
        move || asked.get().map_or_else(|_| (named("from"), named("to")), |asked| (asked.filter.from, asked.filter.to));
    let statuses = || {
        choices([("", "Any")].into_iter().chain(RunStatus::KNOWN.iter().map(|status| (status.wire(), status.label()))))
    };
    view! {
        <div class="filter-bar">
            <SearchFilter label="Search runs" />
            <WindowControl ends may_be_open=true />
            <RevisionFilter />
            <MoreFilters keys=&[("status", ""), ("first", ""), ("slow", ""), ("origin", "PRODUCTION"), ("customer", "false")]>
                <SelectFilter label="Status" key="status" choices=statuses() />
                <SelectFilter label="Order" key="first" choices=choices([("", "Newest first"), ("failed", "Failed first")]) />
                <SelectFilter label="Duration" key="slow" choices=choices(SLOW) />
                <OriginFilter />
                <SwitchFilter label="Only with a customer" key="customer" />
            </MoreFilters>
            {move || causes.get().map(|href| view! { <div class="actions"><a class="button" href=href>"See the causes"</a></div> })}
        </div>
    }
}

#[component]
fn RunRow(run: Arc<Run>) -> impl IntoView {
    let title = preview(run.subject.as_deref().unwrap_or(run.id.as_str()), 160);
    let href = use_agent().link(AgentPage::Run(run.id.clone()), &Params::default());
    let revision = run.agent_revision.map_or(NO_VALUE.into(), |number| number.to_string());
    let status = run.status;
    let started = run.start_time;
    let took = or_none(run.duration_ms().map(|ms| ms as f64), duration);
    let customer = run.customers().next().cloned();
    view! {
        <tr>
            <Cell column=RUN>
                <a class="title" href=href dir="auto">
                    {title}
                </a>
            </Cell>
            <Cell column=STATUS>
                <RunBadge status />
            </Cell>
            <Cell column=STARTED>
                <Moment at=started />
            </Cell>
            <Cell column=REVISION>{revision}</Cell>
            <Cell column=DURATION>{took}</Cell>
            <Cell column=CUSTOMER>
                {match customer {
                    Some(id) => {
                        view! {
                            <div class="inline spread">
                                <CustomerName id />
                                <OpenConversation run class="small" />
                            </div>
                        }
                            .into_any()
                    }
                    None => view! { <span class="muted">{NO_VALUE}</span> }.into_any(),
                }}
            </Cell>
        </tr>
    }
}
