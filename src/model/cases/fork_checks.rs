//! Checks on the attempts of a fork. A further turn is checked only where it is the one that the fork's case has there.

use itertools::Itertools;

use super::{
    Check, CheckResult, Evidence, FurtherTurn, JudgeQuestion, Score, Scores, Standing, Tally, Verdict, findings,
    report::finding_line,
};
use crate::{
    actions::kinds::ToolKinds,
    compare::summary::{SideSummary, group_name, merged, rounds},
    fork::{Attempt, Mark, Side, TurnState},
};

#[derive(Clone, Copy)]
pub struct ForkChecks<'a> {
    pub checks: &'a [Check],
    pub then: &'a [FurtherTurn],
    pub scores: &'a Scores,
    pub kinds: &'a ToolKinds,
}

impl<'a> ForkChecks<'a> {
    pub fn is_empty(self) -> bool {
        self.all().next().is_none()
    }

    pub fn all(self) -> impl Iterator<Item = &'a Check> {
        self.checks.iter().chain(self.then.iter().flat_map(|turn| &turn.expect))
    }

    /// The checks of one turn, and its evidence. `None` where it has no check, or is under way.
    fn checked(self, attempt: &Attempt, index: usize) -> Option<(&'a [Check], Evidence)> {
        let checks = match index.checked_sub(1) {
            None => self.checks,
            Some(before) if follows(attempt, self.then.get(..index)?) => &self.then.get(before)?.expect,
            Some(_) => return None,
        };
        let turn = attempt.turns.get(index).filter(|_| !checks.is_empty())?;
        if turn.is_unsent() {
            return Some((checks, Evidence::never_ran("The turn is not known to have run.")));
        }
        let is_settled = matches!(turn.state(), TurnState::Ended(_) | TurnState::Unknown(_));
        is_settled.then(|| (checks, Evidence::new(turn.observed(), self.kinds)))
    }

    /// Each check of one turn with its result. It is empty where there is nothing to check yet.
    pub fn turn_findings(self, attempt: &Attempt, index: usize) -> Vec<(Check, CheckResult)> {
        let Some((checks, evidence)) = self.checked(attempt, index) else { return Vec::new() };
        checks.iter().cloned().zip(findings(checks, &evidence, self.scores)).collect()
    }

    fn findings(self, attempt: &Attempt) -> Vec<(Check, CheckResult)> {
        (0..attempt.turns.len()).flat_map(|index| self.turn_findings(attempt, index)).collect()
    }

    /// `None` until a check has failed, or every check has a result.
    pub fn verdict(self, attempt: &Attempt) -> Option<Verdict> {
        let findings = self.findings(attempt);
        let verdict = findings.iter().map(|(_, finding)| finding.verdict).max()?;
        (verdict == Verdict::Fail || findings.len() == self.all().count()).then_some(verdict)
    }

    /// `None` where there is no check.
    pub fn tally(self, attempts: &[&Attempt]) -> Option<Tally> {
        let mut tally = Tally::default();
        for attempt in attempts {
            match self.verdict(attempt) {
                Some(verdict) => tally.add(verdict, 1),
                None => tally.open += 1,
            }
        }
        (!self.is_empty() && tally.total() > 0).then_some(tally)
    }

    /// How the draft did in the attempts that have `ended`, in words and as a standing. The checks judge them, or else
    /// the operator's marks. The other attempts of the same Sends count too, so one that still waits is no pass.
    pub fn of_the_draft(self, ended: &[&Attempt], all: &[&Attempt]) -> (String, Option<Standing>) {
        let of_the_same_sends = all.iter().copied().filter(|other| ended.iter().any(|own| own.round == other.round));
        let (deployed, others): (Vec<_>, Vec<_>) = of_the_same_sends.partition(|other| other.side == Side::Deployed);
        let unfinished =
            others.into_iter().filter(|other| other.turns.first().is_some_and(|turn| turn.outcome().is_none()));
        let draft = &ended.iter().copied().chain(unfinished).collect_vec();
        let summary = SideSummary::new(Side::Draft, draft);
        let words = match (self.tally(draft), self.tally(&deployed)) {
            (Some(own), Some(other)) => {
                format!("the draft passes the checks in {own}, and the deployed revision in {other}")
            }
            (Some(own), None) => format!("the draft passes the checks in {own}"),
            (None, _) => format!("{}, {}", summary.outcomes(), summary.marks().unwrap_or("with no checks".into())),
        };
        let judged = |attempts: &[&Attempt]| self.tally(attempts).or_else(|| marks(attempts));
        let standing = judged(draft).map(|draft| match judged(&deployed).filter(|deployed| deployed.is_decided()) {
            Some(deployed) => Standing::of(deployed, Some(draft)),
            None => Standing::of(draft, None),
        });
        (words, standing)
    }

    /// What a click on Ask the judge would pay for. The original is scored too, since every check is tried on it.
    pub fn open_questions<'b>(
        self,
        attempts: impl Iterator<Item = &'b Attempt>,
        original: Option<&Evidence>,
    ) -> Vec<JudgeQuestion> {
        if self.all().all(|check| check.metric().is_none()) {
            return Vec::new();
        }
        let turns =
            attempts.flat_map(|attempt| (0..attempt.turns.len()).filter_map(move |index| self.checked(attempt, index)));
        let turns = turns.chain(original.map(|evidence| (self.checks, evidence.clone())));
        let questions = turns.flat_map(|(checks, evidence)| JudgeQuestion::all(checks, &evidence));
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
                let Some((first, verdict)) = group.first().and_then(|first| Some((first, self.verdict(first)?))) else {
                    continue;
                };
                parts.push(format!("{}: **{}**", group_name(&group), verdict.label()));
                parts.push(self.findings(first).iter().map(|(check, finding)| finding_line(check, finding)).join("\n"));
            }
        }
        if !parts.is_empty() {
            parts.insert(0, "## Checks".into());
        }
        parts
    }
}

/// Whether the attempt was continued with these very messages.
pub(super) fn follows(attempt: &Attempt, turns: &[FurtherTurn]) -> bool {
    let sent = attempt.turns.iter().skip(1).take(turns.len()).map(|turn| turn.text.trim());
    sent.eq(turns.iter().map(|turn| turn.text.trim()))
}

fn marks(attempts: &[&Attempt]) -> Option<Tally> {
    let marked = |mark: Option<Mark>| attempts.iter().filter(|attempt| attempt.mark == mark).count();
    let tally =
        Tally { passed: marked(Some(Mark::Good)), failed: marked(Some(Mark::Bad)), unknown: marked(None), open: 0 };
    (tally.passed + tally.failed > 0).then_some(tally)
}
