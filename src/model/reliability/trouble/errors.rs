//! Whether the latest runs fail more often than is usual for the agent.

use api::{
    order::InOrder,
    reliability::Window,
    runs::{Run, RunStatus},
    wire::Millis,
};
use itertools::Itertools;

use super::Trouble;
use crate::{
    calendar::DAY,
    reliability::{
        exact::{chance_at, chance_beside, ln_likelihood},
        incidents::set_apart,
        series::Series,
        statistics::{FEWEST_RUNS_FOR_A_VERDICT, Failures},
    },
};

/// Every ending of the series is tried, on every agent, so each has to be this unlikely. `./x bench alarms` measures
/// what that costs in false alarms and in delay.
const MOST_LIKELY_BY_CHANCE: f64 = 1e-4;
const FEWEST_ERRORS: u64 = 3;
/// A busy agent's rate drifts from day to day by more than chance explains, and that is no trouble.
const LEAST_GROWTH: f64 = 2.0;
/// A rate that is surely above this is trouble even if it is steady.
const HIGH_RATE: f64 = 0.1;
/// The runs after an incident have to fit the usual rate about a thousand times better than the incident's.
const LN_ODDS_OF_AN_END: f64 = 7.0;
/// The hour that is still filling, and the one before it.
const DOUBTFUL_BUCKETS: usize = 2;

/// A bucket that has runs, or a single run.
#[derive(Clone, Copy)]
struct Part {
    at: Millis,
    failures: Failures,
    /// The runs before it, without those of incidents.
    usual: Failures,
}

pub fn failing(history: &Series, latest: &[Run], from: Millis) -> Option<Trouble> {
    let buckets = buckets(history, from);
    let by_runs = || {
        let usual = buckets.iter().rev().take(DOUBTFUL_BUCKETS).next_back()?.usual;
        let part = |run: &Run| {
            let has_failed = run.status == RunStatus::Failed;
            let failures = Failures { runs: 1, errors: has_failed.into() };
            (has_failed || run.status == RunStatus::Completed).then_some(Part { at: run.start_time?, failures, usual })
        };
        worst_ending(&latest.iter().rev().filter_map(part).collect_vec())
    };
    worst_ending(&buckets).or_else(by_runs)
}

/// Where the buckets begin that have enough errors to hide trouble, and do not show it.
pub fn start_of_doubt(history: &Series, from: Millis) -> Option<Millis> {
    let buckets = buckets(history, from);
    let last = buckets.get(buckets.len().saturating_sub(DOUBTFUL_BUCKETS)..)?;
    let could_hide_it = total(last).errors >= FEWEST_ERRORS && worst_ending(&buckets).is_none();
    last.first().filter(|_| could_hide_it).map(|first| first.at)
}

pub fn recovered(history: &Series, from: Millis) -> Option<Trouble> {
    let counts = history.counts();
    let (incidents, _) = set_apart(&counts);
    let last = incidents.into_iter().max_by_key(|incident| incident.buckets.end)?;
    let window = history.span_of(last.buckets.clone())?;
    let after: Failures = counts.get(last.buckets.end..)?.iter().copied().sum();
    let is_recent = window.from >= from && history.window.to - window.to < DAY;
    let is_far_worse = last.inside.rate()? >= LEAST_GROWTH * last.outside.rate()?;
    let has_ended = after.rate()? * LEAST_GROWTH <= last.inside.rate()?;
    (is_recent && is_far_worse && has_ended).then_some(Trouble::Recovered { window, inside: last.inside, after })
}

/// The buckets from `from` on, oldest first.
fn buckets(history: &Series, from: Millis) -> Vec<Part> {
    let (_, calm) = set_apart(&history.counts());
    let mut usual = Failures::default();
    let mut parts = Vec::new();
    for (slot, calm) in history.slots.iter().zip(calm) {
        let Window { from: at, .. } = slot.span;
        if at >= from && slot.failures.rate().is_some() {
            parts.push(Part { at, failures: slot.failures, usual });
        }
        usual = usual.plus(calm);
    }
    parts
}

fn total(parts: &[Part]) -> Failures {
    parts.iter().map(|part| part.failures).sum()
}

/// Of all the ways in which `parts` end, the one that chance explains least and that is still going on.
fn worst_ending(parts: &[Part]) -> Option<Trouble> {
    let mut latest = Failures::default();
    let mut rises = Vec::new();
    let mut highs = Vec::new();
    for (index, first) in parts.iter().enumerate().rev() {
        latest = latest.plus(first.failures);
        if first.failures.errors == 0 || latest.errors < FEWEST_ERRORS {
            continue;
        }
        if latest.rate() >= first.usual.rate().map(|usual| usual * LEAST_GROWTH) {
            rises.push((chance_beside(latest, first.usual), index, Some(first.usual)));
        }
        highs.push((chance_at(latest, HIGH_RATE), index, None));
    }
    let going_on = |endings: Vec<(f64, usize, Option<Failures>)>| {
        let clear = endings.into_iter().filter(|(chance, ..)| *chance < MOST_LIKELY_BY_CHANCE);
        // An ending that reaches back past an incident that is over would count that incident's errors as today's.
        let mut earliest = 0;
        for (_, index, usual) in clear.in_order_by(|left, right| left.0.total_cmp(&right.0)) {
            let ending = parts.get(index..)?;
            if index >= earliest && !is_over(ending) {
                return Some(Trouble::Failing { since: ending.first()?.at, latest: total(ending), usual });
            }
            earliest = earliest.max(index);
        }
        None
    };
    going_on(rises).or_else(|| going_on(highs))
}

/// Whether the errors of `ending` lie at its start, and enough runs since then show that they have stopped.
fn is_over(ending: &[Part]) -> bool {
    let whole = total(ending);
    let (Some(first), Some(last)) = (ending.first(), ending.last()) else { return true };
    // Neither rate may be 0 or 1, which would rule a single run out.
    let softened = |counts: Failures| (counts.errors as f64 + 0.5) / (counts.runs as f64 + 1.0);
    let usual = softened(first.usual).min(HIGH_RATE);
    let mut since = Failures::default();
    ending.iter().skip(1).rev().any(|part| {
        since = since.plus(part.failures);
        let is_enough = since.runs >= FEWEST_RUNS_FOR_A_VERDICT || last.at - part.at >= DAY;
        let incident = softened(whole.minus(since));
        is_enough
            && incident > usual
            && ln_likelihood(since, usual) - ln_likelihood(since, incident) > LN_ODDS_OF_AN_END
    })
}
