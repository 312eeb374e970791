//! Every way a request fails, and the sentence that each becomes.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    excerpt::excerpt,
    paging::{MOST_PAGES, STALLED},
    transport::TimeLimit,
};

pub const MOST_RESPONSE_BYTES: usize = 32 * 1024 * 1024;
pub const MOST_FRAME_BYTES: usize = 8 * 1024 * 1024;

const READ_BACKOFF_MS: [u32; 2] = [400, 1_200];
pub const LONGEST_AUTOMATIC_WAIT_S: u32 = 5;
const LONGEST_DETAIL: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ApiError {
    /// `missing_scope` is set where the server says that a scope is lacking. It is the one that the server named, or
    /// else the one that the call is known to need.
    Status {
        status: u16,
        detail: Option<String>,
        missing_scope: Option<String>,
        retry_after_s: Option<u32>,
        /// Each invalid field, with what is wrong with it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        fields: Vec<(String, String)>,
    },
    /// No answer came within [`TimeLimit::Usual`].
    Timeout,
    /// No answer came within [`TimeLimit::Long`].
    LongTimeout,
    Network,
    Offline,
    /// No connection could be made, so the request never left. A browser does not tell this from [`Self::Network`].
    Unreachable(String),
    CutShort,
    EmptyBody,
    HtmlBody,
    WrongShape(String),
    TooDeep,
    TooLarge,
    FrameTooLarge,
    TooManyPages,
    StalledList,
    UnusableId(String),
    /// The page was reloaded while the request was out.
    Interrupted,
    /// A turn was not sent, because the server would not have run the draft that is meant.
    NotTheDraft,
}

impl ApiError {
    pub fn from_status(status: u16, body: &[u8], retry_after: Option<&str>, scope: Option<&str>) -> Self {
        let problem: Value = crate::json::parse(body).unwrap_or_default();
        let missing_scope = problem.get("required").and_then(joined).or(scope.map(str::to_owned));
        let is_about_a_scope = problem.get("error").and_then(Value::as_str) == Some("insufficient_scope");
        Self::Status {
            status,
            detail: detail_of(&problem).map(|detail| detail.chars().take(LONGEST_DETAIL).collect()),
            missing_scope: missing_scope.filter(|_| status == 403 && is_about_a_scope),
            retry_after_s: retry_after.and_then(|seconds| seconds.trim().parse().ok()),
            fields: fields_of(&problem),
        }
    }

