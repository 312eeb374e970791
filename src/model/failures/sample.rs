//! Which traces to read, and in which order.

use api::order::InOrder;

pub const MOST_RUNS: usize = 10_000;
pub const SAMPLE_SIZE: usize = 200;

/// Every place in a list of `length`, once, beginning with those of the sample.
pub fn reading_order(length: usize) -> Vec<usize> {
    let sample = sample(length);
    let rest: Vec<usize> = (0..length).filter(|place| sample.binary_search(place).is_err()).collect();
    scattered(sample).chain(scattered(rest)).collect()
}

/// One place from each of [`SAMPLE_SIZE`] equal parts, ascending.
fn sample(length: usize) -> Vec<usize> {
    let size = length.min(SAMPLE_SIZE);
    // At a fixed stride, every run in the sample could be of one of two causes that take turns.
    let pick = |part: usize| {
        let start = part * length / size;
        start + (scatter(part * part) >> 16) as usize % ((part + 1) * length / size - start)
    };
    (0..size).map(pick).collect()
}

/// Whether the traces that were read stand for the whole list. A reading that was stopped early does not, since the
/// cache may have added traces from a part of the window.
pub fn is_even<T>(readings: &[Option<T>]) -> bool {
    sample(readings.len()).into_iter().all(|place| readings.get(place).is_some_and(Option::is_some))
}

/// Any start of the result covers the whole list, so a reading that is stopped early still does.
fn scattered(places: Vec<usize>) -> impl Iterator<Item = usize> {
    places.into_iter().enumerate().in_order_of(|(turn, _)| scatter(*turn)).into_iter().map(|(_, place)| place)
}

/// Multiples of the golden ratio spread evenly, and have no period.
fn scatter(number: usize) -> u32 {
    (number as u32).wrapping_mul(0x9E37_79B9)
}
