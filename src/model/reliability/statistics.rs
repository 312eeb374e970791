//! Totals, confidence intervals and verdicts.

use super::{
    exact::chance_beside,
    series::{Average, Slot},
};
use crate::format::{or_none, percent};

/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_963_984_540_054;
pub const FEWEST_RUNS_FOR_A_VERDICT: u64 = 30;
/// In each direction, for one of many comparisons.
const MOST_LIKELY_BY_CHANCE: f64 = 0.000_25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Failures {
    pub runs: u64,
    pub errors: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Failures {
    pub fn plus(self, other: Self) -> Self {
        Self { runs: self.runs + other.runs, errors: self.errors + other.errors }
    }

    pub fn minus(self, part: Self) -> Self {
        Self { runs: self.runs.saturating_sub(part.runs), errors: self.errors.saturating_sub(part.errors) }
    }

    /// The rate for a sentence, where one decimal is enough.
    pub fn share(self) -> String {
        match self.rate() {
            Some(share @ 0.01..0.1) => format!("{:.1}%", share * 100.0),
            share => or_none(share, percent),
        }
    }

    /// `None` without runs, or where the counts contradict each other.
    pub fn rate(self) -> Option<f64> {
        (self.runs > 0 && self.errors <= self.runs).then(|| self.errors as f64 / self.runs as f64)
    }

    /// The rate with its Wilson score interval.
    pub fn estimate(self) -> Option<Estimate> {
        let rate = self.rate()?;
        let runs = self.runs as f64;
        let pull = Z * Z / runs;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let margin = Z * (rate * (1.0 - rate) / runs + pull / (4.0 * runs)).sqrt() / (1.0 + pull);
        let low = if self.errors == 0 { 0.0 } else { centre - margin };
        let high = if self.errors == self.runs { 1.0 } else { centre + margin };
        Some(Estimate { value: rate, low, high })
    }
}

impl std::iter::Sum for Failures {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::plus)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trend {
    Higher,
    Lower,
    NoClearChange,
    TooFewRuns,
}

impl Trend {
    pub fn label(self) -> &'static str {
        match self {
            Self::Higher => "Higher",
            Self::Lower => "Lower",
            Self::NoClearChange => "No clear change",
            Self::TooFewRuns => "Too few runs",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RateChange {
    pub verdict: Trend,
    /// After minus before, with Newcombe's interval. `None` with too few runs.
    pub difference: Option<Estimate>,
}

impl RateChange {
    pub fn between(before: Failures, after: Failures) -> Self {
        let enough = before.runs.min(after.runs) >= FEWEST_RUNS_FOR_A_VERDICT;
        let difference = before.estimate().zip(after.estimate()).filter(|_| enough).map(|(before, after)| {
            let value = after.value - before.value;
            let combined = |first: f64, second: f64| (first * first + second * second).sqrt();
            Estimate {
                value,
                low: value - combined(after.value - after.low, before.high - before.value),
                high: value + combined(after.high - after.value, before.value - before.low),
            }
        });
        let verdict = match difference {
            None => Trend::TooFewRuns,
            Some(change) if change.low > 0.0 => Trend::Higher,
            Some(change) if change.high < 0.0 => Trend::Lower,
            Some(_) => Trend::NoClearChange,
        };
        Self { verdict, difference }
    }

    /// For a table of many agents. At 95% confidence, one steady agent in twenty would read as changed.
    pub fn among_many(before: Failures, after: Failures) -> Self {
        let change = Self::between(before, after);
        let is_chance = chance_beside(before, after).min(chance_beside(after, before)) > MOST_LIKELY_BY_CHANCE;
        if is_chance && change.difference.is_some() { Self { verdict: Trend::NoClearChange, ..change } } else { change }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub failures: Failures,
    pub average: Average,
    /// A window's own p95 cannot be computed from buckets.
    pub worst_p95: Option<WorstBucket>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorstBucket {
    pub p95_ms: f64,
    pub runs: u64,
}

impl Totals {
    pub fn of(slots: &[Slot]) -> Self {
        slots.iter().fold(Self::default(), |sum, slot| {
            let worse = slot.p95_ms.filter(|p95| sum.worst_p95.is_none_or(|worst| *p95 > worst.p95_ms));
            Self {
                failures: sum.failures.plus(slot.failures),
                average: sum.average.plus(slot.average),
                worst_p95: worse.map(|p95_ms| WorstBucket { p95_ms, runs: slot.failures.runs }).or(sum.worst_p95),
            }
        })
    }
}
