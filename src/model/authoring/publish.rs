//! Making a revision from a draft. The API has no idempotency key, so a lost answer is settled by reading.

use std::collections::HashSet;

use api::{drafts::DraftVersion, error::ApiError, payload::Payload};

use super::changes::{are_alike, other_changes};

/// All that the Publish dialog shows. A click publishes this, whatever has happened to the draft since.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub version: DraftVersion,
    /// The draft, cut to what a revision can hold.
    pub payload: Payload,
    /// The draft's keys that were cut.
    pub left_out: Vec<String>,
    /// The revision that the draft began as.
    pub base: Payload,
    /// `None` for an agent that was never deployed.
    pub deployed: Option<(u32, Payload)>,
}

impl Proposal {
    pub fn new(
        version: DraftVersion,
        draft: &Payload,
        base: Payload,
        deployed: Option<(u32, Payload)>,
    ) -> Option<Self> {
        Some(Self { version, payload: draft.publishable()?, left_out: draft.unpublishable_keys(), base, deployed })
    }

    pub fn deployed_revision(&self) -> Option<u32> {
        self.deployed.as_ref().map(|(revision, _)| *revision)
    }

    /// Whether customers have a later revision than the one that the draft began as.
    pub fn is_behind(&self) -> bool {
        self.deployed_revision() > Some(self.version.base)
    }

    /// How much of what changed between its base and the deployed revision the draft lacks.
    pub fn undoes(&self) -> Undone {
        let Some((_, deployed)) = &self.deployed else { return Undone::Nothing };
        if are_alike(&self.base, deployed) || are_alike(&self.payload, deployed) {
            return Undone::Nothing;
        }
        let [began_with, live, drafted] = [&self.base, deployed, &self.payload].map(lines);
        let mut lacks: Vec<bool> =
            began_with.symmetric_difference(&live).map(|line| live.contains(line) != drafted.contains(line)).collect();
        if lacks.is_empty() && self.base.prompt() != deployed.prompt() {
            // Its lines were only moved or repeated.
            lacks.push(self.payload.prompt() != deployed.prompt());
        }
        let differences = other_changes(deployed, &self.payload);
        let differs_at = |path: &str| differences.iter().any(|difference| overlap(&difference.path, path));
        lacks.extend(other_changes(&self.base, deployed).iter().map(|change| differs_at(&change.path)));
        match (lacks.contains(&true), lacks.contains(&false)) {
            (false, _) => Undone::Nothing,
            (true, true) => Undone::Part,
            (true, false) => Undone::All,
        }
    }

    /// A draft inherits its base's comment, which says nothing about the new change.
    pub fn suggested_comment(&self) -> &str {
        if self.payload.comment() == self.base.comment() { "" } else { self.payload.comment() }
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

/// A publish that has left.
#[derive(Clone, Debug, PartialEq)]
pub struct Sent {
    pub payload: Payload,
    /// The highest revision just before it.
    pub newest_before: u32,
}

impl Sent {
    /// The server may fill in defaults, so only the comment and the prompt are compared.
    pub fn became(&self, revision: u32, payload: &Payload) -> bool {
        revision > self.newest_before
            && payload.comment().trim() == self.payload.comment().trim()
            && payload.prompt() == self.payload.prompt()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Publishing {
    #[default]
    Asking,
    Working,
    /// Nothing was sent: someone deployed another revision, so the dialog's diff was out of date.
    Overtaken,
    /// Nothing was sent, or the API turned it down.
    Failed(ApiError),
    /// The answer was lost, and no revision like it has been seen.
    Unknown {
        sent: Sent,
        error: ApiError,
        list_was_read: bool,
    },
    Done(u32),
}

impl Publishing {
    /// `found` is the result of looking for it among the revisions.
    pub fn after_a_lost_answer(sent: Sent, error: ApiError, found: Result<Option<u32>, ApiError>) -> Self {
        match found {
            Ok(Some(revision)) => Self::Done(revision),
            _ => Self::Unknown { sent, error, list_was_read: found.is_ok() },
        }
    }

    /// After a lost answer, only a look at the revisions that finds nothing allows another try.
    pub fn can_send(&self) -> bool {
        !matches!(self, Self::Working | Self::Done(_) | Self::Unknown { list_was_read: false, .. })
    }
}
