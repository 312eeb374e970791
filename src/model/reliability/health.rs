//! One row of the overview: an agent's last seven days beside the seven before.

use api::{
    reliability::{Interval, Origin, SeriesQuery, Window},
    wire::Millis,
};

use super::{
    series::Series,
    statistics::{Failures, RateChange, Totals},
};
use crate::calendar::DAY;

const DAYS: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct AgentHealth {
    /// Oldest first; the last is today so far.
    pub days: Vec<Failures>,
    pub total: Failures,
    pub change: RateChange,
}

impl AgentHealth {
    /// Whole days, so that no bucket is cut between the two weeks.
    pub fn query(now: Millis) -> SeriesQuery {
        let from = now - now.rem_euclid(DAY) - (2 * DAYS as Millis - 1) * DAY;
        SeriesQuery {
            revision: None,
            interval: Interval::Day,
            origin: Origin::Production,
            window: Window { from, to: now },
        }
    }

    pub fn of(series: &Series) -> Self {
        let (before, recent) = series.slots.split_at(series.slots.len().saturating_sub(DAYS));
        let total = Totals::of(recent).failures;
        Self {
            days: recent.iter().map(|slot| slot.failures).collect(),
            total,
            change: RateChange::between(Totals::of(before).failures, total),
        }
    }
}
