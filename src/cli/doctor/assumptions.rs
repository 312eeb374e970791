//! The rows of "What we only assume" in docs/api.md, each with its check. A test holds the two lists together.

use api::error::ApiError;

use super::{Checked, Examination, Told, Word, reads, replayed, series, untold};

pub async fn check_all(on: &Examination<'_>) -> Vec<(&'static str, Told)> {
    let rows = [
        ("Whether cross-origin calls are allowed", reads::cross_origin(on).await),
        ("Whether another origin may send `X-Fruxon-Actor`", reads::actor_header(on).await),
        ("Where buckets start", series::bucket_starts(on).await),
        ("What `summarized` means", series::summarized(on).await),
        ("Whether a cut bucket counts only runs in the window", series::cut_buckets(on).await),
        ("Whether cancelled runs are errors, and which runs the durations cover", series::cancelled_runs(on).await),
        ("Whether a list of runs always tells its `totalCount`", reads::total_count(on).await),
        ("Which hand-off a run opened", reads::hand_offs(on).await),
        ("Whether built-in tools can be listed", reads::built_in_tools(on).await),
        ("Whether a fork's runs are listed under its `targetSessionId`", replayed::runs(on)),
        ("Whether a turn that got a 5xx started", untold("The check provokes no server error.")),
        ("Who `from` names in `S/messages`, and whether the sent turn is listed", replayed::messages(on)),
        ("Which of a fork's two session ids an approval carries", replayed::approval_session(on)),
        ("Which words `:respond` looks for", replayed::respond_words(on)),
        ("Whether an approval keeps its arguments once it is answered", replayed::kept_arguments(on)),
        ("Whether a plain 403 on `reviewSettings` means that approvals cannot be answered either", replayed::role(on)),
        ("Whether `:close` stops a run or cancels its approvals", untold("Trying it could leave a write pending.")),
        ("Whether an advisor's writes are held", untold("Trying it could run a write.")),
        ("Whether a sandbox holds, blocks or carries out a hand-off", replayed::hand_off(on)),
        ("Which connections only simulate their calls in a sandbox", untold("No call is known that tells.")),
        ("Whether each listed draft names its `baseRevision`", reads::draft_bases(on).await),
        ("Whether a sandbox runs the draft on the deployed revision before any other", replayed::which_draft(on).await),
        ("Whether a service account can own a draft", reads::service_account(on).await),
        (
            "Whether a draft's `version` starts at 1 again after a discard",
            untold("Trying it would need a draft to be saved."),
        ),
        ("Which prompt a `dialogueProfile` gives to conversations", reads::dialogue_profile(on).await),
        ("Whether a deploy's `createdBy` is a name or an id", reads::deployer(on).await),
        ("Whether a revision goes live when one of its connectors fails", reads::failed_connector(on).await),
        // It goes by all the requests before it.
        ("Rate limits, and any idempotency key", reads::rate_limits(on)),
    ];
    rows.into_iter().map(|(assumption, checked)| (assumption, told(checked))).collect()
}

/// A refused request tells nothing. An answer of another shape is one that Retake cannot use either.
fn told(checked: Checked) -> Told {
    checked.unwrap_or_else(|error| match error {
        ApiError::WrongShape(_) | ApiError::HtmlBody | ApiError::EmptyBody => (Word::Failed, error.cause()),
        _ => (Word::Untold, error.cause()),
    })
}
