//! The new revision's runs against the period before its deploy.

use api::{agents::Deploy, reliability::Window, wire::Millis};

use crate::{
    calendar::{HOUR, MINUTE, WEEK},
    reliability::{
        deploys::{self, Period},
        statistics::{Estimate, FEWEST_RUNS_FOR_A_VERDICT, Failures, RateChange, Trend},
    },
};

/// The period before the deploy, as What changed has it.
pub fn before(deploy: &Deploy, all: &[Deploy]) -> Option<Period> {
    deploys::sides(deploy, all, Millis::MAX).map(|[before, _]| before)
}

/// Up to a week from the deploy. It reaches past `now`, so that a slow clock here hides no run.
pub fn since(deploy: &Deploy, now: Millis) -> Period {
    let from = deploy.created_at;
    let to = now.max(from).saturating_add(HOUR).min(from.saturating_add(WEEK));
    Period { revision: deploy.target_revision, window: Window { from, to } }
}

/// Someone is waiting for the first minutes after a deploy. Later the figures move slowly.
pub fn refresh_seconds(deploy: &Deploy, now: Millis) -> u32 {
    if now.saturating_sub(deploy.created_at) < 5 * MINUTE { 3 } else { 30 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeployVerdict {
    TooFewAfter(u64),
    /// Waiting does not help here.
    TooFewBefore(u64),
    /// The API counts more errors than runs.
    Contradictory,
    Judged(Trend, Estimate),
}

impl DeployVerdict {
    pub fn of(before: Failures, after: Failures) -> Self {
        let change = RateChange::between(before, after);
        match change.difference {
            Some(difference) => Self::Judged(change.verdict, difference),
            None if after.runs < FEWEST_RUNS_FOR_A_VERDICT => Self::TooFewAfter(after.runs),
            None if before.runs < FEWEST_RUNS_FOR_A_VERDICT => Self::TooFewBefore(before.runs),
            None => Self::Contradictory,
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::TooFewAfter(runs) => format!("Too few runs: {runs} of {FEWEST_RUNS_FOR_A_VERDICT}"),
            Self::TooFewBefore(runs) => {
                format!("Too few runs before the deploy: {runs} of {FEWEST_RUNS_FOR_A_VERDICT}")
            }
            Self::Contradictory => "No verdict: the API counts more errors than runs".into(),
            Self::Judged(verdict, _) => verdict.label().into(),
        }
    }
}
