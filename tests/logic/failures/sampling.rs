//! Which traces are read.

use model::failures::sample::{SAMPLE_SIZE, is_even, reading_order};
use proptest::prelude::*;

use crate::seeded;

fn widest_gap(places: &[usize], length: usize) -> usize {
    let mut edges = [places, &[0, length]].concat();
    edges.sort();
    edges.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap()
}

#[test]
fn the_sample_is_even_and_so_is_a_part_of_it() {
    let order = reading_order(3_000);
    assert!(widest_gap(&order[..SAMPLE_SIZE], 3_000) < 30);
    assert!(widest_gap(&order[..25], 3_000) <= 210);
}

#[test]
fn two_causes_that_take_turns_are_both_found_even_by_a_reading_that_is_stopped() {
    for length in [64, 200, 400, 800, 3_000, 10_000] {
        let odd = |read: usize| reading_order(length).into_iter().take(read).filter(|place| place % 2 == 1).count();
        assert!((2..=14).contains(&odd(16)), "{length} runs");
        assert!((70..=130).contains(&odd(SAMPLE_SIZE)) || length < SAMPLE_SIZE, "{length} runs");
    }
}

#[test]
fn traces_that_another_window_left_make_no_even_sample() {
    let mut readings = vec![None; 3_000];
    readings[..500].fill(Some(()));
    assert!(!is_even(&readings));
    reading_order(3_000).into_iter().take(SAMPLE_SIZE).for_each(|place| readings[place] = Some(()));
    assert!(is_even(&readings));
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
