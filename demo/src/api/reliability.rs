//! The reliability series, counted from the runs on each request.

use std::ops::Range;

use axum::{
    Json,
    extract::{Path, State},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::extract::Query;
use crate::{
    clock::{DAY, HOUR, WEEK, floor_to, now_ms},
    problem::{Answer, Problem},
    state::Demo,
    workspace::{Origin, Run, Status},
};

#[derive(Deserialize)]
pub struct SeriesQuery {
    interval: Option<Interval>,
    from: Option<i64>,
    to: Option<i64>,
    origin: Option<Origin>,
}

impl SeriesQuery {
    /// The interval with its length, and the window.
    pub fn resolved(&self) -> Answer<(Interval, i64, Range<i64>)> {
        let to = self.to.unwrap_or_else(now_ms);
        let from = self.from.unwrap_or(to.saturating_sub(30 * DAY));
        if from >= to {
            return Err(Problem::invalid_field("from", "must be before to"));
        }
        let interval = self.interval.unwrap_or(Interval::Day);
        let step = match interval {
            Interval::Hour => HOUR,
            Interval::Day => DAY,
            Interval::Week => WEEK,
        };
        Ok((interval, step, from..to))
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Interval {
    Hour,
    #[serde(alias = "UNSPECIFIED")]
    Day,
    Week,
}

pub async fn timeseries(
    State(demo): State<Demo>,
    Path((agent, revision)): Path<(String, String)>,
    Query(query): Query<SeriesQuery>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let revision = if revision == "*" { None } else { Some(agent.history.number(&revision)?) };
    let origin = query.origin.unwrap_or(Origin::Production);
    let (interval, step, Range { start: from, end: to }) = query.resolved()?;
    let (first, end) = match demo.quirks.whole_buckets {
        true => (floor_to(from, step), floor_to(to - 1, step).saturating_add(step)),
        false => (from, to),
    };
    let runs: Vec<_> = (agent.runs_since(first).iter().take_while(|run| run.start < end))
        .filter(|run| !run.pre_gated && run.origin == origin && revision.is_none_or(|number| number == run.revision))
        .collect();
    let points: Vec<_> = runs
        .chunk_by(|left, right| left.start / step == right.start / step)
        .map(|bucket| point(bucket, floor_to(bucket[0].start, step), bucket[0].start < agent.retention_start()))
        .collect();
    Ok(Json(json!({
        "agentId": agent.id,
        "revision": revision,
        "interval": interval,
        "window": { "fromMs": from, "toMs": to },
        "points": points,
    })))
}

fn point(runs: &[&Run], start: i64, summarized: bool) -> Value {
    let mut durations: Vec<_> = runs.iter().filter_map(|run| run.measured_duration()).collect();
    durations.sort_unstable();
    let average = (!durations.is_empty()).then(|| durations.iter().sum::<i64>() as f64 / durations.len() as f64);
    let percentile = |percent: usize| {
        let rank = (durations.len() * percent).div_ceil(100);
        durations.get(rank.saturating_sub(1)).filter(|_| !summarized)
    };
    json!({
        "bucketStartMs": start,
        "executionCount": runs.len(),
        "errorCount": runs.iter().filter(|run| run.status == Status::Failed).count(),
        "avgDurationMs": average.map(|average| (average * 100.0).round() / 100.0),
        "p50DurationMs": percentile(50),
        "p95DurationMs": percentile(95),
        "summarized": summarized,
    })
}
