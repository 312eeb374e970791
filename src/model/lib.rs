//! Pure logic. Nothing here has a clock, randomness or I/O: time is an argument.

pub mod actions;
pub mod authoring;
pub mod calendar;
pub mod cases;
pub mod chart;
pub mod compare;
pub mod config;
pub mod credentials;
pub mod embed;
pub mod failures;
pub mod folding;
pub mod fork;
pub mod format;
pub mod invisible;
pub mod keys;
pub mod numbers;
pub mod preferences;
pub mod quoting;
pub mod reliability;
pub mod route;
pub mod runs;
pub mod search;
pub mod stored;
pub mod transcript;
pub mod viewport;
