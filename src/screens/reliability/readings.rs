//! A bucket's measures as words, for the readout and the table.

use leptos::prelude::*;
use model::{
    chart::plot::Measure,
    format::{NO_VALUE, count, duration, or_none, percent},
    reliability::series::Slot,
};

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

pub fn bucket_note(slot: &Slot) -> Option<&'static str> {
    match (slot.summarized, slot.partial) {
        (true, true) => Some("Only totals are kept, and only part is counted"),
        (true, false) => Some("Only totals are kept"),
        (false, true) => Some("Only part is counted"),
        (false, false) => None,
    }
}

/// A measure's name in the URL's `hide`, and in the stylesheet.
pub fn slug(measure: Measure) -> &'static str {
    match measure {
        Measure::Runs => "runs",
        Measure::Errors => "errors",
        Measure::Rate => "rate",
        Measure::Confidence => "band",
        Measure::Average => "avg",
        Measure::Median => "p50",
        Measure::P95 => "p95",
    }
}

#[component]
pub fn Swatch(measure: Measure) -> impl IntoView {
    view! { <span class=format!("swatch colour-{} {}", measure.colour(), slug(measure))></span> }
}
