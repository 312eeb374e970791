//! The rule that tells a change from noise, and spends an attempt only where the answer is still open.
//!
//! A change is an action that the deployed revision clearly takes as a rule, and that the draft clearly does not.
//! `./x bench backtest` measures the numbers below.

use std::cmp::Reverse;

use api::order::InOrder;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{ArgumentShift, TurnChange, TurnTrial, TurnVerdict, conduct::Conduct, free_arguments::FreeArguments};
use crate::{
    actions::kinds::ToolKind,
    cases::{Deed, Evidence},
    compare::tools::same_tool,
    fork::Side,
};

/// Where 15% of attempts stray, three in a row do so in 1 turn of 300, and four in 1 of 2,000.
const DRAFT_ATTEMPTS: usize = 4;
/// A draft that has differed this often may slip back to the usual action once. It then has to differ once more.
const ATTEMPTS_BEFORE_A_SLIP: usize = 2;
const MOST_DRAFT_ATTEMPTS: usize = DRAFT_ATTEMPTS + 2;
/// The usual action has to be seen this often on the deployed revision, and this much more often than any other.
const USUAL_ATTEMPTS: usize = 3;
const USUAL_LEAD: usize = 2;
const MOST_DEPLOYED_ATTEMPTS: usize = 6;
pub const MOST_RUNS_A_TURN: usize = MOST_DRAFT_ATTEMPTS + MOST_DEPLOYED_ATTEMPTS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum NextStep {
    Play(Side),
    Decided(TurnVerdict),
}

/// The attempts of one side that acted alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// The first of them.
    pub example: Evidence,
    pub attempts: usize,
}

/// A turn's attempts, as the rule compares them.
pub(super) struct Weighing<'a> {
    trial: &'a TurnTrial,
    deployed: Vec<Conduct>,
    draft: Vec<Conduct>,
    /// `None` where its trace does not tell what it did.
    original: Option<Conduct>,
    pub free: FreeArguments,
}

impl<'a> Weighing<'a> {
    pub fn of(trial: &'a TurnTrial) -> Self {
        let [deployed, draft] = [&trial.deployed, &trial.draft].map(|side| side.iter().map(Conduct::of).collect_vec());
        let original = knows_the_original(trial).then(|| match deployed.first() {
            Some(attempt) => Conduct::of_original_cut_like(&trial.real.original, attempt),
            None => Conduct::of(&trial.real.original),
        });
        let mut weighing = Self { trial, deployed, draft, original, free: FreeArguments::default() };
        weighing.free = FreeArguments::among(&weighing.controls());
        weighing
    }

    pub fn next_step(&self) -> NextStep {
        if let Some(why) = self.trial.attempts().find_map(why_it_tells_nothing) {
            return NextStep::Decided(TurnVerdict::NotKnown(why.to_owned()));
        }
        let Some(first) = self.draft.first() else { return NextStep::Play(Side::Draft) };
        let controls = self.controls();
        let ranked = alike_groups(&controls, &self.free);
        let Some(usual) = ranked.first().and_then(|group| controls.get(*group.first()?).copied()) else {
            return NextStep::Play(Side::Deployed);
        };
        let lead = lead_of(&ranked);
        let may_play_deployed = self.deployed.len() < MOST_DEPLOYED_ATTEMPTS;
        let like_the_usual = self.draft.iter().positions(|attempt| lead > 0 && attempt.is_like(usual, &self.free));
        let draft_attempts = match like_the_usual.collect_vec()[..] {
            [] if lead_of(&self.groups(Side::Draft)) >= USUAL_LEAD => DRAFT_ATTEMPTS,
            // It differs, but it is not clear yet what it does instead.
            [] => MOST_DRAFT_ATTEMPTS,
            [slip] if slip >= ATTEMPTS_BEFORE_A_SLIP => MOST_DRAFT_ATTEMPTS,
            _ => return NextStep::Decided(self.no_change(usual)),
        };
        let times_seen = self.deployed.iter().filter(|attempt| attempt.is_like(usual, &self.free)).count();
        let needs_deployed = times_seen < USUAL_ATTEMPTS || lead < USUAL_LEAD;
        if needs_deployed && !may_play_deployed {
            return NextStep::Decided(TurnVerdict::Unstable);
        }
        // One attempt that differs has most likely strayed, and the next one on the draft shows that. Where the tool is
        // the same, free text is the likelier cause, and only the deployed revision can show that.
        let may_have_strayed = self.draft.len() == 1 && self.deployed.is_empty() && !first.shares_a_tool_with(usual);
        let is_drafts_turn =
            !needs_deployed || may_have_strayed || (lead > 0 && self.draft.len() < self.deployed.len());
        if self.draft.len() < draft_attempts && is_drafts_turn {
            return NextStep::Play(Side::Draft);
        }
        if needs_deployed { NextStep::Play(Side::Deployed) } else { NextStep::Decided(self.change(usual)) }
    }

    /// The deployed revision's attempts, and the original if that revision wrote it.
    fn controls(&self) -> Vec<&Conduct> {
        self.deployed.iter().chain(self.original.as_ref().filter(|_| self.trial.real.is_by_deployed)).collect()
    }

