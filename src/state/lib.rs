//! What outlives a view. A component takes what it needs from context, through the `use_…` functions.
#![cfg(target_arch = "wasm32")]

pub mod agent;
pub mod announcer;
pub mod backtest;
pub mod cases;
pub mod clock;
pub mod config;
pub mod drafts;
pub mod errand;
pub mod followed;
pub mod forks;
pub mod host;
pub mod mutation;
pub mod navigation;
pub mod queries;
pub mod query;
pub mod review;
pub mod running;
pub mod session;
pub mod sessions;
pub mod settings;
pub mod storage;
mod stored_forks;
mod tokens;
pub mod traces;
