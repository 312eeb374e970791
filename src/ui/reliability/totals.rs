//! The window's totals, and their change against the previous period.

use leptos::prelude::*;

use super::data::{Reliability, Shown};
use crate::{
    model::{
        format::{count, counted, duration, or_none, percent, signed},
        reliability::statistics::{RateChange, Totals},
    },
    ui::{
        reactive::live,
        widgets::status::{failure, figures},
    },
};

pub fn view(page: Reliability) -> AnyView {
    live(move || {
        let totals = |shown: &Shown| {
            let retry = Some(Callback::new(move |()| page.load.progress.reload()));
            let problem = shown.previous.as_ref().and_then(|previous| previous.as_ref().err());
            let alert = problem.map(|cause| failure("Could not load the previous period", cause.to_string(), retry));
            vec![tiles(shown.totals, shown.previous().map(|series| Totals::of(&series.slots))), alert.into_any()]
        };
        page.shown().as_deref().map(totals).into_any()
    })
}

fn tiles(totals: Totals, previous: Option<Totals>) -> AnyView {
    let tile =
        |label: &'static str, read: fn(Totals) -> Option<f64>, show: fn(f64) -> String, detail: Option<String>| {
            let change = previous.map(|previous| match (read(previous), read(totals)) {
                (Some(before), Some(after)) if before > 0.0 => {
                    format!("{}% from {}", signed((after / before - 1.0) * 100.0, 0), show(before))
                }
                (before, _) => format!("Before: {}", or_none(before, show)),
            });
            (label, or_none(read(totals), show), detail.into_iter().chain(change).collect())
        };
    let whole = |number: f64| count(number as u64);
    let interval =
        totals.failures.estimate().map(|rate| format!("95% interval {} to {}", percent(rate.low), percent(rate.high)));
    let rate_change = previous.map(|previous| {
        let (change, before) =
            (RateChange::between(previous.failures, totals.failures), or_none(previous.failures.rate(), percent));
        let points = change
            .difference
            .map_or("Before:".into(), |change| format!("{} pts from", signed(change.value * 100.0, 1)));
        format!("{points} {before} ({})", change.verdict.label().to_ascii_lowercase())
    });
    let worst_runs = totals.worst_p95.map(|worst| format!("In a bucket of {}", counted(worst.runs as usize, "run")));
    figures(vec![
        tile("Runs", |totals| Some(totals.failures.runs as f64), whole, None),
        tile("Errors", |totals| Some(totals.failures.errors as f64), whole, None),
        ("Error rate", or_none(totals.failures.rate(), percent), interval.into_iter().chain(rate_change).collect()),
        tile(
            "Average duration",
            |totals| totals.average.ms(),
            duration,
            totals.average.ms().map(|_| "Weighted by runs".into()),
        ),
        tile("Worst bucket p95", |totals| totals.worst_p95.map(|worst| worst.p95_ms), duration, worst_runs),
    ])
}
