use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::script::Entry;

pub struct Run {
    pub id: Uuid,
    pub revision: u32,
    pub origin: Origin,
    pub status: Status,
    pub start: i64,
    pub duration: i64,
    /// Stopped by the relevance check: listed, but not counted in a series.
    pub pre_gated: bool,
    pub failure: Option<&'static str>,
    pub entry: &'static Entry,
    pub order: u32,
    pub participant: Option<Uuid>,
    pub episode: Option<Uuid>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Origin {
    #[serde(alias = "UNSPECIFIED")]
    Production,
    Test,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    InProgress,
    WaitingForAsync,
    Completed,
    Failed,
    Cancelled,
    Rejected,
}

impl Run {
    pub fn end(&self) -> Option<i64> {
        let is_running = matches!(self.status, Status::InProgress | Status::WaitingForAsync);
        (!is_running).then_some(self.start + self.duration)
    }

    /// How long it ran, if it ran and has ended.
    pub fn measured_duration(&self) -> Option<i64> {
        (self.end().is_some() && self.status != Status::Rejected).then_some(self.duration)
    }
}
