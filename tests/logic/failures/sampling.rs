//! Which traces are read.

use model::failures::sample::{SAMPLE_SIZE, reading_order};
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
    assert_eq!(widest_gap(&order[..SAMPLE_SIZE], 3_000), 15);
    assert!(widest_gap(&order[..25], 3_000) <= 120);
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
