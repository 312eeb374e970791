//! Totals, intervals and verdicts, against values worked out apart from the code.

use api::reliability::{Interval, Point, Window};
use model::{
    calendar::HOUR,
    reliability::statistics::{Estimate, Failures, RateChange, Totals, Trend, WorstBucket},
};

use crate::samples::{point, series};

fn totals(points: Vec<Point>) -> Totals {
    Totals::of(&series(Interval::Hour, Window { from: 0, to: 5 * HOUR }, points).slots)
}

fn in_points(Estimate { value, low, high }: Estimate) -> String {
    format!("{:.2} in {:.2}..{:.2}", value * 100.0, low * 100.0, high * 100.0)
}

#[track_caller]
fn check(before: (u64, u64), after: (u64, u64), verdict: Trend, difference: Option<&str>) {
    let [before, after] = [before, after].map(|(errors, runs)| Failures { runs, errors });
    let change = RateChange::between(before, after);
    assert_eq!((change.verdict, change.difference.map(in_points).as_deref()), (verdict, difference));
}

#[test]
fn totals_are_weighted_by_runs_and_name_the_worst_bucket() {
    let totals = totals(vec![point(0, 1_000, 0, 100.0), point(HOUR, 10, 5, 10_000.0)]);
    assert_eq!(totals.average.ms().map(f64::round), Some(198.0));
    assert_eq!(in_points(totals.failures.estimate().unwrap()), "0.50 in 0.21..1.15");
    assert_eq!(totals.worst_p95, Some(WorstBucket { p95_ms: 20_000.0, runs: 10 }));
}

#[test]
fn runs_with_no_duration_do_not_pull_the_average_down() {
    assert_eq!(totals(vec![point(0, 10, 0, 100.0), point(HOUR, 90, 0, 0.0)]).average.ms(), Some(100.0));
}

#[test]
fn no_runs_or_more_errors_than_runs_give_no_rate() {
    assert_eq!([(0, 0), (2, 3)].map(|(runs, errors)| Failures { runs, errors }.estimate()), [None; 2]);
    assert_eq!((totals(Vec::new()).average.ms(), totals(Vec::new()).worst_p95), (None, None));
}

#[test]
fn a_verdict_needs_an_interval_that_leaves_out_zero() {
    check((10, 200), (30, 200), Trend::Higher, Some("10.00 in 4.17..16.04"));
    check((25, 500), (2, 500), Trend::Lower, Some("-4.60 in -6.90..-2.70"));
    check((10, 200), (12, 200), Trend::NoClearChange, Some("1.00 in -3.70..5.76"));
}

#[test]
fn under_thirty_runs_on_either_side_are_too_few() {
    check((0, 3), (1, 3), Trend::TooFewRuns, None);
    check((0, 500), (29, 29), Trend::TooFewRuns, None);
    check((0, 30), (0, 30), Trend::NoClearChange, Some("0.00 in -11.35..11.35"));
}
