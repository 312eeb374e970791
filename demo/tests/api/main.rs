//! The demo through its HTTP surface.

mod client;
mod controls;
mod forks;
mod history;
mod strictness;
