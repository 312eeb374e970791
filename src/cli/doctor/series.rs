//! Assumptions about the reliability series.

use api::{
    error::ApiError,
    order::InOrder,
    reliability::{Interval, Origin, Point, SeriesQuery, Window, timeseries},
    runs::{self, Run, RunFilter, RunStatus},
    wire::Millis,
};
use itertools::Itertools;
use model::calendar::{DAY, HOUR, Utc, WEEK, WallTime};

use super::{Checked, Examination, failed, held, untold};

async fn points(on: &Examination<'_>, interval: Interval, from: Millis, to: Millis) -> Result<Vec<Point>, ApiError> {
    let query = SeriesQuery { revision: None, interval, origin: Origin::Production, window: Window { from, to } };
    Ok(on.client.get(timeseries(&on.agent.id, query)).await?.points.in_order_of(|point| point.bucket_start_ms))
}

async fn runs_in(on: &Examination<'_>, hour: &Point) -> Result<Vec<Run>, ApiError> {
    let window = Window { from: hour.bucket_start_ms, to: hour.bucket_start_ms + HOUR };
    on.client.all(runs::list(&on.agent.id, RunFilter::within(window, None, Origin::Production))).await
}

pub async fn bucket_starts(on: &Examination<'_>) -> Checked {
    let from = on.now - 28 * DAY;
    let mut first_start = from;
    for (interval, step) in [(Interval::Hour, HOUR), (Interval::Day, DAY), (Interval::Week, WEEK)] {
        let starts = points(on, interval, from, on.now).await?.iter().map(|point| point.bucket_start_ms).collect_vec();
        let Some(first) = starts.first() else { return untold("The agent has no runs in the last 28 days.") };
        if starts.iter().any(|start| *start <= from - step - HOUR || *start >= on.now) {
            return failed(format!("By {}, a bucket lies outside the window.", interval.wire()));
        }
        if starts.iter().dedup().tuple_windows().any(|(earlier, later)| later - earlier <= step / 2) {
            return failed(format!("By {}, two buckets overlap.", interval.wire()));
        }
        first_start = *first;
    }
    let week = WallTime::at(first_start, &Utc);
    held(format!("Buckets lie a step apart. A week starts on {} at {} UTC.", week.weekday(), week.clock()))
}

pub async fn summarized(on: &Examination<'_>) -> Checked {
    let mut days = points(on, Interval::Day, on.now - 180 * DAY, on.now).await?;
    days.retain(|day| day.summarized);
    if days.is_empty() {
        return untold("No bucket of the last 180 days is summarized.");
    }
    if days.iter().any(|day| day.execution_count == 0 || day.error_count > day.execution_count) {
        return failed("A summarized bucket has no usable counts.");
    }
    let timed = days.iter().filter(|day| day.p95_duration_ms.is_some_and(|p95| p95 > 0.0)).count();
    held(format!("{} summarized days have counts, and {timed} of them a p95.", days.len()))
}

pub async fn cut_buckets(on: &Examination<'_>) -> Checked {
    let hours = points(on, Interval::Hour, on.now - 14 * DAY, on.now).await?;
    // An hour that is over, is not cut itself, and is small enough to list.
    let fits = |hour: &&Point| {
        hour.bucket_start_ms < on.now - 2 * HOUR && !hour.summarized && (4..1_000).contains(&hour.execution_count)
    };
    let Some(hour) = hours.iter().skip(1).rfind(fits) else {
        return untold("No finished hour of the last 14 days has between 4 and 1,000 runs.");
    };
    let mut runs = runs_in(on, hour).await?;
    runs.retain(|run| matches!(run.status, RunStatus::Completed | RunStatus::Failed));
    let times = runs.iter().filter_map(|run| run.start_time).unique().collect_vec();
    let Some(middle) = times.get(times.len() / 2).filter(|_| times.len() >= 4) else {
        return untold("The runs of the hour that was tried are too close in time to be cut apart.");
    };
    let count = async |from: Millis, to: Millis| -> Result<u32, ApiError> {
        Ok(points(on, Interval::Hour, from, to).await?.iter().map(|point| point.execution_count).sum())
    };
    let before = count(hour.bucket_start_ms, *middle).await?;
    let after = count(*middle, hour.bucket_start_ms + HOUR).await?;
    let whole = hour.execution_count;
    let counts = format!("The two parts of an hour with {whole} runs count {before} and {after}");
    if before > 0 && after > 0 && before + after == whole {
        held(format!("{counts}: only runs in the window count."))
    } else if before == whole && [0, whole].contains(&after) {
        held(format!("{counts}: a cut bucket counts whole."))
    } else {
        failed(format!("{counts}, which fits neither way."))
    }
}

pub async fn cancelled_runs(on: &Examination<'_>) -> Checked {
    let until_lately = RunFilter::within(Window { from: 0, to: on.now - 2 * HOUR }, None, Origin::Production);
    let filter = RunFilter { status: Some(RunStatus::Cancelled), from: None, ..until_lately };
    let cancelled = on.client.next_page(&mut runs::list(&on.agent.id, filter)).await?;
    let Some(at) = cancelled.first().and_then(|run| run.start_time) else {
        return untold("The agent has no cancelled run.");
    };
    let hours = points(on, Interval::Hour, at - 2 * HOUR, at + 2 * HOUR).await?;
    let Some(hour) = hours.iter().find(|hour| (0..HOUR).contains(&(at - hour.bucket_start_ms))) else {
        return held("A cancelled run is not counted at all.");
    };
    let runs = runs_in(on, hour).await?;
    let [failures, cancellations, rejections] = [RunStatus::Failed, RunStatus::Cancelled, RunStatus::Rejected]
        .map(|status| runs.iter().filter(|run| run.status == status).count());
    let errors = hour.error_count as usize;
    let counts = format!("An hour with {failures} failed and {cancellations} cancelled runs counts {errors} errors");
    let about_durations = "What the durations cover is not told.";
    match errors.checked_sub(failures).filter(|surplus| *surplus <= cancellations + rejections) {
        None => failed(format!("{counts}, which its runs do not explain.")),
        Some(0) => held(format!("{counts}: cancelled runs are not errors. {about_durations}")),
        Some(_) if rejections > 0 => untold(format!("{counts}, but it has rejected runs too.")),
        Some(_) => held(format!("{counts}: cancelled runs are errors. {about_durations}")),
    }
}
