//! What a run's record says besides its status.

use api::runs::{Run, RunStatus};

/// Why the run never ran.
pub fn rejection(run: &Run) -> Option<String> {
    let reason = run.rejection_reason.as_deref().filter(|reason| !reason.eq_ignore_ascii_case("UNSPECIFIED"));
    match (reason.map(in_words), &run.rejection_detail) {
        (Some(reason), Some(detail)) => Some(format!("{reason}. {detail}")),
        (reason, detail) => reason.or(detail.clone()),
    }
}

pub fn waiting(run: &Run) -> Option<String> {
    let kind =
        run.waiting_for.as_deref().filter(|_| matches!(run.status, RunStatus::Waiting | RunStatus::InProgress))?;
    Some(format!("This run is waiting for: {}.", in_words(kind)))
}

/// A run can complete though its reply never arrives.
pub fn delivery(run: &Run) -> Option<String> {
    Some(format!(
        "The customer may not have got the reply. Its delivery status is: {}.",
        in_words(run.delivery_problem()?)
    ))
}

/// `BUDGET_EXCEEDED` as `budget exceeded`. What is no such name stays as it is.
fn in_words(name: &str) -> String {
    if !name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
        return name.to_owned();
    }
    name.replace('_', " ").to_ascii_lowercase()
}
