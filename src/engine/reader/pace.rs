//! How fast reads may go. A rate limit pauses them and slows them, and answers bring the speed back.

use api::wire::Millis;
use model::calendar::{MINUTE, SECOND};

use super::MOST_AT_ONCE;

const SHORTEST_PAUSE: Millis = SECOND;
const LONGEST_PAUSE: Millis = MINUTE;
const MOST_RATE_LIMITS_IN_A_ROW: u32 = 8;
const ANSWERS_BEFORE_SPEEDING_UP: usize = 20;
/// A rate limit whose pause ended this long ago says nothing about the present.
const FORGOTTEN_AFTER: Millis = MINUTE;

/// Its times are monotonic.
#[derive(Default)]
pub struct Pace {
    /// How many reads fewer than [`MOST_AT_ONCE`] may be out.
    slowed_by: usize,
    answers_in_a_row: usize,
    rate_limits_in_a_row: u32,
    /// It counts every pause, so that a read can tell whether one began while it was out.
    pub pauses: u64,
    pub resume_at: Millis,
}

impl Pace {
    pub fn at_once(&self) -> usize {
        MOST_AT_ONCE - self.slowed_by
    }

    pub fn is_slowed(&self) -> bool {
        self.slowed_by > 0
    }

    pub fn forget_old_limit(&mut self, now: Millis) {
        if now - self.resume_at >= FORGOTTEN_AFTER {
            self.slowed_by = 0;
            self.rate_limits_in_a_row = 0;
        }
    }

    pub fn answered(&mut self) {
        self.rate_limits_in_a_row = 0;
        self.answers_in_a_row += 1;
        if self.answers_in_a_row.is_multiple_of(ANSWERS_BEFORE_SPEEDING_UP) {
            self.slowed_by = self.slowed_by.saturating_sub(1);
        }
    }

    /// Takes a 429 for a read that left after `pauses_before` pauses. Says whether it is worth waiting out.
    pub fn pause(&mut self, retry_after_s: Option<u32>, pauses_before: u64, now: Millis) -> bool {
        // Reads that were out together met one limit, and not several.
        if pauses_before == self.pauses {
            self.pauses += 1;
            self.rate_limits_in_a_row += 1;
        }
        self.slowed_by = MOST_AT_ONCE - 1;
        self.answers_in_a_row = 0;
        let length = match retry_after_s {
            Some(seconds) => (Millis::from(seconds) * SECOND).max(SHORTEST_PAUSE),
            None => (SHORTEST_PAUSE << self.rate_limits_in_a_row.saturating_sub(1)).min(LONGEST_PAUSE),
        };
        if length > LONGEST_PAUSE || self.rate_limits_in_a_row >= MOST_RATE_LIMITS_IN_A_ROW {
            self.rate_limits_in_a_row = 0;
            self.resume_at = self.resume_at.max(now);
            return false;
        }
        self.resume_at = self.resume_at.max(now + length);
        true
    }
}
