//! The charts' numbers as a table. Beside the charts it is out of sight, and still there for screen readers.

use leptos::prelude::*;

use super::data::Reliability;
use crate::{
    model::{
        chart::plot::Measure,
        format::{NO_VALUE, count, duration, or_none, percent},
        reliability::series::Slot,
    },
    ui::{
        reactive::{flag, live, text, when},
        widgets::{
            controls::{Button, link},
            status::group,
            table::{Column, row, table},
        },
    },
};

const PAGE_SIZE: usize = 50;
const COLUMNS: [Column; 9] = [
    Column::main("Bucket"),
    Column::number("Runs"),
    Column::number("Errors"),
    Column::number("Error rate"),
    Column::number("95% interval"),
    Column::number("Average"),
    Column::number("p50"),
    Column::number("p95"),
    Column::text("Note"),
];

pub const MEASURES: [Measure; 7] = [
    Measure::Runs,
    Measure::Errors,
    Measure::Rate,
    Measure::Confidence,
    Measure::Average,
    Measure::Median,
    Measure::P95,
];

pub fn reading(measure: Measure, slot: &Slot) -> String {
    match measure {
        Measure::Runs => count(slot.failures.runs),
        Measure::Errors => count(slot.failures.errors),
        Measure::Rate => or_none(slot.failures.rate(), percent),
        Measure::Confidence => slot
            .failures
            .estimate()
            .map_or(NO_VALUE.into(), |rate| format!("{} to {}", percent(rate.low), percent(rate.high))),
        Measure::Average => or_none(slot.average.ms(), duration),
        Measure::Median => or_none(slot.p50_ms, duration),
        Measure::P95 => or_none(slot.p95_ms, duration),
    }
}

pub fn bucket_notes(slot: &Slot) -> Option<&'static str> {
    match (slot.summarized, slot.partial) {
        (true, true) => Some("Summarized, unfinished"),
        (true, false) => Some("Summarized"),
        (false, true) => Some("Unfinished"),
        (false, false) => None,
    }
}

pub fn view(page: Reliability, visible: impl Fn() -> bool + Send + Sync + 'static) -> AnyView {
    let visible = flag(visible);
    let total = Memo::new(move |_| page.shown().map_or(0, |shown| shown.series.slots.len()));
    let wanted = RwSignal::new(0_usize);
    let first = Memo::new(move |_| if wanted.get() < total.get() { wanted.get() } else { 0 });
    let rows = live(move || {
        let Some(shown) = page.shown() else { return ().into_any() };
        let line = |slot: &Slot| {
            let label = shown.series.label(slot, page.agent.app.zone());
            // Unseen links would only be stops for the keyboard; the charts open a bucket themselves.
            let mut cells =
                vec![if visible.get() { link(label, "", page.runs_link(&shown, slot)) } else { label.into_any() }];
            cells.extend(MEASURES.map(|measure| reading(measure, slot).into_any()));
            cells.push(bucket_notes(slot).into_any());
            row(&COLUMNS, cells)
        };
        shown.series.slots.iter().skip(first.get()).take(PAGE_SIZE).map(line).collect::<Vec<_>>().into_any()
    });
    let pager = when(
        move || total.get() > PAGE_SIZE,
        move || {
            let end = move || (first.get() + PAGE_SIZE).min(total.get());
            let place = text(move || format!("{} to {} of {}", first.get() + 1, end(), count(total.get() as u64)));
            let turn = |label: &'static str, to: Signal<usize>| {
                Button::new(label, "")
                    .unavailable(flag(move || to.get() == first.get()))
                    .on(move || wanted.set(to.get_untracked()))
            };
            let last = move || total.get().saturating_sub(1) / PAGE_SIZE * PAGE_SIZE;
            let buttons = vec![
                turn("Previous page", Signal::derive(move || first.get().saturating_sub(PAGE_SIZE))),
                turn("Next page", Signal::derive(move || (first.get() + PAGE_SIZE).min(last()))),
                turn("Last page", Signal::derive(last)),
            ];
            group("list-foot", vec![place.into_any(), group("actions", buttons)])
        },
    );
    view! { <div class:visually-hidden=move || !visible.get()>{table("Buckets", &COLUMNS, rows)}{pager}</div> }
        .into_any()
}
