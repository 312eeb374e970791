//! The reliability page: controls, totals, three charts or their table, and what each deploy changed.
#![cfg(target_arch = "wasm32")]

mod changes;
mod chart;
mod data;
mod deploy_actions;
mod finding;
mod readings;
mod slot_table;
mod toolbar;
mod totals;

use leptos::prelude::*;
use parts::{
    filters::RefusedView,
    loaded::LoadFailure,
    on_demand::{Module, OnDemand},
};
use platform::task::{Latest, pause};
use state::{agent::use_agent, settings::use_settings};
use widgets::status::{Empty, Notice, Skeleton, Tone};

pub use crate::{changes::WhatChanged, slot_table::SlotTable};
use crate::{
    chart::Charts,
    data::{Reliability, use_reliability},
    finding::{ChartsFinding, HealthNotices},
    toolbar::{ChartActions, Toolbar},
    totals::{Method, PreviousPeriodNotes, WindowTotals},
};

/// By then the charts are painted, and the sentence above them is being read.
const CHANGES_DELAY_MS: u32 = 300;

/// `changes` holds [`WhatChanged`], and `table` holds [`SlotTable`].
#[component]
pub fn ReliabilityScreen(changes: &'static Module, table: &'static Module) -> impl IntoView {
    use_agent().set_title(|| "Reliability".into());
    let page = Reliability::new();
    provide_context(page);
    view! {
        <div class="page reliability">
            <Toolbar />
            <HealthNotices />
            {move || page.refusal.get().map(|cause| view! { <RefusedView cause /> })}
            <LoadFailure query=page.charts what="the charts" />
            <Show when=move || page.shown().is_none() && page.charts.is_loading()>
                <div class="panel">
                    <Skeleton lines=3 />
                </div>
                <div class="panel charts-skeleton">
                    <Skeleton lines=3 />
                </div>
            </Show>
            <Show when=move || page.refusal.read().is_none() && page.shown().is_some()>
                <Figures changes table />
            </Show>
        </div>
    }
}

#[component]
fn Figures(changes: &'static Module, table: &'static Module) -> impl IntoView {
    let page = use_reliability();
    let settings = use_settings();
    // Beside the charts, only a screen reader needs the table, so it waits as the deploys do.
    let has_changes = RwSignal::new(changes.is_loaded());
    Latest::default().run(async move {
        pause(CHANGES_DELAY_MS).await;
        has_changes.set(changes.load().await);
    });
    let age = move || {
        let loaded = page.shown().map(|shown| settings.moment(shown.loaded_at)).unwrap_or_default();
        format!(
            "This is old data, loaded {loaded}{}.",
            if page.is_current() { "" } else { ", for the earlier settings" }
        )
    };
    view! {
        <Show when=move || page.charts.error().is_some()>
            <Notice tone=Tone::Warn text=age />
        </Show>
        <div class="stack" class:old=move || page.is_old()>
            <ChartsFinding />
            <PreviousPeriodNotes />
            <div class="panel chart-panel">
                <div class="panel-head">
                    <WindowTotals />
                    <ChartActions />
                </div>
                <Show when=move || page.shown().is_some_and(|shown| shown.totals.failures.runs == 0)>
                    <Empty
                        title="No runs in this window"
                        advice="Try a longer window, all revisions, or test runs under Filters."
                    />
                </Show>
                <Show when=move || !page.shows_table()>
                    <Charts />
                </Show>
                <Show when=move || has_changes.get() || page.shows_table()>
                    <OnDemand module=table props=() what="the table" skeleton=false />
                </Show>
                <Method />
            </div>
            <OnDemand module=changes props=() what="the deploys" delay_ms=CHANGES_DELAY_MS />
        </div>
    }
}
