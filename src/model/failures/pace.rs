//! How fast traces are read. A rate limit slows the reading, and an API that keeps failing ends it.

use api::error::ApiError;

pub const MOST_AT_ONCE: usize = 4;
const FIRST_PAUSE_MS: u32 = 1_000;
const LONGEST_PAUSE_MS: u32 = 60_000;
const ANSWERS_BEFORE_SPEEDING_UP: usize = 20;
const MOST_SETBACKS_IN_A_ROW: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    at_once: usize,
    answers_in_a_row: usize,
    setbacks_in_a_row: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// Start nothing for this long, and then ask for the same trace again.
    Pause {
        ms: u32,
    },
    /// Go on without this trace.
    Skip,
    GiveUp,
}

impl Default for Pace {
    fn default() -> Self {
        Self { at_once: MOST_AT_ONCE, answers_in_a_row: 0, setbacks_in_a_row: 0 }
    }
}

impl Pace {
    pub fn at_once(self) -> usize {
        self.at_once
    }

    pub fn is_slowed(self) -> bool {
        self.at_once < MOST_AT_ONCE
    }

    pub fn answered(&mut self) {
        self.setbacks_in_a_row = 0;
        self.answers_in_a_row += 1;
        if self.answers_in_a_row.is_multiple_of(ANSWERS_BEFORE_SPEEDING_UP) {
            self.at_once = (self.at_once + 1).min(MOST_AT_ONCE);
        }
    }

    pub fn failed(&mut self, error: &ApiError) -> Next {
        self.answers_in_a_row = 0;
        self.setbacks_in_a_row += 1;
        match error {
            _ if self.setbacks_in_a_row >= MOST_SETBACKS_IN_A_ROW => Next::GiveUp,
            ApiError::Status { status: 401, .. } | ApiError::Offline => Next::GiveUp,
            ApiError::Status { status: 429, retry_after_s, .. } => {
                self.at_once = 1;
                let doubled = FIRST_PAUSE_MS << (self.setbacks_in_a_row - 1);
                match retry_after_s.map(|seconds| seconds.saturating_mul(1_000)) {
                    Some(asked) if asked > LONGEST_PAUSE_MS => Next::GiveUp,
                    Some(asked) => Next::Pause { ms: asked.max(FIRST_PAUSE_MS) },
                    None => Next::Pause { ms: doubled.min(LONGEST_PAUSE_MS) },
                }
            }
            _ => Next::Skip,
        }
    }
}