    pub(crate) fn from_body(body: &[u8], error: &serde_json::Error) -> Self {
        match body.trim_ascii_start().first() {
            None => Self::EmptyBody,
            Some(b'<') => Self::HtmlBody,
            _ if error.is_eof() => Self::CutShort,
            _ if error.to_string().starts_with("recursion limit") => Self::TooDeep,
            _ => Self::WrongShape(error.to_string().chars().take(LONGEST_DETAIL).collect()),
        }
    }

    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            _ => None,
        }
    }

    pub fn field_errors(&self) -> &[(String, String)] {
        match self {
            Self::Status { fields, .. } => fields,
            _ => &[],
        }
    }

    /// Whether a write that failed so may have been carried out all the same. A rate limiter or a proxy can answer 408
    /// or 429 for a request that the API has taken.
    pub fn may_have_taken_effect(&self) -> bool {
        !self.is_refusal() || matches!(self.status(), Some(408 | 429))
    }

    /// Whether the request was turned down, or never left. For a write, ask [`Self::may_have_taken_effect`].
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Status { status: 400..=499, .. })
            || matches!(self, Self::UnusableId(_) | Self::Offline | Self::Unreachable(_) | Self::NotTheDraft)
    }

    /// Whether the same request may work later, once the network is back, the limit has passed or the token is new.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Offline | Self::Network | Self::Unreachable(_))
            || matches!(self, Self::Timeout | Self::CutShort | Self::Interrupted)
            || matches!(self.status(), Some(401 | 408 | 429 | 502..=504))
    }

    /// The wait that the server asked for.
    pub fn retry_after_s(&self) -> Option<u32> {
        match self {
            Self::Status { retry_after_s, .. } => *retry_after_s,
            _ => None,
        }
    }

    /// Whether the API itself never answered, so that a POST may or may not have taken effect.
    pub fn is_unanswered(&self) -> bool {
        !self.is_refusal() && self.status().is_none_or(|status| matches!(status, 502 | 504))
    }

    /// How long to wait before a read is tried again, after `retries` earlier repeats. `None` gives up.
    pub fn retry_delay_ms(&self, retries: usize) -> Option<u32> {
        let backoff = *READ_BACKOFF_MS.get(retries)?;
        match self {
            Self::Status { status: 429 | 503, retry_after_s: Some(seconds), .. } => {
                (*seconds <= LONGEST_AUTOMATIC_WAIT_S).then(|| backoff.max(seconds * 1_000))
            }
            Self::Status { status: 429 | 500..=599, .. } | Self::Network | Self::Unreachable(_) | Self::CutShort => {
                Some(backoff)
            }
            _ => None,
        }
    }

    pub fn cause(&self) -> String {
        match self {
            Self::Status { status, detail, missing_scope, .. } => {
                let summary = match (status, missing_scope) {
                    (300..=399, _) => "The answer was a redirect, which is not followed".to_owned(),
                    (401, _) => "The token was not accepted: it is wrong or has expired".to_owned(),
                    (403, Some(scope)) => format!("Access was refused: this needs the {scope} scope"),
                    (403, None) => "Access was refused".to_owned(),
                    (404, _) => "This was not found".to_owned(),
                    (429, _) => "The API's rate limit was reached".to_owned(),
                    (502 | 504, _) => "A gateway could not reach the API".to_owned(),
                    (500..=599, _) => "The API had a server error".to_owned(),
                    _ => "The API refused the request".to_owned(),
                };
                let detail = detail.as_ref().map(|text| format!(" {}.", text.trim_end_matches('.')));
                format!("{summary} (HTTP {status}).{}", detail.unwrap_or_default())
            }
            Self::Timeout => timed_out(TimeLimit::Usual),
            Self::LongTimeout => timed_out(TimeLimit::Long),
            Self::Network => "The API could not be reached: the network failed, or CORS blocked the call.".into(),
            Self::Offline => "This browser is offline.".into(),
            Self::Unreachable(why) => format!("The API could not be reached: {why}."),
            Self::CutShort => "The answer was cut short: the connection broke.".into(),
            Self::EmptyBody => "The API's answer was empty.".into(),
            Self::HtmlBody => "The answer was an HTML page, not API data.".into(),
            Self::WrongShape(why) => format!("The API's answer had an unexpected format ({why})."),
            Self::TooDeep => "The answer is nested deeper than the limit of 128 JSON levels.".into(),
            Self::TooLarge => format!("The answer is larger than the limit of {} MB.", MOST_RESPONSE_BYTES >> 20),
            Self::FrameTooLarge => format!("A stream frame is larger than the limit of {} MB.", MOST_FRAME_BYTES >> 20),
            Self::TooManyPages => format!("The list is longer than the limit of {MOST_PAGES} pages."),
            Self::StalledList => format!("The list may be incomplete. {STALLED}"),
            Self::UnusableId(id) => format!("“{}” cannot be used as an id.", excerpt(id)),
            Self::Interrupted => "The page was reloaded before the API answered.".into(),
            Self::NotTheDraft => "Fruxon would not run the draft that you are working on, so nothing was sent.".into(),
        }
    }

    pub fn next_step(&self) -> String {
        match self {
            Self::Status { status: 429, retry_after_s: Some(seconds), .. } => {
                return format!("Wait {seconds} s, then try again.");
            }
            // The host may have renewed the token already. If not, a banner asks for another.
            Self::Status { status: 401, .. } => "Try again.",
            Self::Status { status: 403, missing_scope: Some(_), .. } => "Use a token of this workspace that has it.",
            Self::Status { status: 403, .. } => {
                "Check that the token belongs to this workspace, and that its owner has the role for this."
            }
            Self::Status { status: 404, .. } | Self::UnusableId(_) => "Check the link and the workspace.",
            Self::Status { status: 429 | 500..=599, .. } => "Wait a moment, then try again.",
            Self::Status { .. } => "Change what you asked for, then try again.",
            Self::Network => {
                "Check your connection. If the API allows no cross-origin calls, serve Retake behind a proxy: \
                 ./x run --api URL."
            }
            Self::Offline => "Try again once it is back online.",
            Self::HtmlBody => "Check apiBase in config.json and the proxy for /v1.",
            Self::NotTheDraft => "Look at your drafts on the Prompt tab.",
            Self::TooLarge => "Ask for less, such as a shorter window.",
            Self::TooDeep | Self::FrameTooLarge | Self::TooManyPages | Self::StalledList => {
                "The Fruxon console may be able to show it."
            }
            Self::Timeout
            | Self::LongTimeout
            | Self::Unreachable(_)
            | Self::CutShort
            | Self::EmptyBody
            | Self::WrongShape(_)
            | Self::Interrupted => "Try again.",
        }
        .to_owned()
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.cause(), self.next_step())
    }
}

fn timed_out(limit: TimeLimit) -> String {
    format!("The request timed out: no answer came in {} seconds.", limit.ms() / 1_000)
}

/// A string, or a list of strings joined with commas.
fn joined(value: &Value) -> Option<String> {
    let text = match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
        other => other.as_str()?.trim().to_owned(),
    };
    (!text.is_empty()).then_some(text)
}

fn fields_of(problem: &Value) -> Vec<(String, String)> {
    let errors = problem.get("errors").and_then(Value::as_object).into_iter().flatten();
    errors.filter_map(|(field, texts)| Some((field.clone(), joined(texts)?))).collect()
}

fn detail_of(problem: &Value) -> Option<String> {
    let text = |key: &str| problem.get(key).and_then(joined);
    let parts: Vec<String> = [text("detail").or_else(|| text("message")), text("details")]
        .into_iter()
        .flatten()
        .chain(fields_of(problem).iter().map(|(field, text)| format!("{field}: {text}")))
        .collect();
    if parts.is_empty() { text("title") } else { Some(parts.join(" ")) }
}
