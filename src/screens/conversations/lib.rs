//! An agent's conversations: their list, one transcript of any length, and the fork panel beside it.
#![cfg(target_arch = "wasm32")]

mod conversation;
mod find_bar;
mod fork;
mod fork_link;
mod keys;
mod list;
mod messages;
mod neighbours;
mod reviewer;
mod row;
mod scroller;
mod side_pane;
mod transcript;
mod turns;

pub use conversation::ConversationScreen;
pub use fork::{
    checks::ForkChecksEditor, draft_pane::DraftPane, leftovers::DiscardedForks, notices::ForkBanner,
    open_forks::OpenForks, prompt_diff::PromptChanges, results::Results, saved_cases::SavedCases, side::ForkSide,
};
pub use fork_link::ForkModules;
pub use list::ConversationsScreen;
pub use reviewer::ReviewerFindings;
