//! An agent's reliability: the view in the URL, the filled series, and what can honestly be said about it.

pub mod behaviour;
pub mod csv;
pub mod deploys;
mod exact;
pub mod finding;
pub mod health;
pub mod incidents;
pub mod notices;
pub mod previous;
pub mod series;
pub mod statistics;
pub mod triage;
pub mod trouble;
pub mod view;
