//! Components and browser plumbing, in a headless browser.

#![cfg(target_arch = "wasm32")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod chart;
mod controls;
mod leaks;
mod memos;
mod queries;
mod stage;
mod text;
mod windowed;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
