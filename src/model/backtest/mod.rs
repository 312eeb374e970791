//! A backtest replays real turns on the draft, and finds those in which it acts differently than the deployed revision.

mod change;
mod conduct;
mod coverage;
mod fitting;
mod free_arguments;
pub mod report;
mod rule;
mod sample;
mod summary;
mod trial;

pub use change::{ArgumentShift, ChangeKind, TurnChange, TurnVerdict};
pub use coverage::{SampleCoverage, what_it_can_miss};
pub use fitting::{FittingCase, Intent};
pub use rule::{MOST_RUNS_A_TURN, Way};
pub use sample::{
    DEFAULT_RANGE, FIRST_SEED, KeptRun, KeptSample, MOST_TURNS, RunEstimate, SampleScope, USUAL_TURNS, typed_turns,
};
pub use summary::BacktestSummary;
pub use trial::{BacktestRun, RealTurnSample, TurnTrial};

/// Said before every start.
pub const WHAT_IS_REAL: [&str; 3] = [
    "Reads run for real, on today's data. Every write, such as a refund, is held and rejected.",
    "Each attempt leaves a sandbox conversation under that customer.",
    "It is not known whether a hand-off from a sandbox reaches a person.",
];
