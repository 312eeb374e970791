//! Checks and cases wherever they appear: the fork panel, the Cases screen, the Publish dialog and the shell's banner.

mod check_editor;
mod check_form;
mod verdicts;

pub use check_editor::CheckEditor;
pub use verdicts::{Findings, StandingBadge, VerdictBadge};
