//! Runs: their list, one run's page, and the way from a run to its conversation.

pub mod detail;
pub mod list;
mod open_conversation;
pub mod trace;
