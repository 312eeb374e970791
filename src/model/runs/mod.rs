//! Runs: the list that a link asks for, a trace's contents, and the way back to a conversation.

pub mod list;
pub mod locate;
pub mod notes;
pub mod outline;
pub mod trace;
pub mod turns;
pub mod words;
