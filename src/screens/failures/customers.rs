//! Who was hit, and their export.

use std::{collections::HashMap, sync::Arc};

use api::{agents::Participant, error::ApiError, ids::Id};
use engine::reader::read_each;
use leptos::prelude::*;
use model::{
    calendar::{Utc, WallTime},
    failures::customers::Hit,
    format::{count, counted},
    route::{AgentPage, Params},
};
use parts::{customer::CustomerName, moment::Moment};
use platform::{task::Latest, transfer::download};
use state::{
    agent::use_agent,
    navigation::use_navigation,
    queries,
    session::{Session, use_session},
};
use widgets::{
    button::Button,
    status::{Empty, Notice, Tone},
    table::{Cell, Column, Table},
    windowed::Windowed,
};

use crate::report::use_report;

const CUSTOMER: Column = Column::main("Customer");
const RUNS: Column = Column::number("Runs");
const LAST: Column = Column::text("Last hit");
const COLUMNS: [Column; 3] = [CUSTOMER, RUNS, LAST];

#[component]
pub fn Customers() -> impl IntoView {
    let report = use_report();
    let session = use_session();
    let navigation = use_navigation();
    let affected = report.affected.get_value();
    let mut summary = affected.summary() + ".";
    summary.extend(report.coverage.get_untracked().of_customers().map(|cut| format!(" {cut}")));
    if !session.allows("participants:read") {
        summary += " Names need the participants:read scope.";
    }
    let is_empty = affected.customers.is_empty();
    let shortfall = RwSignal::new(None::<String>);
    let table = if is_empty {
        view! { <Empty title="No customer was hit" advice="None of these runs names a customer." /> }.into_any()
    } else {
        view! {
            <Table label="Customers affected" columns=&COLUMNS>
                <Windowed
                    tag="tbody"
                    rows=affected.customers
                    key=|hit: &Hit| hit.customer.clone()
                    heights=navigation.remembered("Customers affected")
                    let:hit
                >
                    <tr>
                        <Cell column=CUSTOMER>
                            <CustomerName id=hit.customer />
                        </Cell>
                        <Cell column=RUNS>{count(hit.runs as u64)}</Cell>
                        <Cell column=LAST>
                            <Moment at=hit.last_at />
                        </Cell>
                    </tr>
                </Windowed>
            </Table>
        }
        .into_any()
    };
    view! {
        <section class="panel" aria-labelledby="customers-title">
            <div class="panel-head">
                <h2 id="customers-title">"Customers affected"</h2>
                <div class="progress-line">
                    <p class="note">{summary}</p>
                    {(!is_empty).then(|| view! { <Export shortfall /> })}
                </div>
            </div>
            {move || shortfall.get().map(|text| view! { <Notice text tone=Tone::Warn attr:role="alert" /> })}
            {table}
        </section>
    }
}

/// Each name costs a request, so the export shows its progress and can be cancelled.
#[component]
fn Export(shortfall: RwSignal<Option<String>>) -> impl IntoView {
    let report = use_report();
    let agent = use_agent();
    let session = use_session();
    let navigation = use_navigation();
    let work = Latest::default();
    let names_read = RwSignal::new(None::<usize>);
    let export = async move || {
        let affected = report.affected.get_value();
        let (names, error) = read_names(session, &affected.customers, names_read).await;
        names_read.set(None);
        let link = |id: &Id| agent.link(AgentPage::Topics, &Params::default().with("customer", id));
        let cut = report.coverage.get_untracked().of_customers();
        let csv = affected.csv(&names, &|id| navigation.shareable(&link(id)), cut.as_deref());
        let part = if cut.is_some() { "-partial" } else { "" };
        let day = WallTime::at(report.view.window.from, &Utc).iso_minute().replace(':', "");
        if download(&format!("{}-customers-{day}{part}.csv", agent.id()), "text/csv;charset=utf-8", &csv).is_err() {
            return shortfall.set(Some("The browser did not allow the download.".into()));
        }
        let unnamed = counted(affected.customers.len() - names.len(), "customer");
        shortfall.set(error.map(|error| format!("The export has no name for {unnamed}. {error}")));
    };
    let toggle = move || {
        if names_read.get_untracked().is_some() {
            work.stop();
            names_read.set(None);
        } else {
            names_read.set(Some(0));
            work.run(async move { export().await });
        }
    };
    let label = move || match names_read.get() {
        Some(read) => format!("Cancel ({read} of {} names)", report.affected.read_value().customers.len()),
        None => "Export CSV".into(),
    };
    view! {
        <Show when=move || names_read.get().is_some() && session.is_slowed.get()>
            <p class="note">"The API's rate limit slows the export."</p>
        </Show>
        <Button class="small" once=true on_click=toggle>
            {label}
        </Button>
    }
}

/// The names that could be read, and why the others could not.
async fn read_names(
    session: Session,
    hits: &[Hit],
    progress: RwSignal<Option<usize>>,
) -> (HashMap<Id, String>, Option<ApiError>) {
    let mut names = HashMap::new();
    if !untrack(|| session.allows("participants:read")) {
        return (names, None);
    }
    let cache = session.cache();
    // A row whose name failed shows no Try again, and the cache would answer with that old failure.
    cache.retry_failed();
    let mut skipped = None;
    let take = |hit: &Hit, result: Result<Arc<Participant>, ApiError>| {
        progress.update(|read| *read = read.map(|read| read + 1));
        match result {
            Ok(customer) => names.extend(customer.display_name.clone().map(|name| (hit.customer.clone(), name))),
            // A customer may have been deleted since.
            Err(error) if error.status() == Some(404) => {}
            Err(error) => skipped = Some(error),
        }
    };
    let ending = read_each(hits, |hit| cache.fetch(queries::agents::customer(&hit.customer)), take).await;
    (names, ending.err().or(skipped))
}
