//! Sparse points as one slot per step.

use api::reliability::{Interval, Interval::*, Point, Timeseries, Window};
use model::{
    calendar::{HOUR, MINUTE, Utc, Zone, iso},
    reliability::{
        series::{Refusal, Series, check, step_of},
        statistics::Totals,
    },
};
use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;

use crate::{
    samples::{at, point, series, window, wire},
    seeded,
    zones::{KOLKATA, LOS_ANGELES_IN_SUMMER, NewYork},
};

fn ten_to_three() -> Window {
    window("2026-05-02T10:00", "2026-05-02T15:00")
}

fn hour(hour: i64) -> i64 {
    at("2026-05-02") + hour * HOUR
}

fn runs(series: &Series) -> Vec<u64> {
    series.slots.iter().map(|slot| slot.failures.runs).collect()
}

/// A star marks a partial slot.
#[track_caller]
fn check_slots(interval: Interval, window: Window, starts: &[&str], expected: &[&str]) {
    let series = series(interval, window, starts.iter().map(|start| point(at(start), 1, 0, 5.0)).collect());
    let slots =
        series.slots.iter().map(|slot| iso(slot.span.from)[5..13].to_owned() + if slot.partial { "*" } else { "" });
    assert_eq!(slots.collect::<Vec<_>>(), expected);
    assert_eq!(Totals::of(&series.slots).failures.runs, starts.len() as u64);
}

fn labels(interval: Interval, from: &str, to: &str, zone: &dyn Zone) -> Vec<String> {
    let series = series(interval, window(from, to), Vec::new());
    series.slots.iter().map(|slot| series.label(slot, zone)).collect()
}

#[test]
fn an_empty_slot_has_no_runs_and_neither_rate_nor_duration() {
    let series = series(Hour, ten_to_three(), vec![point(hour(11), 5, 0, 100.0), point(hour(13), 2, 0, 100.0)]);
    assert_eq!(runs(&series), [0, 5, 0, 2, 0]);
    let empty = series.slots[2];
    assert_eq!([empty.failures.rate(), empty.average.ms(), empty.p50_ms, empty.p95_ms], [None; 4]);
}

#[test]
fn weeks_start_on_the_day_that_the_server_chose() {
    let window = window("2026-08-04", "2026-08-18");
    check_slots(Week, window, &["2026-07-30", "2026-08-13"], &["07-30T00*", "08-06T00", "08-13T00*"]);
    check_slots(Week, window, &["2026-08-03", "2026-08-17"], &["08-03T00*", "08-10T00", "08-17T00*"]);
}

#[test]
fn with_no_points_steps_count_from_the_epoch() {
    check_slots(Week, window("2026-08-04", "2026-08-18"), &[], &["07-30T00*", "08-06T00", "08-13T00*"]);
}

#[test]
fn a_day_of_23_hours_drops_no_point() {
    let starts = ["2026-03-07T05:00", "2026-03-08T05:00", "2026-03-10T04:00"];
    let window = window("2026-03-07T05:00", "2026-03-11T04:00");
    check_slots(Day, window, &starts, &["03-07T05", "03-08T05", "03-09T05", "03-10T04"]);
}

#[test]
fn points_may_be_empty_null_or_absent() {
    let window = json!({ "fromMs": hour(10), "toMs": hour(15) });
    for body in [
        json!({ "window": window, "points": [] }),
        json!({ "window": window, "points": null }),
        json!({ "window": window }),
    ] {
        assert_eq!(runs(&Series::fill(&wire(body), Hour, hour(99)).unwrap()), [0; 5]);
    }
}

#[test]
fn the_responses_interval_counts_and_not_the_one_asked_for() {
    let response = Timeseries { interval: Day, window: ten_to_three(), points: Vec::new() };
    assert_eq!(Series::fill(&response, Hour, hour(99)).unwrap().slots.len(), 1);
}

#[test]
fn points_out_of_order_are_sorted() {
    let points = vec![point(hour(13), 2, 0, 1.0), point(hour(11), 5, 0, 1.0)];
    assert_eq!(runs(&series(Hour, ten_to_three(), points)), [0, 5, 0, 2, 0]);
}

#[test]
fn two_points_with_one_start_add_up_and_lose_their_percentiles() {
    let slot = series(Hour, ten_to_three(), vec![point(hour(10), 3, 1, 100.0), point(hour(10), 1, 1, 500.0)]).slots[0];
    assert_eq!((slot.failures.runs, slot.failures.errors), (4, 2));
    assert_eq!([slot.average.ms(), slot.p50_ms, slot.p95_ms], [Some(200.0), None, None]);
}

#[test]
fn a_summarized_bucket_keeps_its_average_and_has_gaps_for_percentiles() {
    let point =
        Point { p50_duration_ms: None, p95_duration_ms: Some(0.0), summarized: true, ..point(hour(10), 9, 0, 900.0) };
    let slot = series(Hour, ten_to_three(), vec![point]).slots[0];
    assert_eq!((slot.average.ms(), slot.p50_ms, slot.p95_ms, slot.summarized), (Some(900.0), None, None, true));
}

