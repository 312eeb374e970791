//! The commands that play runs or print a prompt. `doctor` has a folder of its own.

pub mod backtest;
pub mod prompt;
pub mod test;
