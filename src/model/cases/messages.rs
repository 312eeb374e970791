//! What goes into a run of cases, what comes out, and how it stands.

use std::collections::HashSet;

use api::{ids::Id, judge::Judgement, wire::Millis};
use serde::{Deserialize, Serialize};

use super::{Case, Halt, Played, Question, Versions};
use crate::{fork::Side, stored::Stored};

#[derive(Clone, Debug)]
pub struct Plan {
    pub cases: Vec<Case>,
    pub attempts_each: u8,
    pub versions: Versions,
    pub now: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u64);

#[derive(Clone, Debug)]
pub enum Event {
    Start(Plan),
    Stop,
    /// With what the agent has now.
    GoOn(Versions),
    /// What the agent was just found to have.
    VersionsAre(Versions),
    /// The cases that are still as they were. The waiting attempts of any other are dropped.
    KeepOnly(HashSet<Id>),
    Played(Ticket, Played),
    Scored(Question, Result<Judgement, String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Each is answered by one `Event::Played`, even after `StopPlaying`.
    Play {
        ticket: Ticket,
        case: Case,
        side: Side,
    },
    StopPlaying,
    Judge(Question),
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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    NotStarted,
    Running,
    Halted(Halt),
    Finished,
}
