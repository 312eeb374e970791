//! An agent's script: its revisions, deploys, prompt and the shape of its traffic.

use serde::Deserialize;

use super::Entry;
use crate::clock::{DAY, HOUR};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentScript {
    pub id: String,
    pub name: String,
    pub description: String,
    #[serde(default)]
    pub tags: Vec<String>,
    pub deleted: Option<Moment>,
    /// Whoever owns a managed agent, which refuses drafts, revisions and deploys.
    pub managed_by: Option<String>,
    pub credential: Option<Credential>,
    /// The platform's own first block of the system prompt.
    pub identity: Option<String>,
    /// Whether the system blocks give the author's prompt, or only its length.
    #[serde(default)]
    pub shows_prompt_text: bool,
    /// The revision that the caller's draft is based on, if there is a draft.
    pub draft_base: Option<u32>,
    pub traffic: Traffic,
    /// Oldest first, numbered from 1.
    pub revisions: Vec<Revision>,
    /// Oldest first.
    #[serde(default)]
    pub deploys: Vec<Deploy>,
    pub regression: Option<Regression>,
    /// Lines of the author's prompt. An agent without any has no definition.
    #[serde(default)]
    pub prompt: Vec<PromptPart>,
    #[serde(default)]
    pub payload: Vec<PayloadPart>,
    /// Work that involves no customer. An entry's text is the subject of its runs.
    #[serde(default)]
    pub jobs: Vec<Entry>,
    #[serde(default)]
    pub cards: Vec<Card>,
}

/// What Fruxon's reviewer has gathered from some written conversations.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Card {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub severity: String,
    pub status: String,
    pub kind: String,
    pub topics: Vec<String>,
    pub patch: serde_json::Value,
}

/// Days before today, and the hour of that day in UTC.
#[derive(Clone, Copy, Deserialize)]
pub struct Moment(i64, i64);

impl Moment {
    pub fn resolve(self, today: i64) -> i64 {
        today - self.0 * DAY + self.1 * HOUR
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Traffic {
    pub days: i64,
    pub runs_per_day: f64,
    pub error_rate: f64,
    pub typical_duration_ms: f64,
    pub customer_share: f64,
    /// Every failed run is a customer's turn, and not only every other one.
    pub failures_have_customers: bool,
    /// Days, counted back from today, with no run at all.
    pub silent_days: Vec<i64>,
    pub failures: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revision {
    pub created: Moment,
    pub comment: String,
}

/// How a revision behaves while it is deployed, if its prompt has the phrase.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Regression {
    pub prompt_says: String,
    pub error_rate: f64,
    pub slowdown: f64,
    /// Most of its conversations then end with a hand-off.
    #[serde(default)]
    pub hands_off: bool,
    pub failures: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deploy {
    pub at: Moment,
    pub revision: u32,
    pub failure: Option<String>,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credential {
    pub integration: String,
    pub name: String,
    pub health: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PromptPart {
    pub text: String,
    #[serde(default)]
    pub only_in: Versions,
}

/// What a revision holds beside its prompt.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PayloadPart {
    /// Merged over the parts before it. It is JSON in a string, so that numbers keep their digits.
    pub json: Option<String>,
    /// Each is `integration.tool`.
    #[serde(default)]
    pub tools: Vec<String>,
    #[serde(default)]
    pub only_in: Versions,
}

/// Revision numbers, or `draft`. An empty list means every version.
#[derive(Default, Deserialize)]
pub struct Versions(Vec<String>);

impl Versions {
    pub fn include(&self, version: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|listed| listed == version)
    }
}
