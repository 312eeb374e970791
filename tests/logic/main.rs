//! Native tests of the layers that need no browser: `api`, `model` and `engine`.
#![cfg(not(target_arch = "wasm32"))]
// These bans protect the page from panics. In a test, a panic is the report.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::indexing_slicing, clippy::string_slice)]

mod actions;
mod arbitrary_input;
mod authoring;
mod backtest;
mod cases;
mod chart;
mod compare;
mod contract;
mod failures;
mod folding;
mod fork;
mod format;
mod layers;
mod lists;
mod manual;
mod reader;
mod reliability;
mod review;
mod rig;
mod routes;
mod runs;
mod samples;
mod search;
mod seeded;
mod storage;
mod stored;
mod transcript;
mod typed_input;
mod viewport;
mod workflows;
mod zones;
