//! The reliability page: controls, totals, three charts or their table, and what each deploy changed.

mod changes;
mod chart;
mod cursor;
pub(super) mod data;
mod overlay;
pub mod paint;
mod slot_table;
mod toolbar;
mod totals;

use leptos::prelude::*;

use self::data::Reliability;
use super::{
    agents::scope::AgentScope,
    reactive::{live, nothing, text, when},
    widgets::status::{Tone, empty, group, notice, skeleton},
};

pub fn page(agent: AgentScope) -> AnyView {
    agent.set_title(|| "Reliability".into());
    let page = Reliability::new(agent);
    let refusal = live(move || page.refusal.get().map(|cause| page.filters.refusal(cause)).into_any());
    let progress = page.load.progress;
    let loading = when(
        move || page.shown().is_none() && progress.loading.get(),
        || vec![group("panel", vec![skeleton(3)]), group("panel charts-skeleton", vec![skeleton(3)])].into_any(),
    );
    let body = when(move || page.refusal.read().is_none() && page.shown().is_some(), move || body(page));
    group("page", vec![toolbar::view(page), refusal, progress.alert("the charts"), loading, body])
}

fn body(page: Reliability) -> AnyView {
    let failed = when(
        move || page.load.progress.error.read().is_some(),
        move || {
            let loaded = move || page.shown().map(|shown| page.agent.app.moment(shown.loaded_at)).unwrap_or_default();
            let settings = move || if page.is_current() { "" } else { ", for the earlier settings" };
            notice(Tone::Warn, text(move || format!("This is old data, loaded {}{}.", loaded(), settings())), nothing())
        },
    );
    let no_runs = when(
        move || page.shown().is_some_and(|shown| shown.totals.failures.runs == 0),
        || empty("No runs in this window", "Try a longer window, all revisions, or the other origin."),
    );
    let as_table = move || page.filters.query.read().is("view", "table");
    let views = vec![
        toolbar::panel_head(page),
        no_runs,
        when(move || !as_table(), move || chart::all(page)),
        slot_table::view(page, as_table),
    ];
    let figures = view! { <div class="stack" class:old=move || page.is_old()>{totals::view(page)}{group("panel", views)}{changes::view(page)}</div> };
    vec![failed, figures.into_any()].into_any()
}
