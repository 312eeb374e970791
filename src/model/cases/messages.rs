//! What goes into a run, what comes out, and how it stands.

use std::collections::HashSet;

use api::{ids::Id, judge::Judgement, wire::Millis};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Case, CaseResult, CostLimit, Halt, JudgeQuestion, Played, Spending, Versions};
use crate::{
    fork::Side,
    stored::{Migration, Stored},
};

#[derive(Clone, Debug)]
pub struct RunPlan<T> {
    pub trials: Vec<T>,
    pub versions: Versions,
    pub limit: CostLimit,
    pub now: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u64);

#[derive(Clone, Debug)]
pub enum RunEvent<T = CaseResult> {
    Start(RunPlan<T>),
    Stop,
    /// Whether the token may lack the role that a rejection needs.
    RoleInDoubt(bool),
    /// With what the agent has now. The limit is for the whole run.
    GoOn(Versions, CostLimit),
    /// What the agent was just found to have.
    VersionsAre(Versions),
    /// The cases that are still as they were. The waiting attempts of any other are dropped.
    KeepOnly(HashSet<Id>),
    /// Real runs were made. They are paid for even if their attempt does not count.
    Spent {
        runs: usize,
        dollars: Option<f64>,
    },
    Played(Ticket, Played),
    Scored(JudgeQuestion, Result<Judgement, String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum RunCommand {
    /// Each is answered by one `RunEvent::Played`, even after `StopPlaying`.
    Play {
        ticket: Ticket,
        case: Case,
        side: Side,
    },
    StopPlaying,
    Judge(JudgeQuestion),
    SaveResult(Id),
    ForgetResults,
}

/// The part of a run that is stored beside its results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunState {
    pub(super) number: u32,
    pub started_at: Millis,
    pub versions: Versions,
    pub phase: Phase,
    #[serde(default)]
    pub spending: Spending,
}

impl Stored for RunState {
    const KEY: &'static str = "retake.case-run";
    /// Version 3 adds the spending.
    const MIGRATIONS: &'static [Migration] = &[without_the_draft_hash, Some];
}

/// Version 1 hashed the draft in a way that could change with the compiler, so its hash cannot be compared.
fn without_the_draft_hash(mut state: Value) -> Option<Value> {
    state.get_mut("versions")?.as_object_mut()?.remove("draft_hash");
    Some(state)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    NotStarted,
    Running,
    Halted(Halt),
    Finished,
}
