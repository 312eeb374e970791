//! Whether a deploy changed what the agent does: the share of runs with each action, and with a tool error.

use super::{
    exact::chance_beside,
    statistics::{FEWEST_RUNS_FOR_A_VERDICT, Failures, Trend},
};
use crate::format::{counted, listed};

/// Each tool takes two requests for each deploy.
pub const MOST_COMPARED_TOOLS: usize = 12;
/// How often all the comparisons of one harmless deploy together may show a change. It is split evenly among them.
const FALSE_ALARMS: f64 = 0.02;

#[derive(Clone, Debug, PartialEq)]
pub enum Behaviour {
    Action { key: String, title: String },
    ToolError,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BehaviourShare {
    pub behaviour: Behaviour,
    /// Before and after. The runs that show the behaviour count as `errors`.
    pub sides: [Failures; 2],
    pub trend: Trend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BehaviourComparison {
    pub shares: Vec<BehaviourShare>,
    /// The tools that may be actions and were not compared: those of unknown kind, and those past the limit.
    pub tools_left_out: usize,
}

impl Behaviour {
    pub fn label(&self) -> &str {
        match self {
            Self::Action { title, .. } => title,
            Self::ToolError => "A tool error",
        }
    }
}

impl BehaviourShare {
    pub fn has_changed(&self) -> bool {
        matches!(self.trend, Trend::Higher | Trend::Lower)
    }

    fn described(&self) -> String {
        let [before, after] = self.sides.map(Failures::share);
        let verb = if self.trend == Trend::Higher { "rose" } else { "fell" };
        match &self.behaviour {
            Behaviour::Action { title, .. } => format!("runs with “{title}” {verb} from {before} to {after}"),
            Behaviour::ToolError => format!("runs with a tool error {verb} from {before} to {after}"),
        }
    }
}

impl BehaviourComparison {
    pub fn of(counts: Vec<(Behaviour, [Failures; 2])>, tools_left_out: usize) -> Self {
        // Each is tested in two directions, by Fisher's exact test, with Bonferroni's correction.
        let most_likely_by_chance = FALSE_ALARMS / (2 * counts.len()) as f64;
        let share = |(behaviour, sides): (Behaviour, [Failures; 2])| {
            let [before, after] = sides;
            let trend = match () {
                () if before.runs.min(after.runs) < FEWEST_RUNS_FOR_A_VERDICT => Trend::TooFewRuns,
                () if chance_beside(after, before) <= most_likely_by_chance => Trend::Higher,
                () if chance_beside(before, after) <= most_likely_by_chance => Trend::Lower,
                () => Trend::NoClearChange,
            };
            BehaviourShare { behaviour, sides, trend }
        };
        Self { shares: counts.into_iter().map(share).collect(), tools_left_out }
    }

    pub fn has_changed(&self) -> bool {
        self.shares.iter().any(BehaviourShare::has_changed)
    }

    pub fn sentence(&self) -> String {
        let changes: Vec<String> =
            self.shares.iter().filter(|share| share.has_changed()).map(BehaviourShare::described).collect();
        let finding = match (listed(&changes), self.shares.len().saturating_sub(1)) {
            (Some(changes), _) => format!("The agent acts differently: {changes}."),
            _ if self.shares.iter().all(|share| share.trend == Trend::TooFewRuns) => {
                return format!("Actions are compared once {FEWEST_RUNS_FOR_A_VERDICT} runs are listed on each side.");
            }
            (None, 0) => "These runs do not show a change in tool errors. No write or hand-off is known.".into(),
            (None, actions) => {
                format!(
                    "These runs do not show a change in tool errors, or in the use of {}.",
                    counted(actions, "action")
                )
            }
        };
        match self.tools_left_out {
            0 => finding,
            tools => format!("{finding} Not compared: {} that may write.", counted(tools, "other tool")),
        }
    }
}
