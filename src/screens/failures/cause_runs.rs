//! The runs of the open cause, each with the way to its turn.

use std::sync::Arc;

use api::{order::InOrder, runs::Run};
use leptos::{html::H2, prelude::*};
use model::{
    failures::causes::Cause,
    format::{NO_VALUE, count, counted},
    route::{AgentPage, Params},
};
use parts::{customer::CustomerName, moment::Moment, open_conversation::OpenConversation};
use platform::text::preview;
use state::{agent::use_agent, clock::server_now, navigation::use_navigation};
use widgets::{
    button::Button,
    status::Notice,
    table::{Cell, Column, Table},
};

use crate::report::use_report;

const FIRST_ROWS: usize = 5;
const MORE_ROWS: usize = 50;

const RUN: Column = Column::main("Run");
const CUSTOMER: Column = Column::text("Customer");
const STARTED: Column = Column::text("Started");
const REVISION: Column = Column::number("Revision");
const TURN: Column = Column::text("Turn");
const COLUMNS: [Column; 5] = [RUN, CUSTOMER, STARTED, REVISION, TURN];

/// It takes the focus each time that `opened_by_reader` counts up.
#[component]
pub fn CauseRuns(cause: Memo<Option<Cause>>, opened_by_reader: RwSignal<u32>) -> impl IntoView {
    let report = use_report();
    let added_rows: RwSignal<usize> = use_navigation().remembered::<ArcRwSignal<_>>("runs of a cause").into();
    let total = Memo::new(move |_| cause.read().as_ref().map_or(0, |cause| cause.runs.len()));
    let places = Memo::new(move |_| {
        let list = report.list();
        let places = cause.read().as_ref().map(|cause| cause.runs.clone()).unwrap_or_default();
        // Only a run with a customer has a conversation to fork.
        let mut places =
            places.in_order_of(|place| list.runs.get(*place).is_none_or(|run| run.customers().next().is_none()));
        places.truncate(FIRST_ROWS + added_rows.get());
        places
    });
    let has_a_customer = move || {
        let first = places.read().first().and_then(|place| report.run(*place));
        first.is_none_or(|run| run.customers().next().is_some())
    };
    let title = NodeRef::<H2>::new();
    Effect::new(move || {
        if let (Some(title), 1..) = (title.get(), opened_by_reader.get()) {
            added_rows.set(0);
            let _ = title.focus();
        }
    });
    view! {
        <section class="panel cause-runs" aria-labelledby="cause-runs-title">
            <div class="panel-head">
                <h2 id="cause-runs-title" tabindex="-1" node_ref=title>
                    "Runs with this cause"
                </h2>
                <p class="note" dir="auto">
                    {move || cause.read().as_ref().map(|cause| preview(&cause.example, 100))}
                </p>
            </div>
            <Show when=move || !has_a_customer()>
                <NothingToFork />
            </Show>
            <Table label="Runs with this cause" columns=&COLUMNS>
                <tbody>
                    <For each=move || places.get() key=|place| *place let:place>
                        {report.run(place).map(|run| view! { <RunRow run=Arc::new(run) /> })}
                    </For>
                </tbody>
            </Table>
            <div class="list-foot">
                <span>
                    {move || {
                        format!(
                            "{} of {}, those with a customer first.",
                            count(places.read().len() as u64),
                            counted(total.get(), "run"),
                        )
                    }}
                </span>
                <Show when=move || places.read().len() != total.get()>
                    <Button on_click=move || *added_rows.write() += MORE_ROWS>"Show more runs"</Button>
                </Show>
            </div>
        </section>
    }
}

#[component]
fn NothingToFork() -> impl IntoView {
    let report = use_report();
    let agent = use_agent();
    let wider = report.view.widened(server_now()).map(|view| agent.link(AgentPage::Failures, &view.pinned()));
    view! {
        <Notice text="None of these runs names a customer, so none has a conversation to fork.">
            {wider.map(|href| view! { <a href=href>"Look at the days around them"</a> })}
        </Notice>
    }
}

#[component]
fn RunRow(run: Arc<Run>) -> impl IntoView {
    let href = use_agent().link(AgentPage::Run(run.id.clone()), &Params::default());
    let subject = preview(run.subject.as_deref().unwrap_or(run.id.as_str()), 120);
    let customer = run.customers().next().cloned();
    let at = run.start_time;
    let revision = run.agent_revision.map_or(NO_VALUE.into(), |number| number.to_string());
    let turn = match customer {
        Some(_) => view! {
            <div class="inline">
                <OpenConversation run class="small" />
            </div>
        }
        .into_any(),
        None => view! { <span class="note">"No conversation"</span> }.into_any(),
    };
    view! {
        <tr>
            <Cell column=RUN>
                <a class="title" dir="auto" href=href>
                    {subject}
                </a>
            </Cell>
            <Cell column=CUSTOMER>{customer.map(|id| view! { <CustomerName id /> })}</Cell>
            <Cell column=STARTED>
                <Moment at />
            </Cell>
            <Cell column=REVISION>{revision}</Cell>
            <Cell column=TURN>{turn}</Cell>
        </tr>
    }
}
