//! Whether the latest runs take far longer than is usual for the agent.

use api::{order::InOrder, wire::Millis};
use itertools::Itertools;

use super::Trouble;
use crate::reliability::{series::Series, statistics::FEWEST_RUNS_FOR_A_VERDICT};

const LEAST_GROWTH: f64 = 4.0;
/// No customer notices less, whatever the ratio.
const LEAST_GROWTH_MS: f64 = 2_000.0;
const FEWEST_SLOW_RUNS: u64 = 10;

#[derive(Clone, Copy)]
struct Timed {
    at: Millis,
    runs: u64,
    /// The bucket's median, or else its average.
    typical_ms: f64,
}

pub fn slow(history: &Series, from: Millis) -> Option<Trouble> {
    let timed = history.slots.iter().filter_map(|slot| {
        Some(Timed { at: slot.span.from, runs: slot.failures.runs, typical_ms: slot.p50_ms.or(slot.average.ms())? })
    });
    let timed = timed.collect_vec();
    // The lower quartile stays usual even when most of the history is slow.
    let threshold_ms = quantile(&timed, 0.25)? * LEAST_GROWTH;
    let start = start_of_slow_ending(&timed, threshold_ms)?;
    let (before, slow) = timed.split_at_checked(start)?;
    let latest = slow.get(slow.partition_point(|bucket| bucket.at < from)..)?;

    let usual_ms = quantile(before, 0.5)?;
    let latest_ms = quantile(latest, 0.5)?;
    let has_enough = runs(latest) >= FEWEST_SLOW_RUNS && runs(before) >= FEWEST_RUNS_FOR_A_VERDICT;
    let is_far_slower = latest_ms >= usual_ms * LEAST_GROWTH && latest_ms >= usual_ms + LEAST_GROWTH_MS;
    // An agent with a slow job every night is not slow every night.
    let is_rare = latest_ms > quantile(before, 0.8)?;
    let since = latest.first()?.at;
    (has_enough && is_far_slower && is_rare).then(|| Trouble::Slow { since, runs: runs(latest), latest_ms, usual_ms })
}

/// The ending in which the runs of slow buckets outnumber the others most. Enough fast runs end the search, since a
/// slow spell before them is over.
fn start_of_slow_ending(timed: &[Timed], threshold_ms: f64) -> Option<usize> {
    let mut lead = 0;
    let mut best = (0, None);
    for (index, bucket) in timed.iter().enumerate().rev() {
        lead += if bucket.typical_ms >= threshold_ms { bucket.runs as i64 } else { -(bucket.runs as i64) };
        if lead > best.0 {
            best = (lead, Some(index));
        } else if best.0 - lead >= FEWEST_SLOW_RUNS as i64 {
            break;
        }
    }
    best.1
}

fn runs(buckets: &[Timed]) -> u64 {
    buckets.iter().map(|bucket| bucket.runs).sum()
}

/// The typical duration below which this share of the runs lies.
fn quantile(buckets: &[Timed], share: f64) -> Option<f64> {
    let mut runs_left = runs(buckets) as f64 * share;
    let fastest_first = buckets.in_order_by(|left, right| left.typical_ms.total_cmp(&right.typical_ms));
    let found = fastest_first.into_iter().find(|bucket| {
        runs_left -= bucket.runs as f64;
        runs_left <= 0.0
    });
    found.map(|bucket| bucket.typical_ms)
}
