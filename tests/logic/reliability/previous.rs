//! The previous period, whether the server cuts its buckets at the window or counts them whole.

use api::reliability::{Interval, Window};
use itertools::Itertools;
use model::{
    calendar::{CALENDAR, DAY, HOUR, MINUTE, Utc, WEEK},
    reliability::{
        previous::{Previous, change},
        series::{Series, step_of},
        statistics::Totals,
    },
};
use proptest::prelude::*;

use crate::{
    samples::{at, point, series, window},
    seeded::cases,
};

/// Runs are given by their start. The average tells which runs a bucket holds.
fn served(runs: &[i64], interval: Interval, window: Window, counts_whole: bool) -> Series {
    let step = step_of(interval);
    let whole = Window { from: window.from / step * step, to: (window.to + step - 1) / step * step };
    let counted = runs.iter().filter(|at| if counts_whole { whole } else { window }.contains(**at));
    let buckets = counted.into_group_map_by(|at| **at / step * step).into_iter();
    let points = buckets.map(|(start, runs)| point(start, runs.len() as u32, 0, runs.into_iter().sum::<i64>() as f64));
    series(interval, window, points.collect())
}

fn compared(runs: &[i64], interval: Interval, window: Window, counts_whole: bool, now: i64) -> (Previous, Series) {
    let [earlier, current] =
        [window.shifted(-window.length()), window].map(|window| served(runs, interval, window, counts_whole));
    (Previous::of(earlier, &current, now), current)
}

fn runs_in(series: &Series) -> usize {
    Totals::of(&series.slots).failures.runs as usize
}

#[test]
fn a_day_by_week_is_not_compared_with_its_own_bucket() {
    let window = Window { from: WEEK + 3 * DAY, to: WEEK + 4 * DAY };
    let runs = [window.from - HOUR, window.from + HOUR];
    for now in [window.to, CALENDAR.to] {
        assert_eq!(compared(&runs, Interval::Week, window, true, now).0, Previous::SameBucket);
    }
}

#[test]
fn a_day_that_the_server_counts_whole_is_in_one_period_only() {
    let noon_to_noon = window("2026-05-03T12:00", "2026-05-04T12:00");
    let runs = ["2026-05-02", "2026-05-03", "2026-05-04"].map(|day| [at(day); 100]).concat();
    let (previous, current) = compared(&runs, Interval::Day, noon_to_noon, true, CALENDAR.to);
    assert_eq!(runs_in(previous.series().unwrap()), 100);
    assert_eq!(runs_in(&current), 200);
    assert_eq!(change(100.0, 200.0), "+100%");
    assert!(previous.note(&Utc).unwrap().contains("previous period is 2 May 2026, 00:00 to 3 May 2026, 00:00"));

    let (previous, current) = compared(&runs, Interval::Week, noon_to_noon, true, CALENDAR.to);
    assert_eq!((previous.series(), runs_in(&current)), (None, 300));
    assert!(previous.note(&Utc).unwrap().starts_with("Both periods fall into one bar"));
}

#[test]
fn a_large_rise_is_a_multiple_and_a_fall_to_some_is_not_all() {
    let changes = [(24.0, 16_134.0), (200.0, 224.0), (5_000.0, 1.0), (5.0, 0.0)].map(|(old, new)| change(old, new));
    assert_eq!(changes, ["Up 672×", "+12%", "−99%", "−100%"]);
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn no_run_is_in_both_periods_and_none_between_them_is_lost(
        minutes in prop::collection::vec(1..1_200_i64, 0..40),
        from in 600..660_i64,
        length in 1..500_i64,
        counts_whole: bool,
    ) {
        let runs = minutes.iter().map(|minute| minute * MINUTE).collect_vec();
        let window = Window { from: from * MINUTE, to: (from + length) * MINUTE };
        let (previous, current) = compared(&runs, Interval::Hour, window, counts_whole, CALENDAR.to);
        let both = served(&runs, Interval::Hour, Window { from: window.from - window.length(), ..window }, counts_whole);
        prop_assert_eq!(previous.series().map_or(0, runs_in) + runs_in(&current), runs_in(&both));
        prop_assert!(counts_whole || matches!(previous, Previous::Adjoining(_)));
    }
}
