//! What one chart shows, in data units. A missing value is NaN.

use std::sync::Arc;

use api::{reliability::Window, wire::Millis};

use crate::reliability::{
    series::{Series, Slot},
    statistics::{Estimate, FEWEST_RUNS_FOR_A_VERDICT},
};

/// A bucket with this many runs always has its rate on the axis.
const ENOUGH_RUNS_FOR_THE_AXIS: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chart {
    Runs,
    ErrorRate,
    Duration,
    Conversations,
}

/// A series that the legend can switch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Runs,
    Errors,
    Rate,
    Confidence,
    Average,
    Median,
    P95,
    Conversations,
    HandOffs,
    DeadEnds,
}

impl Chart {
    pub const OF_RUNS: [Self; 3] = [Self::Runs, Self::ErrorRate, Self::Duration];

    pub fn title(self) -> &'static str {
        match self {
            Self::Runs => "Runs and errors",
            Self::ErrorRate => "Error rate",
            Self::Duration => "Duration",
            Self::Conversations => "Conversations",
        }
    }

    /// In drawing order.
    pub fn measures(self) -> &'static [Measure] {
        match self {
            Self::Runs => &[Measure::Runs, Measure::Errors],
            Self::ErrorRate => &[Measure::Confidence, Measure::Rate],
            Self::Duration => &[Measure::P95, Measure::Median, Measure::Average],
            Self::Conversations => &[Measure::Conversations, Measure::DeadEnds, Measure::HandOffs],
        }
    }
}

impl Measure {
    pub fn label(self) -> &'static str {
        match self {
            Self::Runs => "Runs",
            Self::Errors => "Errors",
            Self::Rate => "Error rate",
            Self::Confidence => "95% interval",
            Self::Average => "Average",
            Self::Median => "p50",
            Self::P95 => "p95",
            Self::Conversations => "Conversations",
            Self::HandOffs => "Hand-offs",
            Self::DeadEnds => "Dead ends",
        }
    }

    /// Which of the four series colours it has.
    pub fn colour(self) -> usize {
        match self {
            Self::Runs | Self::Average | Self::Conversations => 0,
            Self::Errors | Self::Rate | Self::Confidence | Self::DeadEnds => 1,
            Self::Median => 2,
            Self::P95 | Self::HandOffs => 3,
        }
    }

    fn value(self, slot: &Slot) -> Option<f64> {
        match self {
            Self::Runs => Some(slot.failures.runs as f64),
            Self::Errors => Some(slot.failures.errors as f64),
            Self::Rate => slot.failures.rate(),
            Self::Confidence => band(slot).map(|estimate| estimate.high),
            Self::Average => slot.average.ms(),
            Self::Median => slot.p50_ms,
            Self::P95 => slot.p95_ms,
            Self::Conversations | Self::HandOffs | Self::DeadEnds => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum LayerShape {
    Bars,
    Line,
    /// Reaches from these values up to the layer's.
    Band(Vec<f64>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub measure: Measure,
    pub shape: LayerShape,
    pub previous_period: bool,
    pub spans: Arc<[Window]>,
    pub values: Vec<f64>,
    /// The value that the axis has to reach.
    pub highest: f64,
}

impl Layer {
    fn new(measure: Measure, slots: &[Slot], spans: Arc<[Window]>, previous_period: bool) -> Self {
        let column = |value: &dyn Fn(&Slot) -> Option<f64>| -> Vec<f64> {
            slots.iter().map(|slot| value(slot).unwrap_or(f64::NAN)).collect()
        };
        let shape = match measure {
            Measure::Runs | Measure::Errors if !previous_period => LayerShape::Bars,
            Measure::Confidence => LayerShape::Band(column(&|slot| band(slot).map(|estimate| estimate.low))),
            _ => LayerShape::Line,
        };
        let values = column(&|slot| measure.value(slot));
        let highest =
            if measure == Measure::Rate { highest_rate(slots) } else { values.iter().copied().fold(0.0, f64::max) };
        Self { measure, shape, previous_period, spans, highest, values }
    }
}

/// The interval of a bucket with two runs reaches 90%. A night of those would hide the line, so they get no band.
fn band(slot: &Slot) -> Option<Estimate> {
    if slot.failures.runs < FEWEST_RUNS_FOR_A_VERDICT {
        return None;
    }
    slot.failures.estimate()
}

/// One run that failed in a quiet hour is a rate of 100%, and would flatten the rest. So a bucket with fewer runs than
/// is usual counts for the axis as if it had that many, and its own rate may lie above the axis.
fn highest_rate(slots: &[Slot]) -> f64 {
    let rated = slots.iter().map(|slot| slot.failures).filter(|failures| failures.rate().is_some());
    let (buckets, runs) = rated.clone().fold((0, 0), |(buckets, runs), failures| (buckets + 1, runs + failures.runs));
    let usual_runs = (runs / buckets.max(1)).min(ENOUGH_RUNS_FOR_THE_AXIS);
    rated.map(|failures| failures.errors as f64 / failures.runs.max(usual_runs) as f64).fold(0.0, f64::max)
}

/// Whether a bucket's rate may lie above the axis. A band, or the previous period, can still raise the axis to it.
pub fn has_rate_above_axis(series: &Series) -> bool {
    let highest = highest_rate(&series.slots);
    series.slots.iter().any(|slot| slot.failures.rate() > Some(highest))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub chart: Chart,
    pub domain: Window,
    pub layers: Vec<Layer>,
    /// Where the server has kept less than usual, or nothing.
    pub shaded: Vec<Window>,
    pub partial: Vec<Window>,
}

impl Plot {
    pub fn new(chart: Chart, series: &Series, previous: Option<&Series>) -> Self {
        let spans = |of: &Series, shift: Millis| -> Arc<[Window]> {
            of.slots.iter().map(|slot| slot.span.shifted(shift)).collect()
        };
        let mut layers = Vec::new();
        if let Some(previous) = previous {
            let spans = spans(previous, series.window.from - previous.window.from);
            let lines = chart.measures().iter().filter(|measure| **measure != Measure::Confidence);
            layers.extend(lines.map(|measure| {
                let mut layer = Layer::new(*measure, &previous.slots, spans.clone(), true);
                // A faint line cannot show that a count is unfinished, so it would read as a drop.
                let cut = layer.values.iter_mut().zip(&previous.slots).filter(|(_, slot)| slot.partial);
                cut.filter(|_| chart == Chart::Runs).for_each(|(value, _)| *value = f64::NAN);
                layer
            }));
        }
        let spans = spans(series, 0);
        layers.extend(chart.measures().iter().map(|measure| Layer::new(*measure, &series.slots, spans.clone(), false)));
        Self {
            chart,
            domain: series.domain(),
            layers,
            shaded: stretches(&series.slots, &|slot| slot.summarized),
            partial: stretches(&series.slots, &|slot| slot.partial),
        }
    }
}

/// The time that marked slots cover, with neighbours joined.
pub(crate) fn stretches(slots: &[Slot], marked: &dyn Fn(&Slot) -> bool) -> Vec<Window> {
    slots
        .chunk_by(|left, right| marked(left) == marked(right))
        .filter_map(|run| {
            Some(Window { from: run.first().filter(|slot| marked(slot))?.span.from, to: run.last()?.span.to })
        })
        .collect()
}
