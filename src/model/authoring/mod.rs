//! Changing what an agent says: edit its draft, compare, publish, deploy, and watch the result.

pub mod access;
pub mod changes;
pub mod deploy;
pub mod diff;
pub mod editor;
pub mod history;
pub mod line_endings;
pub mod preview;
pub mod publish;
mod steps;
pub mod tested;
pub mod unsaved;
pub mod view;
pub mod watch;
