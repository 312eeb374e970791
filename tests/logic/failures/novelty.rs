//! When a cause may be called new.

use api::{
    reliability::{Interval, Window},
    runs::Run,
};
use model::{
    calendar::DAY,
    failures::{
        causes::group,
        novelty::{NoveltyEvidence, new_in},
        reading::{Gap, Reading},
    },
};

use super::{deploy, failed_with, run};
use crate::samples::{point, series};

/// Revision 5 is deployed after a day of `runs_before`. On the next day, `times` of its 500 runs are too long.
fn verdict(runs_before: u32, times: i64, other: Option<(Run, Option<Reading>)>) -> Option<u32> {
    verdict_for(&[], runs_before, times, other)
}

fn verdict_for(customers: &[&str], runs_before: u32, times: i64, other: Option<(Run, Option<Reading>)>) -> Option<u32> {
    let window = Window { from: 0, to: 2 * DAY };
    let later = (0..times).map(|index| (run(DAY + 100 - index, 5, customers), failed_with("Too long")));
    let (runs, readings): (Vec<_>, Vec<_>) = later.chain(other).unzip();
    let series = series(Interval::Day, window, vec![point(0, runs_before, 0, 1.0), point(DAY, 500, 0, 1.0)]);
    let evidence = NoveltyEvidence { runs: &runs, readings: &readings, series: &series, deploys: &[deploy(DAY, 4, 5)] };
    new_in(&group(&runs, &readings, window)[0], evidence)
}

#[test]
fn a_cause_that_many_earlier_runs_lack_is_new() {
    assert_eq!(verdict(500, 20, None), Some(5));
    assert_eq!(verdict(500, 20, Some((run(9, 4, &[]), failed_with("No answer")))), Some(5));
}

#[test]
fn it_is_not_new_where_an_earlier_run_has_it_or_may_have_it() {
    for reading in [failed_with("Too long"), None, Some(Reading::Gap(Gap::NotFound))] {
        assert_eq!(verdict(500, 20, Some((run(9, 4, &[]), reading))), None);
    }
}

#[test]
fn it_is_not_new_where_it_goes_on_after_a_rollback() {
    assert_eq!(verdict(500, 20, Some((run(DAY + 900, 4, &[]), failed_with("Too long")))), None);
}

#[test]
fn too_few_earlier_runs_or_too_rare_a_cause_show_nothing() {
    assert_eq!([verdict(0, 90, None), verdict(29, 90, None), verdict(500, 2, None)], [None; 3]);
}

#[test]
fn one_customer_who_tries_again_and_again_shows_nothing() {
    assert_eq!(verdict_for(&["ida"], 500, 20, None), None);
}
