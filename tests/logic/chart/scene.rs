//! A chart shows no number that the data does not support.

use api::reliability::{Interval, Point, Window};
use model::{
    calendar::HOUR,
    chart::{
        plot::{Chart, Measure, Plot},
        scene::{BOTTOM, Figure, Ink, LEFT, Rect, Surface, TOP, compose},
    },
    reliability::series::Series,
};

use crate::samples::{point, series};

/// Its plot area is 1,000 pixels wide.
const SURFACE: Surface = Surface { width: 1_068, height: 240, ratio: 1.0 };
const BASELINE: i32 = 240 - BOTTOM as i32;

fn hourly(hours: i64, points: Vec<Point>) -> Series {
    series(Interval::Hour, Window { from: 0, to: hours * HOUR }, points)
}

/// The figures of one measure, with the chart's others switched off.
fn figures(series: &Series, chart: Chart, shown: Measure) -> Vec<Figure> {
    let hidden: Vec<Measure> = chart.measures().iter().copied().filter(|measure| *measure != shown).collect();
    let marks = compose(&Plot::new(chart, series, None), &hidden, &[], SURFACE).into_iter();
    marks.filter(|mark| matches!(mark.ink, Ink::Series(_))).map(|mark| mark.figure).collect()
}

fn rects(series: &Series, chart: Chart, shown: Measure) -> Vec<Rect> {
    let [Figure::Rects(rects)] = &figures(series, chart, shown)[..] else { panic!("not one set of rectangles") };
    rects.clone()
}

#[test]
fn two_lone_buckets_are_two_dots_with_no_line_and_nothing_at_zero() {
    let series = hourly(5, vec![point(HOUR, 5, 0, 400.0), point(3 * HOUR, 2, 0, 200.0)]);
    let centre = |figure| if let Figure::Dot { centre, .. } = figure { centre } else { panic!("{figure:?}") };
    let centres: Vec<_> = figures(&series, Chart::Duration, Measure::Average).into_iter().map(centre).collect();
    assert_eq!(centres, [(LEFT as i32 + 300, TOP as i32), (LEFT as i32 + 700, (TOP as i32 + BASELINE) / 2)]);
    assert_eq!(rects(&series, Chart::Runs, Measure::Runs).len(), 2);
}

#[test]
fn neighbouring_buckets_are_one_line() {
    let series = hourly(5, vec![point(0, 5, 0, 400.0), point(HOUR, 2, 0, 200.0)]);
    assert!(
        matches!(&figures(&series, Chart::Duration, Measure::Average)[..], [Figure::Path { points, .. }] if points.len() == 2)
    );
}

#[test]
fn a_summarized_bucket_is_marked_and_draws_its_average_alone() {
    let series = hourly(3, vec![Point { summarized: true, p95_duration_ms: Some(0.0), ..point(HOUR, 5, 0, 900.0) }]);
    assert_eq!([Measure::Average, Measure::P95].map(|shown| figures(&series, Chart::Duration, shown).len()), [1, 0]);
    assert_eq!(Plot::new(Chart::Duration, &series, None).shaded, [Window { from: HOUR, to: 2 * HOUR }]);
}

#[test]
fn an_unfinished_bucket_is_covered_and_a_finished_one_is_not() {
    let covers = |to: i64| {
        let plot = Plot::new(Chart::Runs, &series(Interval::Hour, Window { from: 0, to }, Vec::new()), None);
        compose(&plot, &[], &[], SURFACE).iter().filter(|mark| mark.ink == Ink::Background).count()
    };
    assert_eq!([2 * HOUR, 2 * HOUR + 1].map(covers), [0, 1]);
}

#[test]
fn one_bad_bucket_among_87_600_stays_visible_and_a_wide_gap_stays_a_gap() {
    let hours = (0..87_600).filter(|hour| !(8_760..8_760 + 200).contains(hour));
    let series =
        hourly(87_600, hours.map(|hour| point(hour * HOUR, 10, if hour == 43_810 { 10 } else { 0 }, 50.0)).collect());
    let columns = |rects: Vec<Rect>| rects.iter().map(|rect| rect.left - LEFT as i32).collect::<Vec<_>>();

    let rate = rects(&series, Chart::ErrorRate, Measure::Rate);
    assert_eq!(columns(rate.iter().copied().filter(|rect| rect.top <= TOP as i32).collect()), [500]);
    assert_eq!(columns(rects(&series, Chart::Runs, Measure::Errors)), [500]);
    let drawn = columns(rate);
    assert_eq!((0..1_000).filter(|column| !drawn.contains(column)).collect::<Vec<_>>(), [100, 101]);
}

#[test]
fn one_error_among_thousands_of_runs_has_a_bar() {
    let plot = Plot::new(Chart::Runs, &hourly(1, vec![point(0, 90_000, 1, 1.0)]), None);
    let errors = compose(&plot, &[], &[], SURFACE).pop().unwrap();
    assert!(matches!(errors.figure, Figure::Rects(bars) if bars[0].top < BASELINE));
}

#[test]
fn the_previous_period_lies_over_this_one_without_its_cut_counts() {
    let previous = series(Interval::Hour, Window { from: -2 * HOUR, to: -1 }, vec![point(-2 * HOUR, 7, 0, 1.0)]);
    let layer = Plot::new(Chart::Runs, &hourly(2, Vec::new()), Some(&previous)).layers.remove(0);
    assert!(layer.previous_period && layer.spans[0].from == 0 && layer.values[0] == 7.0 && layer.values[1].is_nan());
}

#[test]
fn a_canvas_with_no_room_is_left_blank() {
    let plot = Plot::new(Chart::Runs, &hourly(2, Vec::new()), None);
    assert_eq!(compose(&plot, &[], &[], Surface { width: 0, ..SURFACE }), []);
}

#[test]
fn only_a_bucket_with_enough_runs_has_a_band() {
    for hours in [2, 2_000] {
        let series = hourly(hours, vec![point(0, 29, 0, 400.0), point((hours - 1) * HOUR, 30, 1, 400.0)]);
        let bands = rects(&series, Chart::ErrorRate, Measure::Confidence);
        assert!(matches!(bands[..], [band] if band.left >= LEFT as i32 + 500 && band.top >= TOP as i32), "{bands:?}");
    }
}

fn rate_axis(counts: &[(u32, u32)]) -> (f64, usize) {
    let points = (0..).zip(counts).map(|(hour, (runs, errors))| point(hour * HOUR, *runs, *errors, 1.0));
    let series = hourly(counts.len() as i64, points.collect());
    let is_arrowhead = |figure: &Figure| matches!(figure, Figure::Path { points, .. } if points[0].1 < TOP as i32);
    let arrowheads = figures(&series, Chart::ErrorRate, Measure::Rate).into_iter().filter(is_arrowhead).count();
    (Plot::new(Chart::ErrorRate, &series, None).layers.pop().unwrap().highest, arrowheads)
}

#[test]
fn one_failed_run_in_a_quiet_hour_points_above_the_axis_and_does_not_flatten_the_rest() {
    assert_eq!(rate_axis(&[(100, 2), (1, 1), (100, 8)]), (0.08, 1));
}

#[test]
fn an_outage_and_an_agent_that_is_always_quiet_keep_their_rates_on_the_axis() {
    assert_eq!(rate_axis(&[(100, 2), (20, 20), (100, 8)]), (1.0, 0));
    assert_eq!(rate_axis(&[(1, 0), (1, 1), (2, 0)]), (1.0, 0));
}
