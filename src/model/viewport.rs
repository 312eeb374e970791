//! Where each row lies, from estimated and measured heights, so that only the rows near the reader are in the page.

use std::{collections::VecDeque, ops::Range};

pub const MOST_ROWS_IN_PAGE: usize = 120;

/// Low enough that 200,000 rows stay under the tallest element that Firefox lays out, about 17.9 million pixels.
const ESTIMATED_HEIGHT: f64 = 80.0;
const OVERSCAN: f64 = 400.0;
/// Rows come and go in batches, because any change makes the browser lay out and paint the list again.
const BATCH: usize = 8;

#[derive(Clone, Copy)]
struct RowBox {
    height: Option<f64>,
    /// From an arbitrary origin, so that a row added at the start moves no other.
    top: f64,
}

impl RowBox {
    fn bottom(self) -> f64 {
        self.top + self.height.unwrap_or(ESTIMATED_HEIGHT)
    }
}

/// Has one entry per row, in the rows' order.
#[derive(Default)]
pub struct Viewport(VecDeque<RowBox>);

impl Viewport {
    fn origin(&self) -> f64 {
        self.0.front().map_or(0.0, |first| first.top)
    }

    pub fn total_height(&self) -> f64 {
        self.0.back().map_or(0.0, |last| last.bottom() - self.origin())
    }

    pub fn top_of(&self, index: usize) -> f64 {
        self.0.get(index).map_or(self.total_height(), |row| row.top - self.origin())
    }

    /// The row that reaches below `offset`.
    pub fn index_at(&self, offset: f64) -> usize {
        let offset = offset + self.origin();
        self.0.partition_point(|row| row.bottom() <= offset)
    }

    /// Adds or drops rows at the end. A new row is taken to be as high as the first measured one.
    pub fn resize(&mut self, rows: usize) {
        self.0.truncate(rows);
        let height = self.0.iter().find_map(|row| row.height);
        while self.0.len() < rows {
            let top = self.0.back().map_or(0.0, |last| last.bottom());
            self.0.push_back(RowBox { height, top });
        }
    }

    pub fn insert(&mut self, index: usize) {
        let bottom = self.top_of(index) + self.origin();
        self.0.iter_mut().take(index).for_each(|above| above.top -= ESTIMATED_HEIGHT);
        self.0.insert(index.min(self.0.len()), RowBox { height: None, top: bottom - ESTIMATED_HEIGHT });
    }

    /// Records the heights of the rows from `first` on.
    pub fn measure(&mut self, first: usize, heights: &[f64]) {
        let end = first + heights.len();
        let (Some(start), true) = (self.0.get(first).map(|row| row.top), end <= self.0.len()) else { return };
        let growth = start + heights.iter().sum::<f64>() - self.top_of(end) - self.origin();
        // Whichever side has fewer rows gives way.
        let grows_upward = first < self.0.len() - end;
        let mut top = if grows_upward { start - growth } else { start };
        for (row, height) in self.0.range_mut(first..end).zip(heights) {
            *row = RowBox { height: Some(*height), top };
            top += height;
        }
        let (others, shift) = if grows_upward { (0..first, -growth) } else { (end..self.0.len(), growth) };
        if growth != 0.0 {
            self.0.range_mut(others).for_each(|other| other.top += shift);
        }
    }

    /// The row that has to hold still: the first in view that the reader has already seen at its real height.
    pub fn reading_row(&self, offset: f64, height: f64) -> usize {
        let first = self.index_at(offset);
        let measured = |index: &usize| self.0.get(*index).is_some_and(|row| row.height.is_some());
        (first..=self.index_at(offset + height)).find(measured).unwrap_or(first)
    }

    pub fn rows_to_render(&self, offset: f64, height: f64) -> Range<usize> {
        let first = self.index_at(offset - OVERSCAN) / BATCH * BATCH;
        let end = (self.index_at(offset + height + OVERSCAN) + 1).next_multiple_of(BATCH);
        first..end.min(self.0.len()).min(first + MOST_ROWS_IN_PAGE)
    }
}
