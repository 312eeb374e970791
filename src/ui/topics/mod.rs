//! Conversations: their list, and one transcript of any length.

pub mod conversation;
mod find_bar;
mod keys;
pub mod list;
mod row;
mod scroller;
mod transcript;
