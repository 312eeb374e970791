//! Which agents to look at first and why, and what the overview may say about all of them.

use api::{agents::Agent, excerpt::excerpt, order::InOrder, paging::Extent, wire::Millis};
use itertools::Itertools;

use super::{health::AgentHealth, notices::Notice, statistics::Trend, trouble::Trouble};
use crate::{
    calendar::{MINUTE, SECOND, Utc},
    format::{count, counted, listed},
};

const MOST_NAMED: usize = 3;
/// An agent costs four or five requests, so a refresh makes about five a second on average, however many there are.
const REFRESH_TIME_PER_AGENT: Millis = SECOND;

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Failing,
    Stopped,
    Broken,
    Slow,
    Recovered,
    /// These two compare whole weeks. They are worth a look, and say nothing about the present.
    Rose,
    Fell,
    /// A spent budget that is not known to stop customers' runs, such as that of one environment.
    Spent,
}

impl Concern {
    pub fn needs_attention(self) -> bool {
        self < Self::Rose
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attention {
    pub concern: Concern,
    /// Orders agents with the same concern, largest first. It is the least that the data supports.
    pub weight: f64,
    pub reason: String,
}

/// All that stands out about an agent, most urgent first.
pub fn attention(agent: &Agent, health: &AgentHealth) -> Vec<Attention> {
    let is_enabled = agent.enabled != Some(false);
    let troubles = health.diagnosis.troubles.iter().filter(|trouble| trouble.applies(is_enabled)).map(of_trouble);
    let mut found = troubles.chain(health.upkeep.notices(&Utc).into_iter().map(of_notice)).collect_vec();
    // Good news about the week must not stand beside trouble.
    if !found.iter().any(|one| one.concern.needs_attention()) {
        found.extend(of_weeks(health));
    }
    found.in_order_of(|one| one.concern)
}

fn of_notice(notice: Notice) -> Attention {
    let concern = if notice.is_urgent { Concern::Broken } else { Concern::Spent };
    Attention { concern, weight: 0.0, reason: notice.title }
}

fn of_trouble(trouble: &Trouble) -> Attention {
    let (concern, weight) = match *trouble {
        Trouble::Failing { latest, .. } => (Concern::Failing, latest.estimate().map_or(0.0, |rate| rate.low)),
        Trouble::Stopped { usual_runs, .. } => (Concern::Stopped, usual_runs as f64),
        Trouble::Slow { latest_ms, usual_ms, .. } => (Concern::Slow, latest_ms / usual_ms),
        Trouble::Recovered { inside, .. } => (Concern::Recovered, inside.errors as f64),
    };
    Attention { concern, weight, reason: trouble.label() }
}

fn of_weeks(health: &AgentHealth) -> Option<Attention> {
    let difference = health.change.difference?;
    let (concern, weight, verb) = match health.change.verdict {
        Trend::Higher => (Concern::Rose, difference.low, "rose"),
        Trend::Lower if health.gaps().next().is_none() => (Concern::Fell, -difference.high, "fell"),
        _ => return None,
    };
    let reason = format!("Errors {verb} from {} to {} this week", health.week_before.share(), health.total.share());
    Some(Attention { concern, weight, reason })
}

/// How old an agent's figures may get while the overview is visible.
pub fn refresh_period(agents: usize) -> Millis {
    (agents as Millis * REFRESH_TIME_PER_AGENT).max(MINUTE)
}

/// How far the overview has got with one agent.
#[derive(Clone, Copy)]
pub enum ReadSoFar<'a> {
    Read(&'a AgentHealth),
    Failed,
    NotYet,
}

/// What is known about all the agents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roll {
    pub in_need: usize,
    /// When the oldest figures were read.
    pub as_of: Option<Millis>,
    pub unreadable: Vec<String>,
    read: usize,
    not_yet: usize,
    partly_read: Vec<String>,
    is_list_whole: bool,
}

impl Roll {
    pub fn of_list(extent: Extent) -> Self {
        Self { is_list_whole: extent == Extent::Whole, ..Self::default() }
    }

    pub fn add(&mut self, agent: &Agent, progress: ReadSoFar) {
        let health = match progress {
            ReadSoFar::Read(health) => health,
            ReadSoFar::Failed => return self.unreadable.push(excerpt(agent.name())),
            ReadSoFar::NotYet => return self.not_yet += 1,
        };
        self.read += 1;
        self.in_need += usize::from(attention(agent, health).iter().any(|found| found.concern.needs_attention()));
        self.as_of = Some(self.as_of.map_or(health.window.to, |oldest| oldest.min(health.window.to)));
        if health.gaps().next().is_some() {
            self.partly_read.push(excerpt(agent.name()));
        }
    }

    /// Whether reading again could tell more.
    pub fn has_gaps(&self) -> bool {
        !self.unreadable.is_empty() || !self.partly_read.is_empty()
    }

    /// It calls all well only once every agent is listed, and everything about each is read.
    pub fn headline(&self) -> String {
        let all = self.read + self.unreadable.len() + self.not_yet;
        let found = match self.in_need {
            0 if self.read == 0 || self.not_yet > 0 => None,
            0 if self.has_gaps() => Some("No trouble shows in what could be read.".into()),
            0 if self.is_list_whole => Some("No agent needs attention.".into()),
            0 => Some("No trouble shows among the agents that could be listed.".into()),
            1 => Some("1 agent needs attention.".into()),
            several => Some(format!("{} need attention.", counted(several, "agent"))),
        };
        let verb = if self.not_yet == 1 { "is" } else { "are" };
        let not_yet = (self.not_yet > 0)
            .then(|| format!("{} of {} {verb} not read yet.", count(self.not_yet as u64), counted(all, "agent")));
        let unreadable = some_of(&self.unreadable).map(|names| format!("{names} could not be read."));
        let partly_read = some_of(&self.partly_read).map(|names| format!("{names} could be read only in part."));
        [found, unreadable, partly_read, not_yet].into_iter().flatten().join(" ")
    }

    /// What the headline rests on.
    pub fn coverage(&self) -> Option<String> {
        let looked_at = "the errors, traffic and speed of the latest runs, and at keys, credentials and budgets";
        (self.read > 0).then(|| format!("For {}, Retake looked at {looked_at}.", counted(self.read, "agent")))
    }
}

fn some_of(names: &[String]) -> Option<String> {
    let more = names.len().checked_sub(MOST_NAMED).filter(|more| *more > 0).map(|more| counted(more, "other agent"));
    listed(&names.iter().take(MOST_NAMED).cloned().chain(more).collect_vec())
}
