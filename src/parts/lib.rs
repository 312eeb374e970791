//! Components that several screens share. Unlike widgets, they read the session, the route or a query.
#![cfg(target_arch = "wasm32")]

pub mod attempts;
pub mod behaviour;
pub mod cases;
pub mod chart;
pub mod customer;
pub mod filters;
pub mod listing;
pub mod loaded;
pub mod moment;
pub mod on_demand;
pub mod open_conversation;
pub mod prompt_editor;
pub mod reviewer;
pub mod running;
pub mod tool_calls;
pub mod window;
