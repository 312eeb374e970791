//! Thins a dense series to one column per physical pixel. For drawing only: readouts and exports never see it.

use std::ops::Range;

use api::reliability::Window;

/// The slots whose middle lies in each of `width` pixel columns.
pub fn columns(spans: &[Window], domain: Window, width: usize) -> Vec<Range<usize>> {
    // Slots are nearly even, so walking from where an even one would lie is much quicker than a search.
    let boundary = |column: usize| {
        let share = column as f64 / width as f64;
        let at = domain.from + (domain.length() as f64 * column as f64 / width as f64) as i64;
        let lies_before = |index: usize| spans.get(index).is_some_and(|span| span.from + span.to < 2 * at);
        let mut index = (spans.len() as f64 * share) as usize;
        while index > 0 && !lies_before(index - 1) {
            index -= 1;
        }
        while lies_before(index) {
            index += 1;
        }
        index
    };
    let mut start = boundary(0);
    (1..=width).map(boundary).map(|end| std::mem::replace(&mut start, end)..end).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extremes {
    pub low: f64,
    pub high: f64,
}

/// `None` where the column holds no value, which leaves a gap.
pub fn extremes(values: &[f64]) -> Option<Extremes> {
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    // NaN fails both comparisons, and plain comparisons are much faster in wasm than `min` and `max`.
    for &value in values {
        if value < low {
            low = value;
        }
        if value > high {
            high = value;
        }
    }
    (low <= high).then_some(Extremes { low, high })
}

/// Like [`extremes`], stretched to meet the value just before the column, so that a line stays connected.
pub fn joined_extremes(values: &[f64], column: Range<usize>) -> Option<Extremes> {
    let starts_with_a_value = values.get(column.start).is_some_and(|first| !first.is_nan());
    let start = if starts_with_a_value { column.start.saturating_sub(1) } else { column.start };
    extremes(values.get(start..column.end)?)
}

/// A gap between one and two pixels wide can straddle two columns that both hold values. This gives it a column of
/// its own, by moving the values after it one pixel to the right.
pub fn with_room_for_gaps(columns: &[Range<usize>], values: &[f64]) -> Vec<Range<usize>> {
    let slots_per_pixel = values.len() / columns.len().max(1);
    let missing = |index: &usize| values.get(*index).is_some_and(|value| value.is_nan());
    let mut columns = columns.to_vec();
    for index in 2..columns.len() {
        let Some([left, middle, right]) = columns.get_mut(index - 2..=index) else { continue };
        if !missing(&middle.start) && !missing(&middle.start.saturating_sub(1)) {
            continue;
        }
        let before = left.clone().rev().take_while(missing).count();
        let after = middle.clone().take_while(missing).count();
        if before + after > slots_per_pixel && before < left.len() && after < middle.len() {
            middle.end = middle.start + after;
            right.start = middle.start + after;
        }
    }
    columns
}
