//! Checks and cases wherever they appear: the fork panel, the Cases screen, the Publish dialog and the shell's banner.

mod banner;
mod case_dialog;
mod check_editor;
mod check_form;
mod publish;
mod storage_alert;
mod verdicts;

pub use banner::CaseRunBanner;
pub use case_dialog::CaseDialog;
pub use check_editor::CheckEditor;
pub use check_form::TypedCheck;
pub use publish::CasesBeforePublish;
pub use storage_alert::UnsavedAlert;
pub use verdicts::{Findings, StandingBadge, VerdictBadge};
