//! The machine's whole state, which is also its stored form.

use api::{
    error::ApiError,
    ids::{Id, MessageId},
    sandbox::Draft,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{Attempt, AttemptId, Side};
use crate::{stored::Stored, transcript::exchange::Exchange};

pub const MOST_ATTEMPTS: u8 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub workspace: Id,
    /// The open fork, if there is one.
    #[serde(rename = "bench")]
    pub fork: Option<Fork>,
    /// The open fork's, and the discarded ones that are still watched.
    pub(super) attempts: Vec<Attempt>,
    pub(super) last_id: u32,
    /// The conversations in which a discarded fork may have made a write.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) written_topics: Vec<Id>,
}

impl Stored for Machine {
    const KEY: &'static str = "retake.fork";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub agent: Id,
    pub topic: Id,
    pub message: MessageId,
    /// A run that left no row and was matched to this message by time.
    pub linked_run: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub anchor: Anchor,
    pub production: Exchange,
    pub opening: Opening,
    pub text: String,
    pub sides: Sides,
    pub attempts_each: u8,
    pub draft: Option<Result<Draft, ApiError>>,
    #[serde(skip)]
    pub(super) draft_asked: bool,
    /// Never stored, so a reload holds writes again.
    #[serde(skip)]
    pub(super) unheld: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opening {
    Forking,
    Failed(ApiError),
    Ready { copied: Option<u32>, sent_at: Option<Millis>, customer_words: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sides {
    Deployed,
    Draft,
    Both,
}

impl Sides {
    pub fn each(self) -> &'static [Side] {
        match self {
            Self::Deployed => &[Side::Deployed],
            Self::Draft => &[Side::Draft],
            Self::Both => &[Side::Deployed, Side::Draft],
        }
    }
}

impl Fork {
    /// How many real runs Send starts.
    pub fn runs(&self) -> usize {
        self.sides.each().len() * usize::from(self.attempts_each)
    }

    pub fn holds_writes(&self) -> bool {
        !self.unheld
    }

    pub fn has_draft(&self) -> bool {
        matches!(self.draft, Some(Ok(Draft { has_draft: true, .. })))
    }
}

impl Machine {
    pub fn new(workspace: Id) -> Self {
        Self { workspace, fork: None, attempts: Vec::new(), last_id: 0, written_topics: Vec::new() }
    }

    pub fn attempt(&self, id: AttemptId) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.id == id)
    }

    pub(super) fn attempt_mut(&mut self, id: AttemptId) -> Option<&mut Attempt> {
        self.attempts.iter_mut().find(|attempt| attempt.id == id)
    }

    /// The open fork's attempts that Send has given a turn.
    pub fn results(&self) -> impl Iterator<Item = &Attempt> + Clone {
        self.attempts.iter().filter(|attempt| !attempt.is_discarded() && !attempt.turns.is_empty())
    }

    pub fn discarded(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.is_discarded())
    }

    /// Whether nothing is left to show or to watch.
    pub fn is_empty(&self) -> bool {
        self.fork.is_none() && self.attempts.is_empty()
    }

    pub fn is_worth_storing(&self) -> bool {
        !self.is_empty() || !self.written_topics.is_empty()
    }

    /// Whether a turn is on its way or running. One that waits at a gate does not count.
    pub fn is_busy(&self) -> bool {
        self.results().any(Attempt::is_busy)
    }

    pub fn can_stop(&self) -> bool {
        self.results().any(|attempt| attempt.is_unfinished() && !attempt.rejecting)
    }

    pub fn can_send(&self) -> bool {
        self.fork.as_ref().is_some_and(|fork| {
            let sides_exist = fork.sides == Sides::Deployed || fork.has_draft();
            matches!(fork.opening, Opening::Ready { .. }) && !fork.text.trim().is_empty() && sides_exist
        }) && !self.is_busy()
    }

    pub fn held_writes(&self) -> usize {
        self.results().flat_map(Attempt::holds).filter(|hold| hold.tool().is_some() && !hold.is_settled()).count()
    }

    /// Whether closing the tab now could leave a write in the approval queue.
    pub fn needs_the_tab(&self, now: Millis) -> bool {
        self.attempts.iter().any(|attempt| attempt.may_hold_unseen(now))
    }

    /// Whether discarding would lose marks, typed text, or more than one replay, which a click brings back.
    pub fn has_work(&self) -> bool {
        let turns = || self.results().flat_map(|attempt| &attempt.turns);
        let is_edited = |fork: &Fork| {
            matches!(&fork.opening, Opening::Ready { customer_words, .. }
                if *customer_words != fork.text || turns().any(|turn| turn.text != *customer_words))
        };
        let has_input = |attempt: &Attempt| {
            let advice = attempt.holds().any(|hold| !hold.is_settled() && !hold.advice.is_empty());
            attempt.mark.is_some() || !attempt.follow_up.is_empty() || advice
        };
        turns().count() > 1 || self.results().any(has_input) || self.fork.as_ref().is_some_and(is_edited)
    }

    /// A sentence for each attempt but `own` that ran `tool` or may have made any write, and one for discarded forks.
    pub fn earlier_writes(&self, own: Option<AttemptId>, tool: Option<&str>) -> Vec<String> {
        let describe = |other: &Attempt| match tool {
            Some(tool) if other.ran(tool) => Some(format!("{} already ran this tool.", other.name())),
            _ => other.may_have_written().then(|| format!("{} may have made a write.", other.name())),
        };
        let mut found: Vec<String> =
            self.results().filter(|other| Some(other.id) != own).filter_map(describe).collect();
        if self.fork.as_ref().is_some_and(|fork| self.written_topics.contains(&fork.anchor.topic)) {
            found.push("An earlier fork of this conversation may have made a write.".into());
        }
        found
    }
}
