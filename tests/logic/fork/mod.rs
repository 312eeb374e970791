//! The fork machine, driven against a simulated server.

mod approvals;
mod attempts;
mod claims;
mod discarding;
mod gaps;
mod ledger;
pub mod properties;
mod recovery;
mod sending;
pub mod server;
mod several;
pub mod storage;
mod unattended;
pub mod world;
