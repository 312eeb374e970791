use api::reliability::Interval;
use model::{
    calendar::{DAY, HOUR},
    chart::plot::Measure,
    review::conversations::ConversationSeries,
};
use serde_json::json;

use crate::samples::wire;

fn series(counted_from: Option<i64>) -> ConversationSeries {
    let points = json!([{ "bucketStartMs": 3 * DAY, "conversations": 9, "escalated": 2, "deadEnded": 1 }]);
    let counts = json!({ "window": { "fromMs": 0, "toMs": 5 * DAY }, "countedFromMs": counted_from, "points": points });
    ConversationSeries::fill(&wire(counts), Interval::Day, 9 * DAY).unwrap()
}

fn values(series: &ConversationSeries, measure: Measure) -> Vec<Option<u64>> {
    (0..5).map(|day| series.value(measure, day)).collect()
}

#[test]
fn an_empty_day_is_a_zero_only_once_counting_has_begun() {
    let late = series(Some(2 * DAY + HOUR));
    assert_eq!(values(&late, Measure::Conversations), [None, None, Some(0), Some(9), Some(0)]);
    assert_eq!([Measure::HandOffs, Measure::DeadEnds].map(|measure| late.total(measure)), [Some(2), Some(1)]);
    let plot = late.plot();
    assert!(plot.layers.iter().all(|layer| layer.values[..2].iter().all(|value| value.is_nan())));
    assert_eq!([plot.shaded[0].to, plot.partial[0].from, plot.partial[0].to], [2 * DAY, 2 * DAY, 3 * DAY]);
    assert_eq!(values(&series(None), Measure::DeadEnds), [0, 0, 0, 1, 0].map(Some));
}

#[test]
fn a_window_before_counting_has_no_total() {
    let counts = json!({ "window": { "fromMs": 0, "toMs": DAY }, "countedFromMs": 2 * DAY });
    let series = ConversationSeries::fill(&wire(counts), Interval::Hour, 9 * DAY).unwrap();
    assert_eq!(series.total(Measure::Conversations), None);
}
