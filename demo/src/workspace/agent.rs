use fastrand::Rng;

use super::{Run, Topic};
use crate::{
    clock::{DAY, floor_to},
    problem::{Answer, Problem},
    script::{AgentScript, Deploy},
};

/// Older runs survive only as summarized buckets.
const RETENTION_DAYS: i64 = 60;

pub struct Agent {
    pub id: String,
    pub name: String,
    pub script: &'static AgentScript,
    /// Midnight UTC, from which the script's moments count back.
    pub today: i64,
    /// Scales the script's volume and error rate, so that agents that share a script differ.
    pub volume_factor: f64,
    pub error_factor: f64,
    /// Oldest first.
    pub runs: Vec<Run>,
    pub topics: Vec<Topic>,
}

impl Agent {
    pub fn new(script: &'static AgentScript, now: i64) -> Self {
        Self {
            id: script.id.clone(),
            name: script.name.clone(),
            script,
            today: floor_to(now, DAY),
            volume_factor: 1.0,
            error_factor: 1.0,
            runs: Vec::new(),
            topics: Vec::new(),
        }
    }

    pub fn successful_deploys(&self) -> impl DoubleEndedIterator<Item = &'static Deploy> {
        self.script.deploys.iter().filter(|deploy| deploy.failure.is_none())
    }

    pub fn revision_at(&self, time: i64) -> u32 {
        self.successful_deploys().rfind(|deploy| deploy.at.resolve(self.today) <= time).map_or(1, |last| last.revision)
    }

    pub fn current_revision(&self) -> u32 {
        self.revision_at(i64::MAX)
    }

    /// Reads a revision number from a path.
    pub fn revision(&self, text: &str) -> Answer<u32> {
        let number: u32 = text.parse().map_err(|_| Problem::invalid_field("revision", "must be a number"))?;
        let exists = (1..=self.script.revisions.len()).contains(&(number as usize));
        exists.then_some(number).ok_or_else(|| Problem::not_found("The revision"))
    }

    /// A duration for a run of `revision`: most are near the typical one, and a few are far slower.
    pub fn draw_duration(&self, revision: u32, rng: &mut Rng) -> i64 {
        let regression = &self.script.revisions[revision as usize - 1].regression;
        let slowdown = regression.as_ref().map_or(1.0, |regression| regression.slowdown);
        let spread = 0.6 + 0.35 * (rng.f64() + rng.f64()) + 1.6 * rng.f64().powi(12);
        (self.script.traffic.typical_duration_ms * slowdown * spread) as i64
    }

    pub fn retention_start(&self) -> i64 {
        self.today - RETENTION_DAYS * DAY
    }

    pub fn runs_since(&self, time: i64) -> &[Run] {
        &self.runs[self.runs.partition_point(|run| run.start < time)..]
    }

    pub fn listable_runs(&self) -> &[Run] {
        self.runs_since(self.retention_start())
    }

    pub fn topic(&self, id: &str) -> Answer<&Topic> {
        self.topics.iter().find(|topic| topic.id == id).ok_or_else(|| Problem::not_found("The topic"))
    }
}
