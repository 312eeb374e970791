//! What a backtest looked at, and what a sample of its size can miss.

use std::cmp::Reverse;

use api::{order::InOrder, reliability::Window};
use itertools::Itertools;

use super::{BacktestRun, BacktestSummary, TurnTrial, TurnVerdict};
use crate::{
    actions::kinds::ToolKinds,
    calendar::{Zone, period},
    cases::Evidence,
    format::{count, counted, listed},
};

const MOST_NAMED_TOOLS: usize = 8;
/// A change counts as easy to miss if this share of samples holds no turn with it.
const CHANCE_TO_MISS: f64 = 0.05;

/// Of the turns that could be compared.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleCoverage {
    turns: usize,
    conversations: usize,
    dates: Option<Window>,
    with_an_action: usize,
    /// The originals of which it is not known whether they wrote.
    unread: usize,
    /// Each action's title with its number of turns, the most frequent first.
    actions: Vec<(String, usize)>,
    by_other_revisions: usize,
    unlike_the_original: usize,
}

impl SampleCoverage {
    /// `None` while no turn was compared.
    pub fn of(run: &BacktestRun) -> Option<Self> {
        let was_compared =
            |turn: &&TurnTrial| turn.verdict().is_some_and(|verdict| !matches!(verdict, TurnVerdict::NotKnown(_)));
        let turns = run.results().values().filter(was_compared).map(|turn| &turn.real).collect_vec();
        let actions_by_turn = turns.iter().map(|turn| {
            let actions = turn.original.deeds.iter().filter(|deed| deed.kind.is_action());
            actions.map(|deed| ToolKinds::default().title(&deed.tool)).unique().collect_vec()
        });
        let actions_by_turn = actions_by_turn.filter(|actions| !actions.is_empty()).collect_vec();
        let actions = actions_by_turn.concat().in_order().into_iter().dedup_with_count();
        let verdicts = run.results().values().filter_map(TurnTrial::verdict);
        let times = turns.iter().filter_map(|turn| turn.at);
        let is_unread = |original: &Evidence| {
            original.lacks_tools
                || (original.may_hide_a_write && !original.deeds.iter().any(|deed| deed.kind.is_action()))
        };
        (!turns.is_empty()).then(|| Self {
            turns: turns.len(),
            conversations: turns.iter().map(|turn| &turn.topic).unique().count(),
            dates: times.clone().min().zip(times.max()).map(|(from, to)| Window { from, to }),
            with_an_action: actions_by_turn.len(),
            unread: turns.iter().filter(|turn| is_unread(&turn.original)).count(),
            actions: actions.map(|(turns, title)| (title, turns)).in_order_of(|(_, turns)| Reverse(*turns)),
            by_other_revisions: turns.iter().filter(|turn| !turn.is_by_deployed).count(),
            unlike_the_original: verdicts.filter(|verdict| **verdict == TurnVerdict::SameButUnlikeOriginal).count(),
        })
    }

    /// What it covers, and then what it can miss.
    pub fn with_its_limits(&self, summary: &BacktestSummary, zone: &dyn Zone, quote: fn(&str) -> String) -> String {
        format!("{} {}", self.sentences(zone, quote), what_it_can_miss(summary))
    }

    /// `quote` is for a tool's title.
    pub fn sentences(&self, zone: &dyn Zone, quote: fn(&str) -> String) -> String {
        let number = |turns: usize| count(turns as u64);
        let dates = self.dates.map(|dates| format!(", from {}", period(dates, zone))).unwrap_or_default();
        let sample = format!("{} in {}", counted(self.turns, "turn"), counted(self.conversations, "conversation"));
        let named = self.actions.iter().take(MOST_NAMED_TOOLS);
        let named = named.map(|(title, turns)| format!("{} in {}", quote(title), number(*turns)));
        let unnamed = self.actions.len().saturating_sub(MOST_NAMED_TOOLS);
        let actions = listed(&named.chain((unnamed > 0).then(|| counted(unnamed, "other tool"))).collect_vec());
        let actions = match actions {
            Some(actions) => {
                format!("The agent had taken an action in {} of them: {actions}.", number(self.with_an_action))
            }
            None => "None of them is known to have had a write or a hand-off.".into(),
        };
        let unread = (self.unread > 0)
            .then(|| format!("For {}, it is not known whether the original wrote.", counted(self.unread, "turn")));
        let older = (self.by_other_revisions > 0).then(|| {
            format!("Another revision than the deployed one had answered {}.", counted(self.by_other_revisions, "turn"))
        });
        // An order that is cancelled by now cannot show whether the draft would cancel it.
        let unlike = (self.unlike_the_original > 0).then(|| {
            let turns = counted(self.unlike_the_original, "turn");
            format!("In {turns}, neither side acted as the original did, so the draft was not tested on that action.")
        });
        [format!("It covers {sample}{dates}."), actions].into_iter().chain(unread).chain(older).chain(unlike).join(" ")
    }
}

/// Only the turns that were the same rule anything out, so it goes by their number.
pub fn what_it_can_miss(summary: &BacktestSummary) -> String {
    let share = 1.0 - libm::pow(CHANCE_TO_MISS, 1.0 / summary.same.max(1) as f64);
    let by_size = match (1.0 / share) as u64 {
        ..2 => "With so few turns, even a change that affects most turns can be missed.".into(),
        one_in => format!(
            "A sample of this size can miss a change that affects 1 in {} turns like these, or fewer.",
            count(one_in)
        ),
    };
    format!("{by_size} It does not judge wording, and sees nothing that would follow a write.")
}
