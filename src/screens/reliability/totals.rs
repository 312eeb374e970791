//! The window's totals, and their change against the previous period.

use leptos::prelude::*;
use model::{
    format::{count, counted, duration, or_none, percent, signed},
    reliability::{
        previous,
        statistics::{Failures, RateChange, Totals},
    },
};
use state::{session::use_session, settings::use_settings};
use widgets::status::{Alert, Figure, Notice};

use crate::data::use_reliability;

#[component]
pub fn WindowTotals() -> impl IntoView {
    let page = use_reliability();
    let session = use_session();
    let settings = use_settings();
    let retry = move || {
        page.charts.refresh();
        session.cache().retry_failed();
    };
    move || {
        let shown = page.shown()?;
        let problem = shown.previous.as_ref().and_then(|previous| previous.as_ref().err()).map(ToString::to_string);
        let note = shown.previous.as_ref().and_then(|previous| previous.as_ref().ok()?.note(settings.zone()));
        Some(view! {
            <Tiles totals=shown.totals previous=shown.previous().map(|series| Totals::of(&series.slots)) />
            {note.map(|text| view! { <Notice text /> })}
            {problem.map(|cause| view! { <Alert title="Could not load the previous period" cause on_retry=retry /> })}
        })
    }
}

#[component]
fn Tiles(totals: Totals, previous: Option<Totals>) -> impl IntoView {
    let tile = |label: &'static str,
                read: fn(Totals) -> Option<f64>,
                show: fn(f64) -> String,
                detail: Option<String>| {
        let change = previous.map(|previous| relative_change(read(previous), read(totals), show));
        view! { <Figure label value=or_none(read(totals), show) details=detail.into_iter().chain(change).collect() /> }
    };
    let whole = |number: f64| count(number as u64);
    let interval =
        totals.failures.estimate().map(|rate| format!("95% interval {} to {}", percent(rate.low), percent(rate.high)));
    let rate_change = previous.map(|previous| rate_change(previous.failures, totals.failures));
    let weighted = totals.average.ms().map(|_| "Weighted by runs".into());
    let worst_runs = totals.worst_p95.map(|worst| format!("In a bucket of {}", counted(worst.runs as usize, "run")));
    view! {
        <dl class="figures">
            {tile("Runs", |totals| Some(totals.failures.runs as f64), whole, None)}
            {tile("Errors", |totals| Some(totals.failures.errors as f64), whole, None)}
            <Figure
                label="Error rate"
                value=or_none(totals.failures.rate(), percent)
                details=interval.into_iter().chain(rate_change).collect()
            /> {tile("Average duration", |totals| totals.average.ms(), duration, weighted)}
            {tile("Worst bucket p95", |totals| totals.worst_p95.map(|worst| worst.p95_ms), duration, worst_runs)}
        </dl>
    }
}

fn relative_change(before: Option<f64>, after: Option<f64>, show: fn(f64) -> String) -> String {
    match (before, after) {
        (Some(before), Some(after)) if before > 0.0 => {
            format!("{} from {}", previous::change(before, after), show(before))
        }
        _ => format!("Before: {}", or_none(before, show)),
    }
}

fn rate_change(before: Failures, after: Failures) -> String {
    let change = RateChange::between(before, after);
    let points =
        change.difference.map_or("Before:".into(), |change| format!("{} pts from", signed(change.value * 100.0, 1)));
    format!("{points} {} ({})", or_none(before.rate(), percent), change.verdict.label().to_ascii_lowercase())
}
