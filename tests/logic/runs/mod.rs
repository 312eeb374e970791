//! Runs: their list, their traces, and the way back to a conversation.

mod list;
mod locate;
mod locating;
mod notes;
mod trace;
mod turns;
