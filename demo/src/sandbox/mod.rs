//! Forks: their sessions, the turns that they play and the writes that they hold.

mod approval;
mod gates;
mod player;
mod session;

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;
use tokio::sync::oneshot;
use uuid::Uuid;

pub use approval::{Approval, ApprovalStatus, Verdict};
pub use player::Turn;
pub use session::{Frame, Session};

use crate::{
    problem::{Answer, Problem},
    workspace::{Workspace, random_id},
};

#[derive(Default)]
pub struct Sandboxes {
    pub sessions: HashMap<Uuid, Session>,
    /// Oldest first, production's included.
    pub approvals: Vec<Approval>,
    /// The writes that reached an integration.
    pub writes: Vec<Write>,
    pub closed_sessions: Vec<Uuid>,
    pub most_open_streams: usize,
    pub copied_rows: i64,
    /// Ends the slow tools that are running.
    pub slow_tools: Vec<oneshot::Sender<()>>,
    /// How often each customer row was replayed, on the draft or not. It picks the next take.
    attempts: HashMap<(i64, bool), usize>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Write {
    pub tool: &'static str,
    pub arguments: Value,
    pub session_id: Uuid,
}

impl Sandboxes {
    pub fn new(workspace: &Workspace) -> Self {
        Self { approvals: workspace.agents.iter().flat_map(Approval::of_production).collect(), ..Self::default() }
    }

    /// A session that requests can still reach.
    pub fn open_session(&mut self, id: &str) -> Answer<&mut Session> {
        id.parse()
            .ok()
            .and_then(|id| self.sessions.get_mut(&id))
            .filter(|session| !session.is_gone)
            .ok_or_else(|| Problem::not_found("The sandbox session"))
    }

    pub fn open_streams(&self) -> usize {
        self.sessions.values().map(Session::open_streams).sum()
    }

    pub fn next_attempt(&mut self, row_id: i64, on_draft: bool) -> usize {
        let count = self.attempts.entry((row_id, on_draft)).or_default();
        *count += 1;
        *count - 1
    }
}

/// Unlike the workspace's ids these differ between starts, so a fork stored in a browser never meets a stranger.
pub fn fresh_id() -> Uuid {
    random_id(&mut fastrand::Rng::new())
}
