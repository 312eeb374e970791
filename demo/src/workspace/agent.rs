use fastrand::Rng;
use uuid::Uuid;

use super::{History, Run, Topic, Upkeep};
use crate::{
    clock::{DAY, floor_to},
    problem::{Answer, Problem},
    script::AgentScript,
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
    pub history: History,
    pub upkeep: Upkeep,
    /// Oldest first.
    pub runs: Vec<Run>,
    pub topics: Vec<Topic>,
    /// Those for which a review was asked.
    pub reviewed_topics: Vec<String>,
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
            history: History::scripted(script, floor_to(now, DAY)),
            upkeep: Upkeep::scripted(script),
            runs: Vec::new(),
            topics: Vec::new(),
            reviewed_topics: Vec::new(),
        }
    }

    /// A duration for a run of `revision`: most are near the typical one, and a few are far slower.
    pub fn draw_duration(&self, revision: u32, rng: &mut Rng) -> i64 {
        let slowdown = self.history.revision(revision).regression.map_or(1.0, |regression| regression.slowdown);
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

    pub fn add_run(&mut self, run: Run) {
        self.runs.insert(self.runs.partition_point(|earlier| earlier.start <= run.start), run);
    }

    pub fn run_mut(&mut self, id: Uuid) -> Option<&mut Run> {
        self.runs.iter_mut().rfind(|run| run.id == id)
    }

    /// Refuses a write to an agent that the platform manages.
    pub fn check_writable(&self) -> Answer<()> {
        match &self.script.managed_by {
            Some(owner) => {
                Err(Problem::conflict(&format!("This agent is managed by “{owner}”, and cannot be changed.")))
            }
            None => Ok(()),
        }
    }

    pub fn topic(&self, id: &str) -> Answer<&Topic> {
        self.topics.iter().find(|topic| topic.id == id).ok_or_else(|| Problem::not_found("The topic"))
    }
}
