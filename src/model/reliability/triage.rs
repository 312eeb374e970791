//! Which agents to look at first, and why.

use api::paging::Extent;

use super::{
    finding::rate,
    statistics::{FEWEST_RUNS_FOR_A_VERDICT, Failures, RateChange, Trend},
};
use crate::format::{count, counted};

/// An error rate that is surely above this needs attention even if it is steady.
const HIGH_RATE: f64 = 0.1;
const FEWEST_ERRORS: u64 = 3;

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Rose,
    Failing,
    Silent,
    /// It is good news, but it is a clear change and something went wrong before it.
    Fell,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attention {
    pub concern: Concern,
    /// Orders agents with the same concern, largest first. It is the least that the data supports.
    pub weight: f64,
    pub reason: String,
}

/// From an agent's last seven days and the seven before. `None` if nothing stands out.
pub fn attention(before: Failures, recent: Failures, is_enabled: bool) -> Option<Attention> {
    let found = |concern: Concern, weight: f64, reason: String| Some(Attention { concern, weight, reason });
    let change = RateChange::between(before, recent);
    let rates = format!("from {} to {}", rate(before), rate(recent));
    let least_rate = recent.estimate().map_or(0.0, |estimate| estimate.low);
    match (change.verdict, change.difference) {
        (Trend::Higher, Some(rise)) => found(Concern::Rose, rise.low, format!("Errors rose {rates}")),
        _ if least_rate >= HIGH_RATE && recent.errors >= FEWEST_ERRORS => {
            let runs = counted(recent.runs as usize, "run");
            found(Concern::Failing, least_rate, format!("{} of {runs} failed", rate(recent)))
        }
        _ if is_enabled && recent.runs == 0 && before.runs >= FEWEST_RUNS_FOR_A_VERDICT => {
            let runs = counted(before.runs as usize, "run");
            found(Concern::Silent, before.runs as f64, format!("Nothing ran, after {runs} the week before"))
        }
        (Trend::Lower, Some(fall)) => found(Concern::Fell, -fall.high, format!("Errors fell {rates}")),
        _ => None,
    }
}

/// It calls all well only once every agent is listed and `read`.
pub fn summary(in_need: usize, read: usize, all: usize, listed: Extent) -> String {
    let found = match in_need {
        0 if read == all && listed == Extent::Whole => "No error rate needs attention.".into(),
        0 if read == all => "No error rate needs attention among the agents that could be listed.".into(),
        0 => String::new(),
        1 => "1 agent needs attention.".into(),
        _ => format!("{} need attention.", counted(in_need, "agent")),
    };
    let unread = all.saturating_sub(read);
    if unread == 0 {
        return found;
    }
    let verb = if unread == 1 { "is" } else { "are" };
    format!("{found} {} of {} {verb} not read yet.", count(unread as u64), counted(all, "agent")).trim_start().into()
}
