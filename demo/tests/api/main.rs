//! The demo through its HTTP surface.

mod authoring;
mod client;
mod controls;
mod failures;
mod forks;
mod history;
mod script;
mod strictness;
