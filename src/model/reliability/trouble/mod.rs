//! The one judgement of whether an agent is in trouble at the end of a window.
//! `docs/reference/charts.md` has the rules in words.

mod errors;
mod silence;
mod slowness;

use api::{
    reliability::{Interval, Origin, SeriesQuery, Window},
    runs::{Run, RunFilter},
    wire::Millis,
};

use super::{series::Series, statistics::Failures};
use crate::{
    calendar::{DAY, Zone, moment},
    format::{count, counted, duration},
};

/// Whole days before the last one. Two weeks hold the same weekday once more, for a silence of up to a week.
const DAYS_OF_HISTORY: Millis = 14;

/// Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    /// `usual` is `None` where the rate is high without being clearly higher than before.
    Failing {
        since: Millis,
        latest: Failures,
        usual: Option<Failures>,
    },
    Stopped {
        since: Millis,
        usual_runs: u64,
    },
    Slow {
        since: Millis,
        runs: u64,
        latest_ms: f64,
        usual_ms: f64,
    },
    /// An incident that ended within the last day.
    Recovered {
        window: Window,
        inside: Failures,
        after: Failures,
    },
}

/// Which runs are judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scope {
    /// `None` stands for all revisions.
    pub revision: Option<u32>,
    pub origin: Origin,
    /// Trouble is looked for here. Earlier runs only tell what is usual.
    pub window: Window,
}

impl Scope {
    /// All of an agent's production runs, as the overview judges them.
    pub fn production(now: Millis) -> Self {
        Self { revision: None, origin: Origin::Production, window: Window { from: Millis::MIN, to: now } }
    }

    /// The runs on the charts that answered `asked` at the time `now`.
    pub fn charted(asked: SeriesQuery, now: Millis) -> Self {
        let window = Window { to: asked.window.to.min(now), ..asked.window };
        Self { revision: asked.revision, origin: asked.origin, window }
    }

    pub fn history(self) -> SeriesQuery {
        let to = self.window.to;
        let window = Window { from: to - to.rem_euclid(DAY) - DAYS_OF_HISTORY * DAY, to };
        SeriesQuery { revision: self.revision, interval: Interval::Hour, origin: self.origin, window }
    }

    /// The runs to list if [`Self::judge`] needs them. In a busy hour, a bucket hides that its last 30 runs all failed.
    pub fn closer_look(self, history: &Series) -> Option<RunFilter> {
        let from = errors::start_of_doubt(history, self.window.from)?;
        let Self { revision, origin, window } = self;
        Some(RunFilter { status: None, revision, origin, from: Some(from), to: Some(window.to), min_duration_ms: None })
    }

    /// Most urgent first. `latest` is the first page of [`Self::closer_look`], or empty.
    pub fn judge(self, history: &Series, latest: &[Run]) -> Vec<Trouble> {
        let from = self.window.from;
        let failing = errors::failing(history, latest, from);
        // A revision is meant to stop when it is replaced, and tests run only when somebody starts them.
        let has_to_run = self.revision.is_none() && self.origin == Origin::Production;
        let stopped = silence::stopped(history).filter(|_| has_to_run);
        let recovered = if failing.is_none() { errors::recovered(history, from) } else { None };
        [failing, stopped, slowness::slow(history, from), recovered].into_iter().flatten().collect()
    }
}

impl Trouble {
    /// An agent that somebody switched off is meant to be silent.
    pub fn applies(self, is_enabled: bool) -> bool {
        is_enabled || !matches!(self, Self::Stopped { .. })
    }

    /// For a badge.
    pub fn label(self) -> String {
        match self {
            Self::Failing { latest, .. } => {
                format!("{} of the last {} failed", count(latest.errors), counted(latest.runs as usize, "run"))
            }
            Self::Stopped { .. } => "Has stopped".into(),
            Self::Slow { latest_ms, usual_ms, .. } => {
                format!("Far slower: {}, up from {}", duration(latest_ms), duration(usual_ms))
            }
            Self::Recovered { inside, .. } => {
                format!("Recovered, after {} failed", counted(inside.errors as usize, "run"))
            }
        }
    }

    /// It does not speak of the present, so that a link with dates says the same tomorrow.
    pub fn sentence(self, zone: &dyn Zone) -> String {
        match self {
            Self::Failing { usual: Some(usual), .. } => {
                format!("{}. Usually {} fail.", self.label(), usual.share())
            }
            Self::Failing { latest, .. } => format!("{}, which is {}.", self.label(), latest.share()),
            Self::Stopped { since, usual_runs } => format!(
                "Has stopped: nothing ran after {}, when {} or more are usual.",
                moment(since, zone),
                counted(usual_runs as usize, "run")
            ),
            Self::Slow { runs, latest_ms, usual_ms, .. } => format!(
                "Runs are far slower: the last {} typically took {}. Usually they take {}.",
                count(runs),
                duration(latest_ms),
                duration(usual_ms)
            ),
            Self::Recovered { window, inside, after } => format!(
                "{} of {} failed in an incident that ended by {}. After it, {} of {} failed.",
                count(inside.errors),
                counted(inside.runs as usize, "run"),
                moment(window.to, zone),
                count(after.errors),
                count(after.runs)
            ),
        }
    }
}
