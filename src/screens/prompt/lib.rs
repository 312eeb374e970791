//! The Prompt screen: read and compare an agent's revisions, edit its draft, publish, deploy, and watch the result.
#![cfg(target_arch = "wasm32")]

mod backtest_notice;
mod card_instruction;
mod comparison;
mod deploy_dialog;
mod deploy_news;
mod deploy_tests;
mod head;
mod history;
mod publish_dialog;
mod publish_news;
mod publish_tests;
mod screen;
mod unseen_outcome;
mod watch;

pub use publish_dialog::PublishDialog;
pub use screen::PromptScreen;
