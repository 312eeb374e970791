//! Conversations, hand-offs and dead ends, with one slot for each step of the window.

use api::{
    conversation_counts::{ConversationCounts, ConversationPoint},
    reliability::{Interval, Point, Timeseries, Window},
    wire::Millis,
};

use crate::{
    chart::plot::{Chart, Layer, LayerShape, Measure, Plot, stretches},
    reliability::series::{Refusal, Series, Slot},
};

#[derive(Clone, Debug, PartialEq)]
pub struct ConversationSeries {
    /// Its slots count conversations as runs, and hand-offs as errors.
    conversations: Series,
    /// The same slots, with dead ends as errors.
    dead_ends: Series,
    pub counted_from: Option<Millis>,
}

impl AsRef<Series> for ConversationSeries {
    fn as_ref(&self) -> &Series {
        &self.conversations
    }
}

impl ConversationSeries {
    pub fn fill(counts: &ConversationCounts, asked: Interval, now: Millis) -> Result<Self, Refusal> {
        let counted_from = counts.counted_from_ms.filter(|from| *from > counts.window.from);
        let filled = |part: fn(&ConversationPoint) -> u32| {
            let points = counts.points.iter().map(|point| Point {
                bucket_start_ms: point.bucket_start_ms,
                execution_count: point.conversations,
                error_count: part(point),
                ..Point::default()
            });
            let sparse = Timeseries { interval: counts.interval, window: counts.window, points: points.collect() };
            Series::fill(&sparse, asked, now)
        };
        let mut conversations = filled(|point| point.escalated)?;
        for slot in &mut conversations.slots {
            let is_cut = counted_from.is_some_and(|from| slot.span.from < from && from < slot.span.to);
            slot.partial = is_cut || (slot.partial && is_counted(slot, counted_from));
        }
        Ok(Self { conversations, dead_ends: filled(|point| point.dead_ended)?, counted_from })
    }

    /// `None` before counting began.
    pub fn value(&self, measure: Measure, index: usize) -> Option<u64> {
        let slot = self.conversations.slots.get(index).filter(|slot| is_counted(slot, self.counted_from))?;
        match measure {
            Measure::Conversations => Some(slot.failures.runs),
            Measure::HandOffs => Some(slot.failures.errors),
            Measure::DeadEnds => Some(self.dead_ends.slots.get(index)?.failures.errors),
            _ => None,
        }
    }

    /// `None` where nothing of the window was counted.
    pub fn total(&self, measure: Measure) -> Option<u64> {
        let values = (0..self.conversations.slots.len()).filter_map(|index| self.value(measure, index));
        values.reduce(|sum, value| sum + value)
    }

    pub fn plot(&self) -> Plot {
        let slots = &self.conversations.slots;
        let spans: std::sync::Arc<[Window]> = slots.iter().map(|slot| slot.span).collect();
        let layer = |measure: &Measure| {
            let value = |index: usize| self.value(*measure, index).map_or(f64::NAN, |count| count as f64);
            let values: Vec<f64> = (0..slots.len()).map(value).collect();
            Layer {
                measure: *measure,
                shape: if *measure == Measure::Conversations { LayerShape::Bars } else { LayerShape::Line },
                previous_period: false,
                spans: spans.clone(),
                highest: values.iter().copied().fold(0.0, f64::max),
                values,
            }
        };
        Plot {
            chart: Chart::Conversations,
            domain: self.conversations.domain(),
            layers: Chart::Conversations.measures().iter().map(layer).collect(),
            shaded: stretches(slots, &|slot| !is_counted(slot, self.counted_from)),
            partial: stretches(slots, &|slot| slot.partial),
        }
    }
}

fn is_counted(slot: &Slot, counted_from: Option<Millis>) -> bool {
    slot.failures.runs > 0 || counted_from.is_none_or(|from| slot.span.to > from)
}
