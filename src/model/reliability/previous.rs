//! The period before the window, with no run that the window counts too.
//!
//! The two periods meet inside a bucket. It is not known whether the server then gives each its part of that bucket, or
//! gives both the whole of it, so the two answers have to tell.

use api::wire::Millis;

use super::series::{Series, Slot};
use crate::{
    calendar::{Zone, period},
    format::{count, signed},
};

/// From this many times the earlier value, a percentage is harder to read than the two numbers.
const LARGEST_RATIO_IN_PERCENT: f64 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Previous {
    /// It ends where the window starts.
    Adjoining(Series),
    /// It ends where the window's first bucket starts, since that bucket may be counted whole.
    WholeBuckets(Series),
    /// It lies inside the window's first bucket, so there is nothing to compare.
    SameBucket,
}

impl Previous {
    pub fn of(mut earlier: Series, current: &Series, now: Millis) -> Self {
        let shared = earlier.slots.last().zip(current.slots.first());
        if !shared.is_some_and(|(last, first)| may_count_the_same_runs(last, first, now)) {
            return Self::Adjoining(earlier);
        }
        earlier.slots.pop();
        let Some(last) = earlier.slots.last() else { return Self::SameBucket };
        earlier.window.to = last.span.to;
        Self::WholeBuckets(earlier)
    }

    /// Says so where the period is not simply the one before the window.
    pub fn note(&self, zone: &dyn Zone) -> Option<String> {
        match self {
            Self::Adjoining(_) => None,
            Self::WholeBuckets(series) => Some(format!(
                "The previous period is {}, so that no run is counted in both periods.",
                period(series.domain(), zone)
            )),
            Self::SameBucket => Some(
                "Both periods fall into one bar of the chart, so they cannot be compared. \
                 Pick a shorter interval or a longer window."
                    .into(),
            ),
        }
    }

    pub fn series(&self) -> Option<&Series> {
        match self {
            Self::Adjoining(series) | Self::WholeBuckets(series) => Some(series),
            Self::SameBucket => None,
        }
    }
}

fn may_count_the_same_runs(earlier: &Slot, later: &Slot, now: Millis) -> bool {
    if earlier.span.from != later.span.from || earlier.failures.runs == 0 || later.failures.runs == 0 {
        return false;
    }
    // A bucket that is still filling can grow between two requests, so a difference proves nothing.
    later.span.to > now || (earlier.failures == later.failures && earlier.average == later.average)
}

/// `+12%`, or `Up 672×` for a large rise. `before` is above zero.
pub fn change(before: f64, after: f64) -> String {
    let ratio = after / before;
    if ratio >= LARGEST_RATIO_IN_PERCENT {
        return format!("Up {}×", count(ratio.round() as u64));
    }
    // Rounding must not turn "some" into none.
    let percent = if after > 0.0 { ((ratio - 1.0) * 100.0).max(-99.0) } else { -100.0 };
    format!("{}%", signed(percent, 0))
}
