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
    /// The revision that the caller's draft is based on, if there is a draft.
    pub draft_base: Option<u32>,
    pub traffic: Traffic,
    /// Oldest first, numbered from 1.
    pub revisions: Vec<Revision>,
    /// Oldest first.
    #[serde(default)]
    pub deploys: Vec<Deploy>,
    #[serde(default)]
    pub blocks: Vec<Block>,
    /// Work that involves no customer. An entry's text is the subject of its runs.
    #[serde(default)]
    pub jobs: Vec<Entry>,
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
    /// Days, counted back from today, with no run at all.
    pub silent_days: Vec<i64>,
    pub failures: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revision {
    pub created: Moment,
    pub comment: String,
    pub regression: Option<Regression>,
}

/// How a bad revision behaves while it is deployed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Regression {
    pub error_rate: f64,
    pub slowdown: f64,
    pub failures: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deploy {
    pub at: Moment,
    pub revision: u32,
    pub failure: Option<String>,
}

/// A part of the system prompt.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub descriptor: String,
    pub title: String,
    pub text: Option<String>,
    /// The length of a block whose text the API withholds.
    pub chars: Option<usize>,
    pub why_inactive: Option<String>,
    /// Revision numbers, or `draft`. Without it, every version has the block.
    pub only_in: Option<Vec<String>>,
}