#[test]
fn the_present_hour_is_there_and_unfinished_and_the_future_is_not() {
    let response = Timeseries { interval: Hour, window: Window { from: hour(12), to: hour(20) }, points: Vec::new() };
    let series = Series::fill(&response, Hour, hour(14) + 5 * MINUTE).unwrap();
    assert_eq!(series.slots.iter().map(|slot| slot.partial).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn days_and_weeks_are_labelled_as_the_server_cut_them() {
    assert_eq!(labels(Day, "2026-06-28", "2026-06-29", &LOS_ANGELES_IN_SUMMER), ["28 June 2026, UTC"]);
    assert_eq!(labels(Week, "2026-08-06", "2026-08-13", &Utc), ["6 August 2026 to 12 August 2026, UTC"]);
}

#[test]
fn the_hour_that_new_york_has_twice_is_two_slots() {
    let labels = labels(Hour, "2026-11-01T05:00", "2026-11-01T07:00", &NewYork);
    assert_eq!(labels, ["1 Nov 2026, 01:00 EDT to 01:00 EST", "1 Nov 2026, 01:00 to 02:00 EST"]);
}

#[test]
fn an_hour_in_kolkata_starts_at_half_past() {
    assert_eq!(labels(Hour, "2026-05-02T10:00", "2026-05-02T11:00", &KOLKATA), ["2 May 2026, 15:30 to 16:30 GMT+5:30"]);
}

#[test]
fn a_charts_unit_names_the_readers_zone_only_for_hours() {
    let unit = |interval, zone: &dyn Zone| series(interval, window("2026-11-01", "2026-11-02"), vec![]).unit(zone);
    assert_eq!(unit(Day, &LOS_ANGELES_IN_SUMMER), "per day, UTC");
    assert_eq!(unit(Hour, &NewYork), "per hour, EST");
    assert_eq!(unit(Hour, &KOLKATA), "per hour, GMT+5:30");
}

#[test]
fn too_many_slots_and_a_backwards_window_are_refused_with_a_way_out() {
    let hours = |count: i64| check(Window { from: 0, to: count * HOUR }, Hour, hour(0));
    assert_eq!([100_000, 100_001, 0].map(hours), [Ok(()), Err(Refusal::TooManySlots), Err(Refusal::Backwards)]);
    assert!(Refusal::TooManySlots.to_string().contains("100,000"));
    assert!([Refusal::TooManySlots, Refusal::Backwards].iter().all(|refusal| refusal.to_string().contains("Pick")));
}

#[test]
fn a_time_that_is_no_date_is_refused() {
    let response = Timeseries { interval: Hour, window: ten_to_three(), points: vec![point(i64::MAX, 1, 0, 1.0)] };
    assert_eq!(Series::fill(&response, Hour, 0), Err(Refusal::OutsideCalendar));
}

proptest! {
    #![proptest_config(seeded::cases(300))]

    /// Times are in 24ths of a step, so that points fall on and off the grid and outside the window.
    #[test]
    fn slots_ascend_cover_the_window_up_to_now_and_keep_the_totals(
        interval in select(vec![Hour, Day, Week]),
        (from, length, now) in (0..48_i64, 1..600_i64, 0..700_i64),
        buckets in vec((-3..30_i64, select(vec![0, 0, 0, 1, -1, 12]), 0..50_u32, 0..5_u32), 0..12),
    ) {
        let time = |units: i64| hour(0) + units * step_of(interval) / 24;
        let (window, now) = (Window { from: time(from), to: time(from + length) }, time(now));
        let points: Vec<Point> =
            buckets.iter().map(|(step, off, runs, errors)| point(time(step * 24 + off), *runs, *errors, 7.0)).collect();
        let slots = Series::fill(&Timeseries { interval, window, points: points.clone() }, interval, now).unwrap().slots;

        prop_assert!(slots.iter().all(|slot| slot.span.length() > 0));
        prop_assert!(slots.windows(2).all(|pair| pair[0].span.to <= pair[1].span.from));
        for moment in (from..from + length).map(time).filter(|moment| *moment < now) {
            prop_assert!(slots.iter().any(|slot| slot.span.contains(moment)), "{} has no slot", iso(moment));
        }
        let is_returned = |start: i64| points.iter().any(|point| point.bucket_start_ms == start);
        for span in slots.iter().map(|slot| slot.span).filter(|span| !is_returned(span.from)) {
            prop_assert!(span.to > window.from && span.from < window.to && span.from <= now);
        }
        prop_assert!(points.iter().all(|point| slots.iter().any(|slot| slot.span.from == point.bucket_start_ms)));
        let total = Totals::of(&slots).failures;
        prop_assert_eq!(total.runs, buckets.iter().map(|bucket| u64::from(bucket.2)).sum::<u64>());
        prop_assert_eq!(total.errors, buckets.iter().map(|bucket| u64::from(bucket.3)).sum::<u64>());
    }
}
