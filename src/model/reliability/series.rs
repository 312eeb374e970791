//! Dense fill: the server's sparse points as one slot per step.

use std::{fmt, ops::Range};

use api::{
    error::ApiError,
    order::InOrder,
    reliability::{Interval, Point, Timeseries, Window},
    wire::Millis,
};

use super::statistics::Failures;
use crate::{
    calendar::{CALENDAR, DAY, HOUR, Utc, WEEK, WallTime, Zone, period},
    format::count,
};

pub const MOST_SLOTS: usize = 100_000;

pub fn step_of(interval: Interval) -> Millis {
    match interval {
        Interval::Hour => HOUR,
        Interval::Day | Interval::Unknown => DAY,
        Interval::Week => WEEK,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub span: Window,
    pub failures: Failures,
    pub average: Average,
    pub p50_ms: Option<f64>,
    pub p95_ms: Option<f64>,
    pub summarized: bool,
    /// The window or the present cuts it.
    pub partial: bool,
}

/// A run-weighted mean duration, over the runs whose bucket reports one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Average {
    mean_ms: f64,
    runs: u64,
}

impl Average {
    pub fn ms(self) -> Option<f64> {
        (self.runs > 0).then_some(self.mean_ms)
    }

    pub fn plus(self, other: Self) -> Self {
        let runs = self.runs + other.runs;
        let share = if runs == 0 { 0.0 } else { other.runs as f64 / runs as f64 };
        Self { mean_ms: self.mean_ms + (other.mean_ms - self.mean_ms) * share, runs }
    }
}

impl Slot {
    fn empty(start: Millis) -> Self {
        Self::of(&Point { bucket_start_ms: start, ..Point::default() })
    }

    fn of(point: &Point) -> Self {
        let runs = u64::from(point.execution_count);
        // A duration of 0 is how a server writes "none".
        let measured = |ms: Option<f64>| ms.filter(|ms| runs > 0 && *ms > 0.0 && ms.is_finite());
        Self {
            span: Window { from: point.bucket_start_ms, to: point.bucket_start_ms },
            failures: Failures { runs, errors: point.error_count.into() },
            average: measured(point.avg_duration_ms).map(|mean_ms| Average { mean_ms, runs }).unwrap_or_default(),
            p50_ms: measured(point.p50_duration_ms),
            p95_ms: measured(point.p95_duration_ms),
            summarized: point.summarized,
            partial: false,
        }
    }

    /// Percentiles cannot be combined, so they are dropped.
    fn absorb(&mut self, twin: &Self) {
        self.failures = self.failures.plus(twin.failures);
        self.average = self.average.plus(twin.average);
        self.p50_ms = None;
        self.p95_ms = None;
        self.summarized |= twin.summarized;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub interval: Interval,
    pub window: Window,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Backwards,
    TooManySlots,
    OutsideCalendar,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Backwards => out.write_str("“From” is not before “to”. Pick an earlier start or a later end."),
            Self::TooManySlots => write!(
                out,
                "This window would need more than {} bars, which is the limit for a chart. \
                 Pick a longer interval or a shorter window.",
                count(MOST_SLOTS as u64)
            ),
            Self::OutsideCalendar => out.write_str("The series holds a time that is no date. Pick another window."),
        }
    }
}

/// For a window that the app chose itself, where a refusal can only be the answer's fault.
impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        Self::WrongShape(refusal.to_string())
    }
}

/// Refuses a window before anything is asked of the server.
pub fn check(window: Window, interval: Interval, now: Millis) -> Result<(), Refusal> {
    let step = step_of(interval);
    if window.from >= window.to {
        Err(Refusal::Backwards)
    } else if (window.to - 1).min(now).div_euclid(step) - window.from.div_euclid(step) >= MOST_SLOTS as Millis {
        Err(Refusal::TooManySlots)
    } else {
        Ok(())
    }
}

