//! All agents with their health, searchable and sortable.

use std::{collections::HashSet, sync::Arc};

use async_lock::Semaphore;
use leptos::prelude::*;

use super::{
    filters::Filters,
    health_row::{COLUMNS, HealthRow},
};
use crate::{
    api::agents::{self, Agent},
    model::{order::sorted, reliability::health::AgentHealth, transcript::find::folded},
    ui::{
        browser::page::set_title,
        load::Load,
        reactive::{keyed, live, nothing, when},
        session::Session,
        widgets::{
            controls::Button,
            icon::{Icon, icon},
            status::{Tone, badge, empty, group, note},
            table::table_with_headers,
        },
    },
};

const MOST_REQUESTS: usize = 4;

type Figure = fn(&AgentHealth) -> Option<f64>;

/// For each column that sorts: its `sort` value, and its figure unless it sorts by name.
const SORTS: [Option<(&str, Option<Figure>)>; 5] = [
    Some(("name", None)),
    None,
    Some(("runs", Some(|health| Some(health.total.runs as f64)))),
    Some(("rate", Some(|health| health.total.rate()))),
    Some(("change", Some(|health| health.change.difference.map(|change| change.value)))),
];

pub fn page(session: Session) -> AnyView {
    set_title(|| "Agents".into());
    let filters = Filters::of_page(session.app);
    let listed = Load::new(session, |client| async move { client.all(agents::list()).await });
    let demo = (session.app.embedded && session.is_demo()).then(|| badge("Scripted demo", Tone::Warn));
    view! {
        <div class="page">
            <div class="page-head"><div class="inline"><h1>"Agents"</h1>{demo}</div>{filters.search("Search agents")}</div>
            <div class="panel">{listed.view("the agents", 6, move |agents| untrack(|| table(session, filters, agents)))}</div>
            {note("Production runs of the last seven UTC days, today included. The change is in error rate, against the seven days before.")}
        </div>
    }
    .into_any()
}

fn table(session: Session, filters: Filters, agents: &[Agent]) -> AnyView {
    let mut ids = HashSet::new();
    let agents: Vec<&Agent> =
        agents.iter().filter(|agent| !agent.is_deleted() && ids.insert(agent.id.clone())).collect();
    if agents.is_empty() {
        return empty("This workspace has no agents", "Create one in the Fruxon console.");
    }
    let figure = move || SORTS.into_iter().flatten().find(|(key, _)| filters.query.read().is("sort", key))?.1;
    let needs_all = Memo::new(move |_| figure().is_some());
    let requests = Arc::new(Semaphore::new(MOST_REQUESTS));
    let rows = agents.into_iter().map(|agent| HealthRow::new(session, agent.clone(), requests.clone(), needs_all));
    let rows = StoredValue::new(rows.collect::<Vec<_>>());

    let order = Memo::new(move |_| order(&rows.read_value(), filters, figure()));
    let body = keyed(
        move || order.get(),
        move |index| rows.read_value().get(index as usize).map(|row| row.clone().view(session)).into_any(),
    );
    let progress = live(move || {
        let waiting = |row: &&HealthRow| row.health.progress.loading.get();
        match needs_all.get().then(|| rows.read_value().iter().filter(waiting).count()) {
            Some(left @ 1..) => {
                group("list-foot", vec![format!("Sorting: the figures of {left} more are loading.").into_any()])
            }
            _ => nothing(),
        }
    });
    let none = when(move || order.read().is_empty(), || empty("No agents match", "Try another search."));
    vec![progress, table_with_headers("Agents", headers(filters), body), none].into_any()
}

/// Figures sort from the highest, and a row without the figure comes last either way.
fn order(rows: &[HealthRow], filters: Filters, figure: Option<Figure>) -> Vec<u64> {
    let (search, reversed) =
        (folded(filters.query.read().get("q").unwrap_or_default()), filters.is_on("reverse", false));
    let mut keys: Vec<(f64, String, u64)> = Vec::new();
    for (index, HealthRow { agent, health, .. }) in (0..).zip(rows) {
        let words = [agent.name(), agent.id.as_str(), agent.description.as_deref().unwrap_or_default()];
        if words.iter().any(|words| folded(words).contains(&search)) {
            let value = figure.and_then(|figure| figure(&*health.get()?));
            keys.push((
                value.map_or(f64::INFINITY, |value| if reversed { value } else { -value }),
                folded(agent.name()),
                index,
            ));
        }
    }
    let mut keys = sorted(keys, |left, right| left.0.total_cmp(&right.0).then_with(|| left.1.cmp(&right.1)));
    if reversed && figure.is_none() {
        keys.reverse();
    }
    keys.into_iter().map(|(_, _, index)| index).collect()
}

fn headers(filters: Filters) -> Vec<AnyView> {
    let header = |(column, sort): (crate::ui::widgets::table::Column, Option<(&'static str, Option<Figure>)>)| {
        let Some((key, figure)) = sort else { return column.header(column.title.into_any(), Signal::stored(None)) };
        let is_current = move || filters.query.read().get("sort").unwrap_or("name").eq_ignore_ascii_case(key);
        let descending = move || is_current().then(|| figure.is_some() != filters.is_on("reverse", false));
        let arrow = live(move || descending().map(|down| icon(if down { Icon::Down } else { Icon::Up })).into_any());
        let button = Button::new(vec![column.title.into_any(), arrow], "sort").on(move || {
            let reverse = if untrack(|| is_current() && !filters.is_on("reverse", false)) { "true" } else { "" };
            filters.app.replace(&filters.app.link_here(|query| query.with("sort", key).with("reverse", reverse)));
        });
        column.header(
            button,
            Signal::derive(move || descending().map(|down| if down { "descending" } else { "ascending" })),
        )
    };
    COLUMNS.into_iter().zip(SORTS).map(header).collect()
}
