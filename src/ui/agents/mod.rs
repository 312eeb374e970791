//! The overview of all agents, and what one agent's pages share.

pub mod filters;
pub mod header;
mod health_row;
pub mod overview;
pub mod scope;
