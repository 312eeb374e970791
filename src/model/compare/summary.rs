//! The attempts of each Send, counted and merged by side. An outcome is that of the first turn, since only that one
//! replays the original. Writes are counted over every turn.

use api::{order::InOrder, wire::Millis};
use itertools::Itertools;

use crate::{
    fork::{Attempt, Gate, Mark, Outcome, Side, Step, Tested, Turn, TurnState},
    format::{counted, duration, listed},
};

/// The attempts that one Send started.
pub struct Round<'a> {
    pub number: u32,
    pub text: &'a str,
    pub attempts: Vec<&'a Attempt>,
}

/// Newest first.
pub fn rounds<'a>(attempts: impl Iterator<Item = &'a Attempt>) -> Vec<Round<'a>> {
    let attempts = attempts.in_order_of(|attempt| (std::cmp::Reverse(attempt.round), attempt.number));
    let round = |attempts: &[&'a Attempt]| {
        let first = *attempts.first()?;
        Some(Round { number: first.round, text: &first.turns.first()?.text, attempts: attempts.to_vec() })
    };
    attempts.chunk_by(|left, right| left.round == right.round).filter_map(round).collect()
}

impl<'a> Round<'a> {
    /// Each side that has an attempt, with its attempts.
    pub fn sides(&self) -> Vec<(Side, Vec<&'a Attempt>)> {
        let on = |side: Side| self.attempts.iter().copied().filter(|attempt| attempt.side == side).collect_vec();
        let sides = [Side::Deployed, Side::Draft].into_iter().map(|side| (side, on(side)));
        sides.filter(|(_, attempts)| !attempts.is_empty()).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SideSummary {
    pub side: Side,
    /// Those that were sent, or are about to be.
    pub attempts: usize,
    pub replied: usize,
    pub silent: usize,
    /// Cancelled runs, and those that the platform rejected, count too.
    pub failed: usize,
    pub unknown: usize,
    pub not_sent: usize,
    pub writes_held: usize,
    /// The tool calls of turns with holding off, whose writes cannot be told from their reads. `None` without such
    /// turns.
    pub unheld_calls: Option<usize>,
    pub median_reply_ms: Option<Millis>,
    pub good: usize,
    pub bad: usize,
    /// More than one, where the draft was saved or a revision deployed while the Send was under way.
    pub tested: Vec<Tested>,
}

impl SideSummary {
    pub fn new(side: Side, attempts: &[&Attempt]) -> Self {
        let is_sent = |attempt: &&Attempt| attempt.turns.first().is_some_and(|turn| !turn.is_unsent());
        let sent = attempts.iter().copied().filter(is_sent).collect_vec();
        let first_turns = || sent.iter().filter_map(|attempt| attempt.turns.first());
        let in_state = |fits: fn(&TurnState) -> bool| first_turns().filter(|turn| fits(turn.state())).count();
        let marked = |mark: Mark| sent.iter().filter(|attempt| attempt.mark == Some(mark)).count();
        let times = first_turns().filter_map(|turn| turn.reply_ms).in_order();
        let middle = times.get(times.len().saturating_sub(1) / 2).zip(times.get(times.len() / 2));
        let unheld = attempts.iter().flat_map(|attempt| &attempt.turns).filter(|turn| turn.ran_unheld);
        let tested = first_turns().filter(|turn| turn.may_have_arrived()).map(|turn| turn.tested);
        let mut tested = tested.in_order_of(|tested| (tested.revision, tested.draft_version));
        tested.dedup();
        Self {
            side,
            attempts: sent.len(),
            replied: in_state(|state| matches!(state, TurnState::Ended(Outcome::Replied))),
            silent: in_state(|state| matches!(state, TurnState::Ended(Outcome::Silent))),
            failed: in_state(|state| {
                matches!(state, TurnState::Ended(Outcome::Failed | Outcome::Cancelled | Outcome::NeverRan { .. }))
            }),
            unknown: in_state(|state| matches!(state, TurnState::Unknown(_))),
            not_sent: attempts.len() - sent.len(),
            writes_held: attempts.iter().flat_map(|attempt| attempt.gates()).filter(|gate| gate.is_write()).count(),
            unheld_calls: unheld.map(Turn::tool_count).reduce(usize::saturating_add),
            median_reply_ms: middle.map(|(low, high)| low.midpoint(*high)),
            good: marked(Mark::Good),
            bad: marked(Mark::Bad),
            tested,
        }
    }

    /// `4 of 5 replied, 1 failed`
    pub fn outcomes(&self) -> String {
        let unfinished = self.attempts - self.replied - self.silent - self.failed - self.unknown;
        let others = [
            (self.silent, "silent"),
            (self.failed, "failed"),
            (self.unknown, "unknown"),
            (unfinished, "unfinished"),
            (self.not_sent, "unsent"),
        ];
        let others = others.into_iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
        let replied = (self.attempts > 0).then(|| format!("{} of {} replied", self.replied, self.attempts));
        replied.into_iter().chain(others).join(", ")
    }

    /// `4 of 5 good (1 not marked)`, once anything is marked.
    pub fn marks(&self) -> Option<String> {
        let unmarked = self.attempts - self.good - self.bad;
        let note = if unmarked > 0 { format!(" ({unmarked} not marked)") } else { String::new() };
        (self.good + self.bad > 0).then(|| format!("{} of {} good{note}", self.good, self.attempts))
    }

    /// `2 writes asked for`, where there are any or may be.
    pub fn writes(&self) -> Option<String> {
        let held = (self.writes_held > 0).then(|| format!("{} asked for", counted(self.writes_held, "write")));
        let unheld = self.unheld_calls.map(|calls| format!("{} seen with holding off", counted(calls, "tool call")));
        Some(held.into_iter().chain(unheld).join(", ")).filter(|text| !text.is_empty())
    }

    pub fn time(&self) -> Option<String> {
        let kind = if self.attempts > 1 { "median time" } else { "time" };
        self.median_reply_ms.map(|ms| format!("{kind} {}", duration(ms as f64)))
    }

    /// `revision 6`, or `version 3, based on revision 6`. It is empty until a turn has left.
    pub fn versions(&self) -> String {
        self.tested.iter().map(|tested| version_name(self.side, *tested)).join(" and ")
    }
}

pub fn version_name(side: Side, tested: Tested) -> String {
    match (side, tested.revision, tested.draft_version) {
        (Side::Deployed, Some(revision), _) => format!("revision {revision}"),
        (Side::Deployed, None, _) => "revision not known".into(),
        (Side::Draft, Some(base), Some(version)) => format!("version {version}, based on revision {base}"),
        (Side::Draft, None, Some(version)) => format!("version {version}"),
        (Side::Draft, _, None) => "version not known".into(),
    }
}

/// Merges the attempts that did the same. The others stand alone, and each group keeps its first attempt's place.
pub fn merged<'a>(attempts: &[&'a Attempt]) -> Vec<Vec<&'a Attempt>> {
    let mut groups: Vec<Vec<&Attempt>> = Vec::new();
    for attempt in attempts {
        match groups.iter_mut().find(|group| group.first().is_some_and(|first| did_the_same(first, attempt))) {
            Some(group) => group.push(attempt),
            None => groups.push(vec![attempt]),
        }
    }
    groups
}

