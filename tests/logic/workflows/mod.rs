//! The engine's forks and runs of cases, through the real client, on a simulated server and in simulated tabs.

mod backtests;
mod browser;
mod case_runs;
mod checked_writes;
mod closed_tabs;
mod draining;
mod faults;
mod fruxon;
mod gaps;
mod ownership;
mod properties;
mod retries;
