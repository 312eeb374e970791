//! A bucket's measures as words, for the readout and the table.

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
        Measure::Conversations | Measure::HandOffs | Measure::DeadEnds => NO_VALUE.into(),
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
