//! How the program ends.

use api::error::ApiError;

/// Where several hold, the highest counts.
#[derive(Clone, Copy)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    NotStarted = 2,
    CannotTell = 3,
    LeftBehind = 4,
}

/// Why nothing was played, and what to do about it.
#[derive(Debug)]
pub struct CannotStart(pub String);

impl CannotStart {
    /// `what` says what failed, such as "Could not read the agent".
    pub fn after(what: &str, error: &ApiError) -> Self {
        Self(format!("{what}. {}", with_advice(error)))
    }
}

/// The error's own advice is for the browser.
pub fn with_advice(error: &ApiError) -> String {
    let advice = match (error, error.status()) {
        (_, Some(401)) => "Check FRUXON_TOKEN.".into(),
        (_, Some(404)) => "Check its spelling, and the workspace.".into(),
        (ApiError::HtmlBody, _) | (_, Some(300..=399)) => "Check that FRUXON_BASE_URL names the API itself.".into(),
        (ApiError::Unreachable(_), _) => "Check FRUXON_BASE_URL, and any proxy variables.".into(),
        _ => error.next_step(),
    };
    format!("{} {advice}", error.cause())
}

impl<T: Into<String>> From<T> for CannotStart {
    fn from(why: T) -> Self {
        Self(why.into())
    }
}
