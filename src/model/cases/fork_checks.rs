//! Checks on the attempts of a fork. Only an attempt's first turn is checked, since only that one replays the original.

use itertools::Itertools;

use super::{
    Check, CheckResult, Evidence, JudgeQuestion, Score, Scores, Tally, Verdict, findings, report::finding_line,
};
use crate::{
    compare::summary::{group_name, merged, rounds},
    fork::{Attempt, TurnState},
};

#[derive(Clone, Copy)]
pub struct ForkChecks<'a> {
    pub checks: &'a [Check],
    pub scores: &'a Scores,
}

/// `None` while the turn is under way.
fn evidence(attempt: &Attempt) -> Option<Evidence> {
    let turn = attempt.turns.first()?;
    if turn.is_unsent() {
        return Some(Evidence::never_ran("The turn is not known to have run."));
    }
    let is_settled = matches!(turn.state(), TurnState::Ended(_) | TurnState::Unknown(_));
    is_settled.then(|| Evidence::new(&turn.text, turn.observed()))
}

impl ForkChecks<'_> {
    /// `None` where there is no check, or nothing to check yet.
    pub fn findings(self, attempt: &Attempt) -> Option<Vec<CheckResult>> {
        if self.checks.is_empty() {
            return None;
        }
        Some(findings(self.checks, &evidence(attempt)?, self.scores))
    }

    /// `None` where there is no check.
    pub fn tally(self, attempts: &[&Attempt]) -> Option<Tally> {
        let mut tally = Tally::default();
        for attempt in attempts {
            match self.findings(attempt) {
                Some(findings) => tally.add(Verdict::of(&findings), 1),
                None => tally.open += 1,
            }
        }
        (!self.checks.is_empty() && tally.total() > 0).then_some(tally)
    }

    /// What a click on Ask the judge would pay for.
    pub fn open_questions<'b>(self, attempts: impl Iterator<Item = &'b Attempt>) -> Vec<JudgeQuestion> {
        if self.checks.iter().all(|check| check.metric().is_none()) {
            return Vec::new();
        }
        let questions = attempts.filter_map(evidence).flat_map(|evidence| JudgeQuestion::all(self.checks, &evidence));
        questions
            .filter(|question| matches!(self.scores.get(question), None | Some(Score::Failed(_))))
            .unique()
            .collect()
    }

    /// `Deployed 0 of 5, Draft 5 of 5`, of the latest Send.
    pub fn counts<'b>(self, attempts: impl Iterator<Item = &'b Attempt>) -> Option<String> {
        let sides = rounds(attempts).first()?.sides();
        let counts =
            sides.iter().filter_map(|(side, attempts)| Some(format!("{} {}", side.label(), self.tally(attempts)?)));
        Some(counts.collect_vec().join(", ")).filter(|text| !text.is_empty())
    }

    /// The part of a fork's report that gives each attempt's verdict with its reasons.
    pub fn report<'b>(self, attempts: impl Iterator<Item = &'b Attempt>) -> Vec<String> {
        let mut parts = Vec::new();
        for (_, attempts) in rounds(attempts).iter().flat_map(|round| round.sides()) {
            for group in merged(&attempts) {
                let Some(findings) = group.first().and_then(|first| self.findings(first)) else { continue };
                parts.push(format!("{}: **{}**", group_name(&group), Verdict::of(&findings).label()));
                parts.push(
                    self.checks.iter().zip(&findings).map(|(check, finding)| finding_line(check, finding)).join("\n"),
                );
            }
        }
        if !parts.is_empty() {
            parts.insert(0, "## Checks".into());
        }
        parts
    }
}
