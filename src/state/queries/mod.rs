//! What the screens read, by resource. Each query's key, pacing and lifetime is decided here, once.

pub mod agents;
pub mod authoring;
pub mod backtest;
pub mod behaviour;
pub mod cases;
pub mod conversations;
pub mod failures;
pub mod reliability;
pub mod review;
pub mod runs;
pub mod search;
pub mod tools;
pub mod turns;

use api::ids::Id;

/// The start of the key of every query about this agent.
pub fn agent_key(agent: &Id) -> String {
    format!("/agents/{}", agent.encoded())
}
