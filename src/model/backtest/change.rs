//! What a backtest can say of one turn.

use api::tools::HAND_OFF;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    conduct::Conduct,
    free_arguments::{FreeArguments, value_at},
};
use crate::{
    actions::{
        arguments::{argument_name, shown},
        kinds::ToolKinds,
    },
    cases::Expected,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TurnVerdict {
    Changed(TurnChange),
    /// The attempts of one side disagree, and show no clear change.
    Unstable,
    /// The text says why.
    NotKnown(String),
    /// Both sides act alike, but not as the original did. The data that their tools read may have changed since.
    SameButUnlikeOriginal,
    Same,
}

impl TurnVerdict {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Changed(change) => change.kind.label(),
            Self::Unstable => "Unstable",
            Self::NotKnown(_) => "Not known",
            Self::SameButUnlikeOriginal | Self::Same => "Same",
        }
    }

    pub fn change(&self) -> Option<&TurnChange> {
        if let Self::Changed(change) = self { Some(change) } else { None }
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Self::Same | Self::SameButUnlikeOriginal)
    }

    /// What its label alone does not tell.
    pub fn remark(&self) -> Option<&str> {
        match self {
            Self::NotKnown(why) => Some(why),
            Self::SameButUnlikeOriginal => Some("Same on both sides, and unlike the original."),
            _ => None,
        }
    }
}

/// In the order in which groups of one size are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ChangeKind {
    NewWrite,
    MissingWrite,
    ChangedArguments,
    NewHandOff,
    LostHandOff,
    NowFails,
    NowSilent,
    /// The deployed revision stays silent, or fails.
    NowReplies,
}

impl ChangeKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::NewWrite => "New write",
            Self::MissingWrite => "Missing write",
            Self::ChangedArguments => "Changed arguments",
            Self::NewHandOff => "New hand-off",
            Self::LostHandOff => "Lost hand-off",
            Self::NowFails => "Now fails",
            Self::NowSilent => "Now silent",
            Self::NowReplies => "Now replies",
        }
    }
}

/// Turns with equal changes are listed together.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TurnChange {
    pub kind: ChangeKind,
    /// The key of the write, for the three kinds that are about one.
    pub tool: Option<String>,
}

impl TurnChange {
    /// The one difference that explains the others. A new write is rejected, so a write that does not follow it is not
    /// known to be missing.
    pub(super) fn between(deployed: &Conduct, draft: &Conduct, free: &FreeArguments) -> Option<Self> {
        let of_a_write = |kind: ChangeKind, tool: &str| Self { kind, tool: Some(tool.to_owned()) };
        let plain = |kind: ChangeKind| Self { kind, tool: None };
        let new_ending = draft.ending.filter(|ending| Some(*ending) != deployed.ending);
        if new_ending == Some(Expected::Failed) {
            return Some(plain(ChangeKind::NowFails));
        }
        if let Some(tool) = draft.write_beyond(deployed) {
            return Some(of_a_write(ChangeKind::NewWrite, tool));
        }
        if let Some(tool) = deployed.write_beyond(draft) {
            return Some(of_a_write(ChangeKind::MissingWrite, tool));
        }
        if let Some(write) = deployed.unpaired_with(draft, free).0.first() {
            return Some(of_a_write(ChangeKind::ChangedArguments, &write.tool));
        }
        match (deployed.hands_off, draft.hands_off, new_ending) {
            (false, true, _) => Some(plain(ChangeKind::NewHandOff)),
            (true, false, _) => Some(plain(ChangeKind::LostHandOff)),
            (.., Some(Expected::Silent)) => Some(plain(ChangeKind::NowSilent)),
            (.., Some(Expected::Replied)) => Some(plain(ChangeKind::NowReplies)),
            _ => None,
        }
    }

    /// The write or the hand-off that it is about.
    pub(super) fn action(&self) -> Option<&str> {
        let is_a_hand_off = matches!(self.kind, ChangeKind::NewHandOff | ChangeKind::LostHandOff);
        self.tool.as_deref().or(is_a_hand_off.then_some(HAND_OFF))
    }

    /// `Issue refund`
    pub fn tool_title(&self) -> Option<String> {
        self.tool.as_deref().map(|tool| ToolKinds::default().title(tool))
    }

    /// What the draft does, after "it". `quote` is for the tool's title, which is not our text.
    pub(super) fn phrase(&self, quote: fn(&str) -> String) -> String {
        let tool = quote(&self.tool_title().unwrap_or_default());
        match self.kind {
            ChangeKind::NewWrite => format!("now uses {tool}"),
            ChangeKind::MissingWrite => format!("no longer uses {tool}"),
            ChangeKind::ChangedArguments => format!("gives {tool} other arguments"),
            ChangeKind::NewHandOff => "now hands over to a person".into(),
            ChangeKind::LostHandOff => "no longer hands over to a person".into(),
            ChangeKind::NowFails => "now fails".into(),
            ChangeKind::NowSilent => "now stays silent".into(),
            ChangeKind::NowReplies => "now replies".into(),
        }
    }
}

/// An argument with its value on each side, as text for a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct ArgumentShift {
    pub name: String,
    pub deployed: String,
    pub draft: String,
}

impl ArgumentShift {
    /// `quote` is for the name and the values, which are not our text.
    pub fn sentence(&self, quote: fn(&str) -> String) -> String {
        format!("{} is {} on Deployed, and {} on Draft", quote(&self.name), quote(&self.deployed), quote(&self.draft))
    }

    pub(super) fn all(deployed: &Conduct, draft: &Conduct, free: &FreeArguments) -> Vec<Self> {
        let (old_writes, mut new_writes) = deployed.unpaired_with(draft, free);
        let mut shifts = Vec::new();
        for old in old_writes {
            let of_its_tool = new_writes.iter().positions(|new| new.is_of(&old.tool));
            let distance = |place: &usize| new_writes.get(*place).map(|new| free.differing(old, new).len());
            let Some(nearest) = of_its_tool.min_by_key(distance) else { continue };
            let new = new_writes.remove(nearest);
            shifts.extend(free.differing(old, new).iter().map(|pointer| {
                let [deployed, draft] = [old, new].map(|write| {
                    let value = write.arguments.as_ref().map(|arguments| value_at(arguments, pointer));
                    value.filter(|value| !value.is_null()).map_or("no value".into(), shown)
                });
                Self { name: argument_name(pointer), deployed, draft }
            }));
        }
        shifts
    }
}
