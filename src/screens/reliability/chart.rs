//! The three charts, each with its legend.

use leptos::prelude::*;
use model::{
    chart::plot::{Chart, Measure, Plot, has_rate_above_axis},
    reliability::{series::Slot, statistics::FEWEST_RUNS_FOR_A_VERDICT},
    route::Params,
};
use parts::chart::{Cursor, Reading, SharedSeries, Swatch, TimeChart, slug};
use state::{navigation::use_navigation, settings::use_settings};
use widgets::button::Button;

use crate::{
    data::use_reliability,
    readings::{MEASURES, bucket_note, reading},
};

#[component]
pub fn Charts() -> impl IntoView {
    let page = use_reliability();
    let cursor = Cursor::new(
        Signal::derive(move || Some(page.shown()? as SharedSeries)),
        Memo::new(move |_| page.is_current()),
        Callback::new(move |index| page.open_bucket(index)),
        Callback::new(move |window| page.show_window(window)),
    );
    view! {
        <div class="charts">
            {Chart::OF_RUNS.into_iter().map(|chart| view! { <OneChart chart cursor /> }).collect_view()}
            <MarkingsKey />
        </div>
    }
}

fn hidden_names(query: &Params) -> Vec<&str> {
    query.get("hide").unwrap_or_default().split('.').filter(|name| !name.is_empty()).collect()
}

#[component]
fn OneChart(chart: Chart, cursor: Cursor) -> impl IntoView {
    let page = use_reliability();
    let settings = use_settings();
    let hidden = Memo::new(move |_| {
        let is_hidden = |measure: &Measure| hidden_names(&page.query.read()).contains(&slug(*measure));
        chart.measures().iter().copied().filter(is_hidden).collect::<Vec<_>>()
    });
    // Comparing two plots would cost more than drawing one.
    let plot = Memo::new_with_compare(
        move |_| page.shown().map(|shown| (Plot::new(chart, &shown.series, shown.previous()), shown as SharedSeries)),
        |_, _| true,
    );
    let readings = move |index: usize| {
        let bucket = page.shown().and_then(|shown| shown.series.slots.get(index).copied());
        bucket.map(|bucket| view! { <Readings bucket /> }).into_any()
    };
    let unit = move || Some(page.shown()?.series.unit(settings.zone()));
    view! {
        <div class="chart">
            <div class="chart-head">
                <h2>{chart.title()} " " <span class="muted">{unit}</span></h2>
                <div class="legend">
                    {chart.measures().iter().map(|&measure| view! { <LegendEntry measure hidden /> }).collect_view()}
                </div>
            </div>
            <TimeChart
                chart
                cursor
                plot
                hidden
                deploys=page.deploys
                readings
                numbers_hint="The table below has its numbers."
                enter_hint="Enter opens a period's failures, or its runs if none failed."
            />
        </div>
    }
}

#[component]
fn Readings(bucket: Slot) -> impl IntoView {
    let measures = MEASURES.into_iter().take(if bucket.failures.runs == 0 { 1 } else { MEASURES.len() });
    view! {
        {measures.map(|measure| view! { <Reading measure value=reading(measure, &bucket) /> }).collect_view()}
        {bucket_note(&bucket).map(|note| view! { <p class="note">{note}</p> })}
    }
}

#[component]
fn LegendEntry(measure: Measure, hidden: Memo<Vec<Measure>>) -> impl IntoView {
    let navigation = use_navigation();
    let toggle = move || {
        navigation.replace(&navigation.link_here(|query| {
            let mut names = hidden_names(&query);
            if names.contains(&slug(measure)) {
                names.retain(|name| *name != slug(measure));
            } else {
                names.push(slug(measure));
            }
            let hide = names.join(".");
            query.with("hide", hide)
        }));
    };
    view! {
        <Button class="quiet small" pressed=move || !hidden.read().contains(&measure) on_click=toggle>
            <Swatch measure />
            {measure.label()}
        </Button>
    }
}

/// Explains each kind of marking that the charts show now.
#[component]
fn MarkingsKey() -> impl IntoView {
    let page = use_reliability();
    let entries = move || {
        let shown = page.shown()?;
        let any = |marked: fn(&Slot) -> bool| shown.series.slots.iter().any(marked);
        let partial = shown.series.partial_note();
        let entries = [
            (
                any(|slot| slot.summarized),
                "key-summarized",
                "Fruxon has kept only the totals of these old runs, so p50 and p95 may be missing",
            ),
            (partial.is_some(), "key-partial", partial.as_deref().unwrap_or_default()),
            (shown.previous().is_some(), "key-previous", "Faint lines: the previous period"),
            (any(|slot| slot.failures.runs == 0), "", "A line has a gap where nothing ran"),
            (
                any(|slot| (1..FEWEST_RUNS_FOR_A_VERDICT).contains(&slot.failures.runs)),
                "",
                "With fewer than 30 runs, point at a bar to see how uncertain its rate is",
            ),
            (
                has_rate_above_axis(&shown.series),
                "",
                "An arrowhead marks a rate that is off the scale, and comes from only a few runs",
            ),
            (true, "", "Click a bar to see its failures, or drag to zoom"),
        ];
        let in_use = entries.into_iter().filter(|(is_shown, ..)| *is_shown);
        Some(in_use.map(|(_, class, text)| view! { <span class=class>{text.to_owned()}</span> }).collect_view())
    };
    view! { <div class="chart-key">{entries}</div> }
}
