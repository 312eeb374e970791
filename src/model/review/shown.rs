//! Which part of a long queue is in the page. Only those items are read and kept.

use std::ops::Range;

const SHOWN_AT_FIRST: usize = 10;
const STEP: usize = 5;
const MOST_SHOWN: usize = 15;
/// This many items on each side of the current one are read ahead, so that a key never waits.
const READ_AHEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShownPart {
    start: usize,
    end: usize,
}

impl Default for ShownPart {
    fn default() -> Self {
        Self { start: 0, end: SHOWN_AT_FIRST }
    }
}

impl ShownPart {
    /// Its places in a list of `length`. Where the list has shrunk, it moves back.
    pub fn range(self, length: usize) -> Range<usize> {
        self.start.min(length.saturating_sub(STEP))..self.end.min(length)
    }

    /// Whether the list should be extended, since this is close to its end.
    pub fn nears_the_end_of(self, length: usize) -> bool {
        self.end + READ_AHEAD > length
    }

    pub fn around(self, current: usize) -> Self {
        let start = self.start.min(current.saturating_sub(READ_AHEAD));
        let end = self.end.max(current + READ_AHEAD + 1);
        if end > self.end { Self::ending_at(start, end) } else { Self::starting_at(start, end) }
    }

    pub fn with_later(self) -> Self {
        Self::ending_at(self.start, self.end + STEP)
    }

    pub fn with_earlier(self, length: usize) -> Self {
        Self::starting_at(self.range(length).start.saturating_sub(STEP), self.end)
    }

    fn ending_at(start: usize, end: usize) -> Self {
        Self { start: start.max(end.saturating_sub(MOST_SHOWN)), end }
    }

    fn starting_at(start: usize, end: usize) -> Self {
        Self { start, end: end.min(start + MOST_SHOWN) }
    }
}
