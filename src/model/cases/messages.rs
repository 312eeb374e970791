//! What goes into a run of cases, what comes out, and how it stands.

use std::collections::HashSet;

use api::{ids::Id, judge::Judgement, wire::Millis};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Case, Halt, JudgeQuestion, Played, Versions};
use crate::{
    fork::Side,
    stored::{Migration, Stored},
};

#[derive(Clone, Debug)]
pub struct RunPlan {
    pub cases: Vec<Case>,
    pub attempts_each: u8,
    pub versions: Versions,
    pub now: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u64);

#[derive(Clone, Debug)]
pub enum RunEvent {
    Start(RunPlan),
    Stop,
    /// Whether the token may lack the role that a rejection needs.
    RoleInDoubt(bool),
    /// With what the agent has now.
    GoOn(Versions),
    /// What the agent was just found to have.
    VersionsAre(Versions),
    /// The cases that are still as they were. The waiting attempts of any other are dropped.
    KeepOnly(HashSet<Id>),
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
}

impl Stored for RunState {
    const KEY: &'static str = "retake.case-run";
    const MIGRATIONS: &'static [Migration] = &[without_the_draft_hash];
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
