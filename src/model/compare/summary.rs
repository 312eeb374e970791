//! Counts per side. Only each attempt's first turn counts, since only that one replays production's.

use api::wire::Millis;
use itertools::Itertools;

use crate::fork::{Attempt, Machine, Mark, Outcome, Phase, Side, Turn};

/// The attempts that one Send started.
pub struct Round<'a> {
    pub number: u32,
    pub text: &'a str,
    pub attempts: Vec<(&'a Attempt, &'a Turn)>,
}

/// Newest first.
pub fn rounds(machine: &Machine) -> Vec<Round<'_>> {
    let started = machine.results().filter_map(|attempt| Some((attempt, attempt.turns.first()?)));
    let started = started.sorted_by_key(|(attempt, _)| std::cmp::Reverse(attempt.round)).collect_vec();
    started
        .chunk_by(|(left, _), (right, _)| left.round == right.round)
        .filter_map(|attempts| {
            attempts.first().map(|(attempt, turn)| Round {
                number: attempt.round,
                text: &turn.text,
                attempts: attempts.to_vec(),
            })
        })
        .collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct SideSummary {
    pub side: Side,
    /// Those that were sent, or are about to be.
    pub attempts: usize,
    pub replied: usize,
    pub silent: usize,
    pub failed: usize,
    pub unknown: usize,
    pub writes_asked: usize,
    /// Some ran with holding off, and their writes cannot be told from their reads.
    pub some_unheld: bool,
    pub median_reply_ms: Option<Millis>,
    pub good: usize,
    pub bad: usize,
}

impl SideSummary {
    /// `draft: 4 of 5 good`
    pub fn marks(&self) -> String {
        let unmarked = self.attempts - self.good - self.bad;
        let note = if unmarked > 0 { format!(" ({unmarked} not marked)") } else { String::new() };
        format!("{}: {} of {} good{note}", self.side.label().to_ascii_lowercase(), self.good, self.attempts)
    }
}

/// `draft: 4 of 5 good, deployed: 1 of 5 good`, once anything is marked.
pub fn marks(sides: &[SideSummary]) -> Option<String> {
    let line = || sides.iter().rev().map(SideSummary::marks).collect::<Vec<_>>().join(", ");
    sides.iter().any(|side| side.good + side.bad > 0).then(line)
}

impl Round<'_> {
    pub fn sides(&self) -> Vec<SideSummary> {
        [Side::Deployed, Side::Draft].into_iter().map(|side| self.side(side)).filter(|side| side.attempts > 0).collect()
    }

    fn side(&self, side: Side) -> SideSummary {
        let own = self
            .attempts
            .iter()
            .filter(|(attempt, turn)| attempt.side == side && !matches!(turn.phase, Phase::NotSent(_)));
        let ended = |outcome: Outcome| own.clone().filter(|(_, turn)| turn.phase == Phase::Ended(outcome)).count();
        let marked = |mark: Mark| own.clone().filter(|(attempt, _)| attempt.mark == Some(mark)).count();
        let times = own.clone().filter_map(|(_, turn)| turn.reply_ms).sorted().collect_vec();
        let middle = times.get(times.len().saturating_sub(1) / 2).zip(times.get(times.len() / 2));
        SideSummary {
            side,
            attempts: own.clone().count(),
            replied: ended(Outcome::Replied),
            silent: ended(Outcome::Silent),
            failed: ended(Outcome::Failed),
            unknown: own.clone().filter(|(_, turn)| turn.is_unknown()).count(),
            writes_asked: own.clone().flat_map(|(_, turn)| turn.holds()).filter(|hold| hold.tool().is_some()).count(),
            some_unheld: own.clone().any(|(_, turn)| !turn.held),
            median_reply_ms: middle.map(|(low, high)| low.midpoint(*high)),
            good: marked(Mark::Good),
            bad: marked(Mark::Bad),
        }
    }

    /// Each distinct reply with the attempts that gave it, in order of first appearance.
    pub fn reply_groups(&self) -> Vec<(String, Vec<&Attempt>)> {
        let mut groups: Vec<(String, Vec<&Attempt>)> = Vec::new();
        for (attempt, turn) in self.attempts.iter().filter(|(_, turn)| matches!(turn.phase, Phase::Ended(_))) {
            let Some(reply) = turn.reply() else { continue };
            match groups.iter_mut().find(|(known, _)| *known == reply) {
                Some((_, attempts)) => attempts.push(attempt),
                None => groups.push((reply, vec![attempt])),
            }
        }
        groups
    }
}
