//! Which traces are read, and how fast.

use api::error::ApiError;
use model::failures::{
    pace::{Next, Pace},
    sample::{SAMPLE_SIZE, reading_order},
};
use proptest::prelude::*;

use crate::{samples::status, seeded};

fn widest_gap(places: &[usize], length: usize) -> usize {
    let mut edges = [places, &[0, length]].concat();
    edges.sort();
    edges.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap()
}

#[test]
fn the_sample_is_even_and_so_is_a_part_of_it() {
    let order = reading_order(3_000);
    assert_eq!(widest_gap(&order[..SAMPLE_SIZE], 3_000), 15);
    assert!(widest_gap(&order[..25], 3_000) <= 120);
}

#[test]
fn a_rate_limit_slows_the_reading_until_answers_come_again() {
    let mut pace = Pace::default();
    assert_eq!(pace.at_once(), 4);
    assert_eq!([(); 3].map(|()| pace.failed(&status(429))), [1_000, 2_000, 4_000].map(|ms| Next::Pause { ms }));
    assert_eq!(pace.at_once(), 1);
    (0..20).for_each(|_| pace.answered());
    assert_eq!(pace.at_once(), 2);
    (0..200).for_each(|_| pace.answered());
    assert_eq!(pace.at_once(), 4);
}

#[test]
fn the_wait_that_the_api_asks_for_is_kept() {
    let limited = |seconds| Pace::default().failed(&ApiError::from_status(429, b"", Some(seconds), None));
    assert_eq!([limited("7"), limited("3600")], [Next::Pause { ms: 7_000 }, Next::GiveUp]);
}

#[test]
fn one_broken_trace_is_skipped_and_a_broken_api_ends_the_reading() {
    let mut pace = Pace::default();
    assert_eq!([(); 7].map(|()| pace.failed(&status(500))), [Next::Skip; 7]);
    assert_eq!(pace.failed(&status(500)), Next::GiveUp);
    assert_eq!(Pace::default().failed(&status(401)), Next::GiveUp);
}

proptest! {
    #![proptest_config(seeded::cases(64))]

    #[test]
    fn every_run_comes_once(length in prop_oneof![0..4_usize, 195..210_usize, 0..10_001_usize]) {
        let mut order = reading_order(length);
        order.sort();
        prop_assert_eq!(order, (0..length).collect::<Vec<_>>());
    }
}
