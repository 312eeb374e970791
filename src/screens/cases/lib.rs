//! The Cases tab: an agent's saved cases, and running them against a draft.
#![cfg(target_arch = "wasm32")]

mod controls;
mod cost;
mod detail;
mod edit;
mod empty;
mod finding;
mod results;
mod sample;
mod screen;
mod table;
mod team;
mod transfer;

pub use controls::RunControls;
pub use edit::EditCase;
pub use results::OpenedResult;
pub use screen::CasesScreen;
