//! Whether an agent has stopped. Nights and weekends are silent too, so a silence is set against the same hours of
//! earlier days.

use api::{order::InOrder, reliability::Window};
use itertools::Itertools;

use super::Trouble;
use crate::{
    calendar::{DAY, WEEK},
    reliability::series::Series,
};

const FEWEST_MISSING_RUNS: u64 = 20;
/// One batch of runs that comes late is no outage.
const FEWEST_MISSING_BUCKETS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Traffic {
    runs: u64,
    buckets: usize,
}

pub fn stopped(history: &Series) -> Option<Trouble> {
    let active = history.slots.iter().filter(|slot| slot.failures.runs > 0).collect_vec();
    let began = active.first()?.span.from;
    let silence = Window { from: active.last()?.span.to, to: history.window.to };
    let traffic_in = |window: Window| {
        let inside = active.iter().filter(|slot| window.from <= slot.span.from && slot.span.to <= window.to);
        Traffic { runs: inside.clone().map(|slot| slot.failures.runs).sum(), buckets: inside.count() }
    };
    let shifts = ((silence.length() + DAY - 1) / DAY).max(1)..;
    let earlier = shifts.map(|days| silence.shifted(-days * DAY)).take_while(|window| window.from >= began);
    let earlier = earlier.map(traffic_in).in_order();
    let usual = match earlier.get(earlier.len().saturating_sub(1) / 2) {
        Some(median) => *median,
        // The silence is longer than the time for which the agent is known to have run.
        None if silence.length() >= DAY => traffic_in(history.window),
        None => return None,
    };
    let last_week = Some(silence.shifted(-WEEK)).filter(|window| window.from >= began && window.to <= silence.from);
    let usual = last_week.map_or(usual, |window| usual.min(traffic_in(window)));
    let is_unusual = usual.runs >= FEWEST_MISSING_RUNS && usual.buckets >= FEWEST_MISSING_BUCKETS;
    is_unusual.then_some(Trouble::Stopped { since: silence.from, usual_runs: usual.runs })
}
