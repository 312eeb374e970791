//! One row of the overview: whether an agent is in trouble now, and its last seven days beside the seven before.

use api::{
    error::ApiError,
    reliability::{Interval, Window},
    wire::Millis,
};

use super::{
    notices::Upkeep,
    series::Series,
    statistics::{Failures, RateChange},
    trouble::Trouble,
};
use crate::{
    calendar::{DAY, WEEK},
    route::Params,
};

/// "Last 7 days" names the reliability screen's 168 hours, which is another window.
pub const WINDOW_LABEL: &str = "Today and 6 days before";

#[derive(Clone, Debug, PartialEq)]
pub struct AgentHealth {
    /// From the start of the first day up to the time at which it was read.
    pub window: Window,
    /// Oldest first; the last is today so far.
    pub days: Vec<Failures>,
    pub total: Failures,
    pub week_before: Failures,
    pub change: RateChange,
    pub diagnosis: Diagnosis,
    pub upkeep: Upkeep,
}

/// What was found at the end of a window.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// Most urgent first.
    pub troubles: Vec<Trouble>,
    /// Why the latest runs could not be listed, where the buckets alone left a doubt.
    pub doubt: Option<ApiError>,
}

impl AgentHealth {
    /// Where the days that a row counts begin.
    pub fn start(now: Millis) -> Millis {
        now - now.rem_euclid(DAY) + DAY - WEEK
    }

    /// The reliability screen's view of the days that a row counts.
    pub fn link_query(from: Millis) -> Params {
        Params::default().with("from", from).with("interval", Interval::Day.wire())
    }

    pub fn of(history: &Series, diagnosis: Diagnosis, upkeep: Upkeep, now: Millis) -> Self {
        let from = Self::start(now);
        let counted = |from: Millis, length: Millis| -> Failures {
            let inside = history.slots.iter().filter(|slot| (from..from + length).contains(&slot.span.from));
            inside.map(|slot| slot.failures).sum()
        };
        let total = counted(from, WEEK);
        let week_before = counted(from - WEEK, WEEK);
        Self {
            window: Window { from, to: now },
            days: (0..WEEK / DAY).map(|day| counted(from + day * DAY, DAY)).collect(),
            total,
            week_before,
            change: RateChange::among_many(week_before, total),
            diagnosis,
            upkeep,
        }
    }

    pub fn is_failing(&self) -> bool {
        self.diagnosis.troubles.iter().any(|trouble| matches!(trouble, Trouble::Failing { .. }))
    }

    /// What could not be looked at, such as "credentials", and why.
    pub fn gaps(&self) -> impl Iterator<Item = (&'static str, &ApiError)> {
        let runs = self.diagnosis.doubt.iter().map(|error| ("latest runs", error));
        runs.chain(self.upkeep.unread.iter().map(|(what, error)| (*what, error)))
    }
}
