//! The fork panel, and the driver that performs the fork machine's commands.

mod attempt;
mod composer;
pub mod diff;
pub mod driver;
mod hold_card;
pub mod notices;
pub mod panel;
mod production;
mod prompt_diff;
mod results;
mod steps;
mod workbench;
