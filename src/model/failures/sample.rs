//! Which traces to read, and in which order.

pub const MOST_RUNS: usize = 10_000;
pub const SAMPLE_SIZE: usize = 200;

/// Every place in a list of `length`, once. The first [`SAMPLE_SIZE`] lie evenly over the list.
pub fn reading_order(length: usize) -> Vec<usize> {
    let size = length.min(SAMPLE_SIZE);
    let sample: Vec<usize> = (0..size).map(|part| (2 * part + 1) * length / (2 * size)).collect();
    let rest: Vec<usize> = (0..length).filter(|place| sample.binary_search(place).is_err()).collect();
    scattered(&sample).chain(scattered(&rest)).collect()
}

/// Halves the gaps again and again, so that a reading that is stopped early still covers the whole list.
fn scattered(places: &[usize]) -> impl Iterator<Item = usize> {
    let slots = places.len().next_power_of_two();
    let unused_bits = usize::BITS - slots.trailing_zeros();
    let mirrored = move |turn: usize| turn.reverse_bits().checked_shr(unused_bits).unwrap_or(0);
    (0..slots).filter_map(move |turn| places.get(mirrored(turn)).copied())
}
