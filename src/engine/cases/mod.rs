//! The runner of cases and backtests, and the judge that scores replies.

mod judge;
mod order;
mod preflight;
mod price;
mod run_store;
mod runner;
mod sandboxes;

pub use judge::Judge;
pub use order::{CaseOrder, DraftChoice, RunOrder};
pub use preflight::{Preflight, RunRequest};
pub use price::read_run_price;
pub use runner::{CaseRunner, TrialRunner};
