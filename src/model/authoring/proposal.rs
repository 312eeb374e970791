//! What a draft would change if it were published and deployed.

use std::collections::HashSet;

use api::{
    drafts::{DraftIdentity, SavedDraft},
    payload::Payload,
};

use super::{
    changes::{are_alike, other_changes},
    temporary::is_a_mark,
    test_line,
};

/// All that the Publish dialog shows. A click publishes this, whatever has happened to the draft since.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub draft: DraftIdentity,
    /// The draft, cut to what a revision can hold.
    pub payload: Payload,
    /// The draft's keys that were cut.
    pub left_out: Vec<String>,
    /// The revision that the draft began as. `None` for a new agent's first draft.
    pub began_as: Option<Payload>,
    pub base_was_rolled_back: bool,
    /// `None` for an agent that was never deployed.
    pub deployed: Option<(u32, Payload)>,
}

impl Proposal {
    pub fn new(
        base: u32,
        draft: &SavedDraft,
        began_as: Option<Payload>,
        deployed: Option<(u32, Payload)>,
    ) -> Option<Self> {
        Some(Self {
            draft: draft.identity(base),
            payload: draft.payload.publishable()?,
            left_out: draft.payload.unpublishable_keys(),
            began_as,
            base_was_rolled_back: false,
            deployed,
        })
    }

    pub fn deployed_revision(&self) -> Option<u32> {
        self.deployed.as_ref().map(|(revision, _)| *revision)
    }

    /// Whether customers have a later revision than the one that the draft began as.
    pub fn is_behind(&self) -> bool {
        self.deployed_revision() > Some(self.draft.version.base)
    }

    /// How much of what changed between its base and the deployed revision the draft lacks.
    pub fn undoes(&self) -> Undone {
        let Some((_, deployed)) = &self.deployed else { return Undone::Nothing };
        let Some(base) = &self.began_as else { return Undone::All };
        if are_alike(base, deployed) || are_alike(&self.payload, deployed) {
            return Undone::Nothing;
        }
        let [began_with, live, drafted] = [base, deployed, &self.payload].map(lines);
        let mut lacks: Vec<bool> =
            began_with.symmetric_difference(&live).map(|line| live.contains(line) != drafted.contains(line)).collect();
        if lacks.is_empty() && base.prompt() != deployed.prompt() {
            // Its lines were only moved or repeated.
            lacks.push(self.payload.prompt() != deployed.prompt());
        }
        let differences = other_changes(deployed, &self.payload);
        let differs_at = |path: &str| differences.iter().any(|difference| overlap(&difference.path, path));
        lacks.extend(other_changes(base, deployed).iter().map(|change| differs_at(&change.path)));
        match (lacks.contains(&true), lacks.contains(&false)) {
            (false, _) => Undone::Nothing,
            (true, true) => Undone::Part,
            (true, false) => Undone::All,
        }
    }

    /// A draft inherits its base's comment, which says nothing about the new change. Nor do an older text's tests,
    /// or the mark of a CI job.
    pub fn suggested_comment(&self) -> &str {
        let is_inherited = self.began_as.as_ref().is_some_and(|base| base.comment() == self.payload.comment());
        if is_inherited || is_a_mark(self.payload.comment()) { "" } else { test_line::split(self.payload.comment()).0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Undone {
    Nothing,
    Part,
    All,
}

fn lines(payload: &Payload) -> HashSet<&str> {
    payload.prompt().lines().collect()
}

/// Whether one path lies within the other. Items of a list can move, so a list counts as one value.
fn overlap(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|path| path.split('[').next().unwrap_or(path).split('.'));
    first.zip(second).all(|(one, other)| one == other)
}
