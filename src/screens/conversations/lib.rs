//! An agent's conversations: their list, one transcript of any length, and the fork panel beside it.
#![cfg(target_arch = "wasm32")]

mod conversation;
mod find_bar;
mod fork;
mod keys;
mod list;
mod messages;
mod row;
mod saved_cases;
mod scroller;
mod transcript;

pub use conversation::ConversationScreen;
pub use fork::{leftovers::DiscardedForks, notices::ForkBanner, open_forks::OpenForks};
pub use list::ConversationsScreen;