impl Series {
    /// The response's own window and interval count; `asked` serves only where it names no interval.
    pub fn fill(response: &Timeseries, asked: Interval, now: Millis) -> Result<Self, Refusal> {
        let interval = Some(response.interval).filter(|given| *given != Interval::Unknown).unwrap_or(asked);
        let window = response.window;
        let step = step_of(interval);
        let mut times = response.points.iter().map(|point| point.bucket_start_ms).chain([window.from, window.to]);
        if !times.all(|at| CALENDAR.contains(at)) {
            return Err(Refusal::OutsideCalendar);
        }
        check(window, interval, now)?;

        let points = merged(&response.points);
        let mut slots: Vec<Slot> = Vec::with_capacity(points.len());
        let fill_empty = |slots: &mut Vec<Slot>, first: Millis, before: Millis| {
            // Only time that the window covers is known to have had no runs.
            // The last slot stretches up to the next point, and so may reach into the window from before it.
            let first = first + (window.from.min(before - 1) - first).div_euclid(step).max(0) * step;
            let before = before.min(window.to).min(now.saturating_add(1));
            slots.extend((first..before).step_by(step as usize).map(Slot::empty));
        };
        let phase = points.first().map_or(0, |slot| slot.span.from);
        let mut next = window.from - (window.from - phase).rem_euclid(step);
        for point in points {
            if point.span.from > window.from {
                fill_empty(&mut slots, next, point.span.from - step / 2);
            }
            next = point.span.from + step;
            slots.push(point);
        }
        fill_empty(&mut slots, next, window.to);
        if slots.len() > MOST_SLOTS {
            return Err(Refusal::TooManySlots);
        }

        let mut following = Millis::MAX;
        for slot in slots.iter_mut().rev() {
            // A server's day can be 23 or 25 hours long, so a slot ends where its neighbour starts.
            let start = slot.span.from;
            slot.span.to = if following <= start + step + step / 2 { following } else { start + step };
            slot.partial = start < window.from || slot.span.to > window.to.min(now);
            following = start;
        }
        Ok(Self { interval, window, slots })
    }

    /// The time that the slots cover, which is the charts' axis.
    pub fn domain(&self) -> Window {
        match (self.slots.first(), self.slots.last()) {
            (Some(first), Some(last)) => Window { from: first.span.from, to: last.span.to },
            _ => self.window,
        }
    }

    /// `per hour, EST`. Days and weeks are the server's, and so stay in UTC.
    pub fn unit(&self, zone: &dyn Zone) -> String {
        let zone = match self.interval {
            Interval::Hour => zone.abbreviation(self.window.to),
            _ => "UTC".into(),
        };
        format!("per {}, {zone}", self.interval.label().to_ascii_lowercase())
    }

    /// What the stripes on a chart mean. `None` where no slot has them.
    pub fn partial_note(&self) -> Option<String> {
        let noun = self.interval.label().to_ascii_lowercase();
        self.slots.iter().any(|slot| slot.partial).then(|| format!("Only part of this {noun} is counted"))
    }

    /// The slot at `at`, or the nearest one at either end.
    pub fn index_at(&self, at: Millis) -> Option<usize> {
        let last = self.slots.len().checked_sub(1)?;
        Some(self.slots.partition_point(|slot| slot.span.to <= at).min(last))
    }

    /// The part of `slot` that lies in the window.
    pub fn clipped(&self, slot: &Slot) -> Window {
        let clipped = Window { from: slot.span.from.max(self.window.from), to: slot.span.to.min(self.window.to) };
        if clipped.length() > 0 { clipped } else { slot.span }
    }

    /// The time that these slots cover within the window.
    pub fn span_of(&self, slots: Range<usize>) -> Option<Window> {
        let slots = self.slots.get(slots)?;
        Some(Window { from: self.clipped(slots.first()?).from, to: self.clipped(slots.last()?).to })
    }

    pub fn counts(&self) -> Vec<Failures> {
        self.slots.iter().map(|slot| slot.failures).collect()
    }

    /// The server cut days and weeks, so they are named in UTC whatever the reader's zone.
    pub fn label(&self, slot: &Slot, zone: &dyn Zone) -> String {
        let date = |at: Millis| WallTime::at(at, &Utc).long_date();
        match (self.interval, slot.span.from % DAY) {
            (Interval::Hour, _) => period(slot.span, zone),
            (Interval::Week, 0) => format!("{} to {}, UTC", date(slot.span.from), date(slot.span.to - 1)),
            (_, 0) => format!("{}, UTC", date(slot.span.from)),
            _ => period(slot.span, &Utc),
        }
    }
}

fn merged(points: &[Point]) -> Vec<Slot> {
    let mut slots: Vec<Slot> =
        points.iter().map(Slot::of).in_order_by(|left, right| left.span.from.cmp(&right.span.from));
    slots.dedup_by(|later, kept| {
        let twins = later.span.from == kept.span.from;
        if twins {
            kept.absorb(later);
        }
        twins
    });
    slots
}
