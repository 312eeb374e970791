//! An agent's runs, and one run with its trace.
#![cfg(target_arch = "wasm32")]

mod detail;
mod list;
mod searched;
mod trace;
mod words;

pub use detail::RunScreen;
pub use list::RunsScreen;
