//! Round ticks for both axes.

use api::{
    reliability::{Interval, Window},
    wire::Millis,
};

use super::plot::Chart;
use crate::{
    calendar::{DAY, HOUR, Utc, WallTime, Zone},
    format::count,
    reliability::series::Series,
};

const MOST_VALUE_STEPS: f64 = 4.0;

/// From zero up to the first round value that is not below `highest`.
pub fn value_ticks(chart: Chart, highest: f64) -> Vec<(f64, String)> {
    let (least_step, top_when_empty) = match chart {
        Chart::Runs | Chart::Conversations => (1.0, 4.0),
        Chart::ErrorRate => (0.000_1, 0.04),
        Chart::Duration => (1.0, 1_000.0),
    };
    let highest = if highest > 0.0 { highest } else { top_when_empty };
    let mut magnitude = least_step;
    while magnitude * 10.0 < highest / MOST_VALUE_STEPS {
        magnitude *= 10.0;
    }
    let factors = [1.0, 2.0, 2.5, 5.0].into_iter().filter(|factor| *factor != 2.5 || magnitude > least_step);
    let mut steps = factors.map(|factor| factor * magnitude);
    let step = steps.find(|step| step * MOST_VALUE_STEPS >= highest * (1.0 - 1e-9)).unwrap_or(10.0 * magnitude);
    let last = (highest / step - 1e-9).ceil().max(1.0) as u32;
    let tidy = |value: f64| (value * 1_000.0).round() / 1_000.0;
    let label = |value: f64| match chart {
        Chart::Runs | Chart::Conversations if step >= 1e5 => format!("{}M", tidy(value / 1e6)),
        Chart::Runs | Chart::Conversations => count(value as u64),
        Chart::ErrorRate => format!("{}%", tidy(value * 100.0)),
        Chart::Duration if f64::from(last) * step >= 1_000.0 => format!("{} s", tidy(value / 1_000.0)),
        Chart::Duration => format!("{} ms", tidy(value)),
    };
    (0..=last).map(|index| f64::from(index) * step).map(|value| (value, label(value))).collect()
}

/// At most about `most` ticks. Days and weeks are the server's buckets, so only hours follow `zone`.
pub fn time_ticks(series: &Series, zone: &dyn Zone, most: usize) -> Vec<(Millis, String)> {
    let domain = series.domain();
    let most = most.max(2);
    let least_step = domain.length() / most as Millis;
    if least_step > 14 * DAY && domain.length() > 70 * DAY {
        month_ticks(domain, if series.interval == Interval::Hour { zone } else { &Utc }, least_step)
    } else if series.interval == Interval::Hour {
        clock_ticks(domain, zone, least_step)
    } else {
        let slots = series.slots.iter().step_by(series.slots.len().div_ceil(most).max(1));
        slots
            .map(|slot| (slot.span.from.midpoint(slot.span.to), WallTime::at(slot.span.from, &Utc).short_date()))
            .collect()
    }
}

fn clock_ticks(domain: Window, zone: &dyn Zone, least_step: Millis) -> Vec<(Millis, String)> {
    let mut steps = [1, 2, 3, 6, 12].into_iter().map(|hours| hours * HOUR);
    let step = steps.find(|step| *step >= least_step).unwrap_or((least_step + DAY - 1) / DAY * DAY);
    let first = (domain.from + zone.offset(domain.from)).div_euclid(step);
    let walls = (first..=first + domain.length() / step + 1).map(|index| index * step);
    let tick = |wall: Millis| {
        let at = wall - zone.offset(wall - zone.offset(wall));
        let shown = WallTime::at(at, zone);
        (at, if wall % DAY == 0 { shown.short_date() } else { shown.clock() })
    };
    let mut ticks: Vec<_> = walls.map(tick).filter(|(at, _)| domain.contains(*at)).collect();
    // The hour that the clocks skip falls on its neighbour.
    ticks.dedup_by_key(|(at, _)| *at);
    ticks
}

fn month_ticks(domain: Window, zone: &dyn Zone, least_step: Millis) -> Vec<(Millis, String)> {
    let least_months = (least_step / (30 * DAY)) as i32 + 1;
    let months =
        [1, 2, 3, 6].into_iter().find(|months| *months >= least_months).unwrap_or((least_months + 11) / 12 * 12);
    let mut ticks = Vec::new();
    let mut inside_month = domain.from;
    while inside_month < domain.to + 31 * DAY {
        let wall = WallTime::at(inside_month, &Utc);
        let first_day = inside_month - inside_month.rem_euclid(DAY) - (Millis::from(wall.day()) - 1) * DAY;
        if (wall.year() * 12 + wall.month_index()) % months == 0 {
            ticks.push((first_day - zone.offset(first_day), format!("{} {}", wall.short_month(), wall.year())));
        }
        inside_month = first_day.max(inside_month - 30 * DAY) + 32 * DAY;
    }
    ticks.retain(|(at, _)| domain.contains(*at));
    ticks
}
