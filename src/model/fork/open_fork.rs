//! One forked row: its message box, and what the operator has chosen for it.

use api::{
    error::ApiError,
    ids::{Id, MessageId},
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{Attempt, AttemptId, ReadState, Side};
use crate::{
    authoring::meant::PlayableDraft,
    cases::{Check, FurtherTurn},
    transcript::exchange::Exchange,
};

/// On each side of one Send.
pub const MOST_ATTEMPTS: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ForkId(pub u32);

/// The row at which a conversation is forked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub agent: Id,
    pub topic: Id,
    pub message: MessageId,
    /// A run that left no row and was matched to this message by time.
    pub linked_run: Option<Id>,
}

impl Anchor {
    pub fn is_same_row(&self, other: &Self) -> bool {
        self.agent == other.agent && self.message == other.message
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub id: ForkId,
    pub anchor: Anchor,
    /// What the customer really got.
    pub original: Exchange,
    /// Storage was full, so the original reply was not kept across a reload.
    pub original_is_lost: bool,
    pub opening: Opening,
    pub text: String,
    pub sides: Sides,
    pub attempts_each: u8,
    /// `None` until it has been read.
    pub draft: Option<Result<PlayableDraft, ApiError>>,
    /// The last round before the draft was found discarded. A new draft counts its versions from 1 again.
    pub(super) last_round_of_discarded_draft: u32,
    /// The attempt that the others are compared with, in the place of the original.
    pub compare_with: Option<AttemptId>,
    pub layout: DiffLayout,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    /// The further turns of the case that it was saved as, or opened from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<FurtherTurn>,
    #[serde(skip)]
    pub(super) draft_reading: ReadState,
    /// It is never stored, so a reload holds writes again.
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum DiffLayout {
    /// The reply alone, with the words that are new in it marked.
    #[default]
    Changes,
    /// The reply with the removed words in their places too.
    Inline,
    SideBySide,
    /// The reply as the customer would see it.
    NoDiff,
}

impl Fork {
    pub(super) fn new(id: ForkId, anchor: Anchor, original: Exchange, text: String) -> Self {
        Self {
            id,
            anchor,
            original,
            original_is_lost: false,
            opening: Opening::Forking,
            text,
            sides: Sides::Deployed,
            attempts_each: 1,
            draft: None,
            last_round_of_discarded_draft: 0,
            compare_with: None,
            layout: DiffLayout::default(),
            checks: Vec::new(),
            then: Vec::new(),
            draft_reading: ReadState::Wanted,
            unheld: false,
        }
    }

    /// How many real runs Send starts.
    pub fn runs(&self) -> usize {
        self.sides.each().len() * usize::from(self.attempts_each)
    }

    /// Whether the next Send holds its writes for approval.
    pub fn is_holding_on(&self) -> bool {
        !self.unheld
    }

    /// What the customer really wrote. `None` until the fork has opened.
    pub fn customer_words(&self) -> Option<&str> {
        match &self.opening {
            Opening::Ready { customer_words, .. } => Some(customer_words),
            _ => None,
        }
    }

    /// `None` where there is no draft, or it is not known.
    pub fn draft(&self) -> Option<PlayableDraft> {
        match self.draft {
            Some(Ok(draft)) if draft.has_draft => Some(draft),
            _ => None,
        }
    }

    /// Whether the draft is known to have been edited or discarded since `attempt` tested it.
    pub fn draft_changed_since(&self, attempt: &Attempt) -> bool {
        if attempt.side != Side::Draft || attempt.live_turn().is_none() {
            return false;
        }
        let tested = attempt.tested();
        let now = self.draft().unwrap_or_default();
        // What the fork has read can be older than what the attempt ran on.
        let is_same_version = tested.draft_version == now.version;
        attempt.round <= self.last_round_of_discarded_draft
            || tested.draft_version.zip(now.version).is_some_and(|(tested, now)| tested < now)
            || tested.revision.zip(now.base_revision).is_some_and(|(tested, now)| tested != now)
            || (is_same_version && tested.draft_digest.zip(now.digest).is_some_and(|(tested, now)| tested != now))
    }
}
