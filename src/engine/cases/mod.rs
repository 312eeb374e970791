//! Runs of cases, and the judge that scores replies.

mod judge;
mod preflight;
mod run_store;
mod runner;
mod sandboxes;

pub use judge::Judge;
pub use preflight::{Preflight, RunRequest};
pub use runner::CaseRunner;