/// Whatever a card shows outside its steps and timings is equal, so one card can stand for both.
fn did_the_same(left: &Attempt, right: &Attempt) -> bool {
    let ([one], [other]) = (left.turns.as_slice(), right.turns.as_slice()) else { return false };
    let is_over = |attempt: &Attempt| !attempt.is_unfinished() && attempt.catch_up_error().is_none();
    let is_same_gate = |(one, other): (&Gate, &Gate)| {
        one.state() == other.state()
            && one.asks_the_same_as(other)
            && one.was_approved_elsewhere() == other.was_approved_elsewhere()
    };
    one.outcome().is_some()
        && one.outcome() == other.outcome()
        && left.mark == right.mark
        && is_over(left)
        && is_over(right)
        && one.tested == other.tested
        && one.tool_count() == other.tool_count()
        && one.failed_calls() == other.failed_calls()
        && one.caveats() == other.caveats()
        && one.gates.len() == other.gates.len()
        && one.gates.iter().zip(&other.gates).all(is_same_gate)
        && said(one).eq(said(other))
        && one.tool_names() == other.tool_names()
}

fn said(turn: &Turn) -> impl Iterator<Item = &Step> {
    turn.steps_without_tools().filter(|step| !matches!(step, Step::Gate(_)))
}

/// `Draft 1, 2 and 4`
pub fn group_name(attempts: &[&Attempt]) -> String {
    let numbers = attempts.iter().map(|attempt| attempt.number.to_string()).collect_vec();
    let Some((first, numbers)) = attempts.first().zip(listed(&numbers)) else { return String::new() };
    format!("{} {numbers}", first.side.label())
}
