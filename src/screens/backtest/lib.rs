//! The backtest: what else a draft would change, found by replaying real turns.
#![cfg(target_arch = "wasm32")]

mod controls;
mod estimate;
mod finding;
mod form;
mod intent;
mod results;
mod row;
mod screen;
mod side;

pub use controls::StartControls;
pub use results::BacktestResults;
pub use screen::BacktestScreen;
