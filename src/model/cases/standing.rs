//! Counts of verdicts, and the one word that they give a case.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Verdict;

/// The verdicts of one side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub unknown: usize,
    /// Planned, and still to finish.
    pub open: usize,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict, attempts: usize) {
        match verdict {
            Verdict::Pass => self.passed += attempts,
            Verdict::Fail => self.failed += attempts,
            Verdict::Unknown => self.unknown += attempts,
        }
    }

    pub fn total(self) -> usize {
        self.passed + self.failed + self.unknown + self.open
    }

    pub fn is_decided(self) -> bool {
        self.total() > 0 && self.unknown + self.open == 0
    }
}

/// `2 of 5 (1 unknown)`, so that an attempt with no verdict is not taken for a failure.
impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} of {}", self.passed, self.total())?;
        match (self.unknown, self.open) {
            (0, 0) => Ok(()),
            (unknown, 0) => write!(out, " ({unknown} unknown)"),
            (0, open) => write!(out, " ({open} not finished)"),
            (unknown, open) => write!(out, " ({unknown} unknown, {open} not finished)"),
        }
    }
}

/// In the order in which cases are listed: what needs a look comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    Regressed,
    Fails,
    Flaky,
    Incomplete,
    NoChecks,
    Improved,
    Passes,
}

impl Standing {
    pub const ALL: [Self; 7] =
        [Self::Regressed, Self::Fails, Self::Flaky, Self::Incomplete, Self::NoChecks, Self::Improved, Self::Passes];

    /// Without a draft, the deployed revision is what is tested.
    pub fn of(deployed: Tally, draft: Option<Tally>) -> Self {
        let tested = draft.unwrap_or(deployed);
        if !deployed.is_decided() || !tested.is_decided() {
            return Self::Incomplete;
        }
        match (tested.passed, tested.failed) {
            (0, _) if deployed.passed > 0 => Self::Regressed,
            (0, _) => Self::Fails,
            (_, 0) if deployed.failed > 0 => Self::Improved,
            (_, 0) => Self::Passes,
            _ => Self::Flaky,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Regressed => "Regressed",
            Self::Fails => "Fails",
            Self::Flaky => "Flaky",
            Self::Incomplete => "Incomplete",
            Self::NoChecks => "No checks",
            Self::Improved => "Improved",
            Self::Passes => "Passes",
        }
    }

    /// Whether running it again could give another word.
    pub fn is_worth_another_run(self) -> bool {
        !self.is_good() && self != Self::NoChecks
    }

    pub fn is_good(self) -> bool {
        matches!(self, Self::Improved | Self::Passes)
    }
}
