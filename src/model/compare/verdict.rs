//! What one Send found, in a sentence or two. Checks and marks come first, and then what differs in actions.

use itertools::Itertools;

use super::{
    actions::{self, ActionChange, ActionComparison},
    summary::SideSummary,
};
use crate::{
    actions::kinds::ToolKinds,
    cases::ForkChecks,
    fork::{Attempt, Side},
    format::listed,
    runs::trace::ToolUse,
};

const MOST_NAMED_CHANGES: usize = 3;

/// What the attempts are held against.
#[derive(Clone, Copy)]
pub struct Yardstick<'a> {
    pub checks: ForkChecks<'a>,
    /// `None` where the original run's trace is not at hand.
    pub original: Option<&'a [ToolUse]>,
    pub kinds: &'a ToolKinds,
}

impl Yardstick<'_> {
    /// `sides` are those of one Send, with Deployed first.
    pub fn verdict(self, sides: &[(Side, Vec<&Attempt>)]) -> String {
        let said = |say: &dyn Fn(&[&Attempt], Side) -> Option<String>, is_named: bool| {
            let each =
                sides.iter().rev().filter_map(|(side, attempts)| Some((*side, say(attempts, *side)?))).collect_vec();
            match each.as_slice() {
                [(_, first), (_, second)] if first == second => format!("Each side {first}."),
                [(_, only)] if is_named && sides.len() == 1 => format!("It {only}."),
                each => each.iter().map(|(side, words)| format!("{} {words}.", subject(*side))).join(" "),
            }
        };
        let judged = said(&|attempts, side| self.judged(attempts, side), false);
        let acted = said(&|attempts, side| self.acted(attempts, side), !judged.is_empty());
        [judged, acted].into_iter().filter(|sentence| !sentence.is_empty()).join(" ")
    }

    fn judged(self, attempts: &[&Attempt], side: Side) -> Option<String> {
        match self.checks.tally(attempts) {
            Some(tally) if tally.open == tally.total() => None,
            Some(tally) => Some(format!("passes the checks in {tally}")),
            None => Some(format!("is marked {}", SideSummary::new(side, attempts).marks()?)),
        }
    }

    fn acted(self, attempts: &[&Attempt], side: Side) -> Option<String> {
        let summary = SideSummary::new(side, attempts);
        let ended = summary.replied + summary.silent;
        let turns = attempts.iter().filter_map(|attempt| attempt.turns.first()).filter(|turn| !turn.is_unsent());
        let compared = |original| turns.map(|turn| actions::compare(turn, original, self.kinds)).collect_vec();
        let comparisons = self.original.map(compared).unwrap_or_default();
        let share = |times: usize| match summary.attempts {
            0 | 1 => String::new(),
            all => format!(" in {times} of {all} attempts"),
        };

        let changes = comparisons.iter().flat_map(|one| self.changes(one)).collect_vec();
        let times = |change: &String| changes.iter().filter(|other| *other == change).count();
        let named = changes.iter().unique().take(MOST_NAMED_CHANGES);
        let mut parts = named.map(|change| format!("{change}{}", share(times(change)))).collect_vec();
        parts.extend((changes.iter().unique().count() > MOST_NAMED_CHANGES).then(|| "differs in more actions".into()));
        parts.extend((summary.failed > 0).then(|| format!("fails{}", share(summary.failed))));
        parts.extend((summary.silent > 0).then(|| format!("writes no reply{}", share(summary.silent))));
        if !parts.is_empty() {
            return listed(&parts);
        }
        if ended < summary.attempts || ended == 0 {
            let is_running = attempts.iter().any(|attempt| attempt.is_unfinished()) && summary.unknown == 0;
            let is_waiting = attempts.iter().flat_map(|attempt| attempt.gates()).any(|gate| gate.is_open());
            let state = if is_running { "is still running" } else { "has no known result" };
            let mut actions = comparisons.iter().flat_map(|one| &one.actions).filter(|action| action.was_held);
            return Some(match actions.find(|action| action.change == ActionChange::Same) {
                _ if !is_waiting => state.into(),
                Some(same) => {
                    format!(
                        "asks for “{}” as the original did, and waits for your answer",
                        self.kinds.title(&same.tool)
                    )
                }
                None => "waits for your answer".into(),
            });
        }
        let all_actions = comparisons.iter().flat_map(|one| &one.actions).collect_vec();
        let is_complete = self.original.is_some() && comparisons.iter().all(|one| one.is_complete);
        Some(match all_actions.as_slice() {
            [] if is_complete => "replies, and like the original takes no action".into(),
            actions if is_complete && actions.iter().all(|action| action.change == ActionChange::Same) => {
                "asks for the same actions as the original".into()
            }
            _ => "replies, and its actions cannot be fully compared with the original's".into(),
        })
    }

    fn changes(self, comparison: &ActionComparison) -> Vec<String> {
        let words = comparison.actions.iter().filter_map(|action| {
            let title = self.kinds.title(&action.tool);
            match action.change {
                ActionChange::New => Some(format!("adds “{title}”")),
                ActionChange::OtherArguments => Some(format!("changes the arguments of “{title}”")),
                ActionChange::Missing => Some(format!("leaves out “{title}”")),
                ActionChange::Same | ActionChange::SameTool | ActionChange::NotSeen => None,
            }
        });
        words.unique().collect()
    }
}

fn subject(side: Side) -> &'static str {
    match side {
        Side::Deployed => "The deployed revision",
        Side::Draft => "The draft",
    }
}
