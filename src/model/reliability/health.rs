//! One row of the overview: an agent's last seven days beside the seven before.

use api::{
    agents::Agent,
    reliability::{Interval, Origin, SeriesQuery, Window},
    wire::Millis,
};

use super::{
    series::Series,
    statistics::{Failures, RateChange, Totals},
    triage::{Attention, attention},
};
use crate::{calendar::DAY, route::Params};

const DAYS: usize = 7;
/// "Last 7 days" names the reliability screen's 168 hours, which is another window.
pub const WINDOW_LABEL: &str = "Today and 6 days before";

#[derive(Clone, Debug, PartialEq)]
pub struct AgentHealth {
    pub from: Millis,
    /// Oldest first; the last is today so far.
    pub days: Vec<Failures>,
    pub total: Failures,
    pub week_before: Failures,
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

    /// Where the days that a row counts begin.
    pub fn start(now: Millis) -> Millis {
        Self::query(now).window.from + DAYS as Millis * DAY
    }

    /// The reliability screen's view of the days that a row counts.
    pub fn link_query(from: Millis) -> Params {
        Params::default().with("from", from).with("interval", Interval::Day.wire())
    }

    pub fn of(series: &Series) -> Self {
        let (before, recent) = series.slots.split_at(series.slots.len().saturating_sub(DAYS));
        let week_before = Totals::of(before).failures;
        let total = Totals::of(recent).failures;
        Self {
            from: recent.first().map_or(series.window.from, |slot| slot.span.from),
            days: recent.iter().map(|slot| slot.failures).collect(),
            total,
            week_before,
            change: RateChange::between(week_before, total),
        }
    }

    pub fn attention(&self, agent: &Agent) -> Option<Attention> {
        attention(self.week_before, self.total, agent.enabled != Some(false))
    }
}
