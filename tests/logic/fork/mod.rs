//! The fork machine, driven against a simulated server.

mod approvals;
mod attempts;
mod discarding;
mod ledger;
mod properties;
mod recovery;
mod sending;
pub mod server;
pub mod world;
