//! Retake: from an error spike to a tested fix. `docs/architecture.md` maps the code.

pub mod api;
pub mod model;
#[cfg(target_arch = "wasm32")]
pub mod ui;
