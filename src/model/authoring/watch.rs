//! The new revision's runs against the period before its deploy.

use api::{agents::Deploy, wire::Millis};

use crate::{
    calendar::{HOUR, WEEK},
    reliability::{
        deploys::{self, Side},
        statistics::{Estimate, FEWEST_RUNS_FOR_A_VERDICT, Failures, RateChange, Verdict},
    },
};

/// The periods of What changed. The later one reaches past `now`, so that a slow clock here hides no run.
pub fn periods(deploy: &Deploy, all: &[Deploy], now: Millis) -> Option<[Side; 2]> {
    deploys::sides(deploy, all, now.max(deploy.created_at).saturating_add(HOUR))
}

/// After a week the comparison takes in no more runs.
pub fn is_filling(deploy: &Deploy, now: Millis) -> bool {
    now < deploy.created_at.saturating_add(WEEK)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Watch {
    TooFewAfter(u64),
    /// Waiting does not help here.
    TooFewBefore(u64),
    /// The API counts more errors than runs.
    Contradictory,
    Judged(Verdict, Estimate),
}

impl Watch {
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
