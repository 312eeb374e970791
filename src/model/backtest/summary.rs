//! A backtest in counts, and the sentence that it opens with.

use std::{cmp::Reverse, fmt};

use api::order::InOrder;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{BacktestRun, TurnChange, TurnTrial, TurnVerdict};
use crate::{
    format::{count, counted},
    quoting::in_quotes,
};

/// The sentence names no more kinds of change than this.
const MOST_NAMED: usize = 3;

/// It holds counts and tools' keys, and nobody's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BacktestSummary {
    /// Each change with its number of turns, the most frequent first.
    pub changes: Vec<(TurnChange, usize)>,
    pub same: usize,
    pub unstable: usize,
    pub not_known: usize,
    /// The turns that have no verdict yet.
    pub open: usize,
}

impl BacktestSummary {
    pub fn of(run: &BacktestRun) -> Self {
        let verdicts = || run.results().values().filter_map(TurnTrial::verdict);
        let changes = verdicts().filter_map(TurnVerdict::change).in_order().into_iter().dedup_with_count();
        Self {
            changes: changes.map(|(turns, change)| (change.clone(), turns)).in_order_of(|(_, turns)| Reverse(*turns)),
            same: verdicts().filter(|verdict| verdict.is_same()).count(),
            unstable: verdicts().filter(|verdict| **verdict == TurnVerdict::Unstable).count(),
            not_known: verdicts().filter(|verdict| matches!(verdict, TurnVerdict::NotKnown(_))).count(),
            open: run.results().len() - verdicts().count(),
        }
    }

    pub fn changed(&self) -> usize {
        self.changes.iter().map(|(_, turns)| turns).sum()
    }

    /// The turns in which the two sides could be compared.
    pub fn compared(&self) -> usize {
        self.changed() + self.same + self.unstable
    }

    pub fn decided(&self) -> usize {
        self.compared() + self.not_known
    }

    pub fn total(&self) -> usize {
        self.decided() + self.open
    }

    /// Whether it was played to its end, with at most a tenth of its turns not known.
    pub fn is_whole(&self) -> bool {
        self.open == 0 && self.compared() > 0 && self.not_known * 10 <= self.total()
    }

    /// `12 of 30 turns done`
    pub fn progress(&self) -> String {
        format!("{} of {} done", count(self.decided() as u64), counted(self.total(), "turn"))
    }

    /// For a revision's comment: `4 of 30 backtested turns changed`. `None` while no turn was compared.
    pub fn in_brief(&self) -> Option<String> {
        let turns = counted(self.compared(), "backtested turn");
        let rest = [(self.unstable, "unstable"), (self.total() - self.compared(), "more with no result")];
        let rest = rest
            .iter()
            .filter(|(turns, _)| *turns > 0)
            .map(|(turns, what)| format!(", {} {what}", count(*turns as u64)));
        let rest: String = rest.collect();
        (self.compared() > 0).then(|| format!("{} of {turns} changed{rest}", count(self.changed() as u64)))
    }

    /// The finding. A turn with no result is not among those that it counts. `quote` is for a tool's title.
    pub fn finding(&self, quote: fn(&str) -> String) -> String {
        let turns = counted(self.compared(), "turn");
        if self.compared() == 0 {
            return "No turn could be compared.".into();
        }
        // A changed turn takes more attempts than others, so it is the likeliest to be among the unfinished.
        if self.changes.is_empty() && self.open > 0 {
            return format!("The backtest is not finished. So far it has found no changed action in {turns}.");
        }
        if self.changes.is_empty() {
            return format!("No changed action was found in {turns}.");
        }
        let named = if self.changes.len() > MOST_NAMED + 1 { MOST_NAMED } else { self.changes.len() };
        let (named, others) = self.changes.split_at(named);
        let others: usize = others.iter().map(|(_, turns)| turns).sum();
        let phrases = named.iter().map(|(change, turns)| (change.phrase(quote), *turns));
        let phrases = phrases.chain((others > 0).then(|| ("differs in other ways".to_owned(), others)));
        let mut phrases = phrases.map(|(phrase, turns)| format!("{phrase} in {}", count(turns as u64))).collect_vec();
        let last = phrases.pop().unwrap_or_default();
        let all = if phrases.is_empty() { last } else { format!("{}, and {last}", phrases.join(", ")) };
        format!("The draft acts differently in {} of {turns}: it {all}.", count(self.changed() as u64))
    }

    /// What the finding leaves open. No sentence starts with a number, since the finding may end with one.
    pub fn reservations(&self) -> Option<String> {
        let among = if self.changes.is_empty() { "Of those" } else { "Of the others" };
        let verb = if self.unstable == 1 { "is" } else { "are" };
        let noun = if self.compared() > 0 { "further turn" } else { "turn" };
        let sentences = [
            (self.unstable, format!("{among}, {} {verb} unstable.", counted(self.unstable, "turn"))),
            (self.not_known, format!("The result of {} is not known.", counted(self.not_known, noun))),
            (self.open, format!("It stopped before finishing {}.", counted(self.open, noun))),
        ];
        let text = sentences.into_iter().filter(|(turns, _)| *turns > 0).map(|(_, sentence)| sentence).join(" ");
        Some(text).filter(|text| !text.is_empty())
    }

    /// The finding as plain text.
    pub fn headline(&self) -> String {
        self.finding(in_quotes)
    }
}

impl fmt::Display for BacktestSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&[self.headline()].into_iter().chain(self.reservations()).join(" "))
    }
}

impl BacktestRun {
    /// The changed turns, grouped as in the summary.
    pub fn changed_turns(&self) -> Vec<&TurnTrial> {
        let groups = BacktestSummary::of(self).changes;
        let group_of = |turn: &TurnTrial| {
            let change = turn.verdict()?.change()?;
            groups.iter().position(|(own, _)| own == change)
        };
        self.turns().into_iter().filter(|turn| group_of(turn).is_some()).in_order_of(|turn| group_of(turn))
    }
}
