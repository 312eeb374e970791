//! Checks and cases wherever they appear: the fork panel, the Cases screen and the Publish dialog.

mod case_dialog;
mod check_editor;
mod check_fields;
mod check_form;
mod check_list;
mod further_turns;
mod known_tools;
mod offers;
mod open_fork;
mod originals;
mod publish;
mod storage_alert;
mod verdicts;
mod write_fields;

pub use case_dialog::CaseDialog;
pub use check_editor::CheckEditor;
pub use check_form::TypedCheck;
pub use check_list::CheckList;
pub use known_tools::{ToolWarnings, use_known_tools};
pub use open_fork::OpenAsFork;
pub use originals::{NO_ORIGINAL, Originals, use_originals};
pub use publish::CasesBeforePublish;
pub use storage_alert::UnsavedAlert;
pub use verdicts::{Findings, StandingBadge, VerdictBadge};