    fn no_change(&self, usual: &Conduct) -> TurnVerdict {
        let attempts = || self.deployed.iter().chain(&self.draft);
        if !attempts().all(|attempt| attempt.is_like(usual, &self.free)) {
            return TurnVerdict::Unstable;
        }
        if let Some(tool) = attempts().find_map(Conduct::write_with_unread_arguments) {
            let why = match self.trial.has_an_unheld_write() {
                true => {
                    "The sandbox did not hold that call, as for a send that it blocks or a connection that it simulates."
                }
                false => "Its approval could not be read.",
            };
            return TurnVerdict::NotKnown(format!(
                "Both sides use {tool}, but its arguments could not be compared. {why}"
            ));
        }
        // An original by another revision has shown nothing of what is free, so its wording is no difference either.
        let with_the_original = FreeArguments::among(&attempts().chain(&self.original).collect_vec());
        match &self.original {
            Some(original) if !original.is_like(usual, &with_the_original) => TurnVerdict::SameButUnlikeOriginal,
            _ => TurnVerdict::Same,
        }
    }

    /// A difference only in arguments that the deployed revision varies is no change, and is not sameness either.
    fn change(&self, usual: &Conduct) -> TurnVerdict {
        let varied = FreeArguments::varied_among(&self.deployed.iter().collect_vec());
        let draft = self.usual(Side::Draft).filter(|draft| !draft.is_like(usual, &varied));
        draft
            .and_then(|draft| TurnChange::between(usual, draft, &self.free))
            .map_or(TurnVerdict::Unstable, TurnVerdict::Changed)
    }

    fn attempts(&self, side: Side) -> &[Conduct] {
        if side == Side::Draft { &self.draft } else { &self.deployed }
    }

    pub fn usual(&self, side: Side) -> Option<&Conduct> {
        self.usual_attempts(side).first().copied()
    }

    /// Those that act as the side most often does.
    pub fn usual_attempts(&self, side: Side) -> Vec<&Conduct> {
        self.groups(side).into_iter().take(1).flatten().filter_map(|place| self.attempts(side).get(place)).collect()
    }

    pub fn ways(&self, side: Side) -> Vec<Way> {
        let attempts = self.trial.attempts_on(side);
        let blank = attempts.iter().positions(|attempt| why_it_tells_nothing(attempt).is_some());
        let way =
            |group: Vec<usize>| Some(Way { example: attempts.get(*group.first()?)?.clone(), attempts: group.len() });
        self.groups(side).into_iter().chain(blank.map(|place| vec![place])).filter_map(way).collect()
    }

    /// The draft may word a text anew in a write that the deployed revision never makes, and that is still one way to
    /// act. An attempt that tells nothing ends its turn, so it can only be the last, and is left out.
    fn groups(&self, side: Side) -> Vec<Vec<usize>> {
        let telling = self.trial.attempts_on(side).iter().take_while(|attempt| why_it_tells_nothing(attempt).is_none());
        let attempts = self.attempts(side).iter().take(telling.count()).collect_vec();
        alike_groups(&attempts, &self.free.and(FreeArguments::among(&attempts)))
    }

    pub fn shifts(&self) -> Vec<ArgumentShift> {
        let sides = self.usual(Side::Deployed).zip(self.usual(Side::Draft));
        sides.map(|(deployed, draft)| ArgumentShift::all(deployed, draft, &self.free)).unwrap_or_default()
    }
}

/// The places of the turns that act alike, with the largest group first.
fn alike_groups(turns: &[&Conduct], free: &FreeArguments) -> Vec<Vec<usize>> {
    let first_like = |own: &&Conduct| turns.iter().position(|other| other.is_like(own, free));
    let firsts = turns.iter().map(first_like).collect_vec();
    let groups = firsts.iter().unique().map(|first| firsts.iter().positions(|own| own == first).collect_vec());
    groups.in_order_of(|group| Reverse(group.len()))
}

/// How much larger the first group is than the next.
fn lead_of(groups: &[Vec<usize>]) -> usize {
    let [first, second] = [0, 1].map(|rank| groups.get(rank).map_or(0, Vec::len));
    first - second
}

fn why_it_tells_nothing(attempt: &Evidence) -> Option<&str> {
    let unlisted = "The list that tells which of its tools write could not be read.";
    attempt.doubt().or(attempt.may_hide_a_write.then_some(unlisted))
}

/// A tool of unknown kind is known to be a read once a sandbox has let it run.
fn knows_the_original(trial: &TurnTrial) -> bool {
    let original = &trial.real.original;
    let ran_unheld = |tool: &str| {
        let mut deeds = trial.attempts().flat_map(|attempt| &attempt.deeds);
        deeds.any(|deed| deed.kind == ToolKind::NotKnown && same_tool(&deed.tool, tool))
    };
    let is_known = |deed: &Deed| match deed.kind {
        ToolKind::NotKnown => ran_unheld(&deed.tool),
        ToolKind::Write => deed.parsed_arguments().is_some(),
        ToolKind::HandOff | ToolKind::Read => true,
    };
    !original.lacks_tools && original.why_undecided().is_none() && original.leading_deeds().all(is_known)
}
