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
use widgets::{
    disclosure::Disclosure,
    status::{Alert, Figure, Notice},
};

use crate::data::use_reliability;

#[component]
pub fn WindowTotals() -> impl IntoView {
    let page = use_reliability();
    move || {
        let shown = page.shown()?;
        Some(view! { <Tiles totals=shown.totals previous=shown.previous().map(|series| Totals::of(&series.slots)) /> })
    }
}

#[component]
pub fn Method() -> impl IntoView {
    let page = use_reliability();
    let lines = move || page.shown().map(|shown| method(shown.totals)).unwrap_or_default();
    view! {
        <div class="method">
            <Disclosure summary="How these figures are counted">
                {move || lines().into_iter().map(|line| view! { <p class="note">{line}</p> }).collect_view()}
            </Disclosure>
        </div>
    }
}

fn method(totals: Totals) -> Vec<String> {
    let interval = totals.failures.estimate().map(|rate| {
        format!(
            "With this many runs, the true error rate lies between {} and {} (a 95% interval).",
            percent(rate.low),
            percent(rate.high)
        )
    });
    let slowest = totals.worst_p95.map(|worst| {
        let runs = counted(worst.runs as usize, "run");
        format!("p95 is the time within which 95% of runs ended. The worst is that of one bar of the chart, which has {runs}.")
    });
    let average = "The average duration is over all runs, so a busy day counts for more than a quiet one.".into();
    let ignored = "Messages that the agent chose to ignore are not counted as runs.".into();
    [interval, Some(average), slowest, Some(ignored)].into_iter().flatten().collect()
}

#[component]
pub fn PreviousPeriodNotes() -> impl IntoView {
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
            {note.map(|text| view! { <Notice text /> })}
            {problem.map(|cause| view! { <Alert title="Could not load the previous period" cause on_retry=retry /> })}
        })
    }
}

#[component]
fn Tiles(totals: Totals, previous: Option<Totals>) -> impl IntoView {
    let tile = |label: &'static str, read: fn(Totals) -> Option<f64>, show: fn(f64) -> String| {
        let change = previous.map(|previous| relative_change(read(previous), read(totals), show));
        view! { <Figure label value=or_none(read(totals), show) details=Vec::from_iter(change) /> }
    };
    let whole = |number: f64| count(number as u64);
    let rate_change = previous.map(|previous| rate_change(previous.failures, totals.failures));
    view! {
        <dl class="totals">
            {tile("Runs", |totals| Some(totals.failures.runs as f64), whole)}
            {tile("Errors", |totals| Some(totals.failures.errors as f64), whole)}
            <Figure label="Error rate" value=or_none(totals.failures.rate(), percent) details=Vec::from_iter(rate_change) />
            {tile("Average duration", |totals| totals.average.ms(), duration)}
            {tile("Worst p95", |totals| totals.worst_p95.map(|worst| worst.p95_ms), duration)}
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
