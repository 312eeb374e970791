//! What a turn did, as far as a backtest compares it: its actions up to the first held writes, or else how it ended.

use api::outcome::Outcome;
use itertools::Itertools;
use serde_json::Value;

use super::free_arguments::FreeArguments;
use crate::{
    actions::kinds::ToolKind,
    cases::{Deed, Evidence, Expected},
    compare::tools::{same_tool, tool_key},
};

#[derive(Clone, Debug)]
pub(super) struct Conduct {
    pub writes: Vec<AskedWrite>,
    pub hands_off: bool,
    /// `None` after a write, since an attempt's write is rejected and what follows is not production's.
    pub ending: Option<Expected>,
}

#[derive(Clone, Debug)]
pub(super) struct AskedWrite {
    pub tool: String,
    /// `None` where they could not be read.
    pub arguments: Option<Value>,
}

impl AskedWrite {
    pub fn is_of(&self, tool: &str) -> bool {
        same_tool(&self.tool, tool)
    }
}

impl Conduct {
    pub fn of(turn: &Evidence) -> Self {
        Self::of_deeds(turn.leading_deeds(), turn)
    }

    /// For an original, whose trace does not tell which writes were asked for together. `like` does.
    pub fn of_original_cut_like(original: &Evidence, like: &Self) -> Self {
        let mut writes_left = like.writes.len().max(1);
        let mut hand_off_is_due = like.hands_off;
        let leading = original.deeds.iter().take_while(|deed| {
            let is_within = writes_left > 0 || (hand_off_is_due && deed.is_a_hand_off());
            writes_left = writes_left.saturating_sub(usize::from(is_a_write(deed)));
            hand_off_is_due &= !deed.is_a_hand_off();
            is_within
        });
        Self::of_deeds(leading, original)
    }

    fn of_deeds<'a>(deeds: impl Iterator<Item = &'a Deed>, turn: &Evidence) -> Self {
        let deeds = deeds.collect_vec();
        let asked = |deed: &&Deed| AskedWrite { tool: tool_key(&deed.tool), arguments: deed.parsed_arguments() };
        let writes = deeds.iter().filter(|deed| is_a_write(deed)).map(asked).collect_vec();
        let ending = match turn.outcome {
            _ if !writes.is_empty() || turn.was_refused => None,
            Some(Outcome::Replied) => Some(Expected::Replied),
            Some(Outcome::Silent) => Some(Expected::Silent),
            Some(Outcome::Failed) => Some(Expected::Failed),
            _ => None,
        };
        Self { writes, hands_off: deeds.iter().any(|deed| deed.is_a_hand_off()), ending }
    }

    pub fn is_like(&self, other: &Self, free: &FreeArguments) -> bool {
        let (own, others) = self.unpaired_with(other, free);
        own.is_empty()
            && others.is_empty()
            && self.hands_off == other.hands_off
            && self.ending.zip(other.ending).is_none_or(|(own, other)| own == other)
    }

    /// The writes of each that have no twin in the other. The order of writes that came together does not count.
    pub fn unpaired_with<'a>(
        &'a self,
        other: &'a Self,
        free: &FreeArguments,
    ) -> (Vec<&'a AskedWrite>, Vec<&'a AskedWrite>) {
        let mut others = other.writes.iter().collect_vec();
        let lacks_a_twin = |own: &&AskedWrite| {
            let twin = others.iter().position(|other| free.are_alike(own, other));
            twin.map(|place| others.remove(place)).is_none()
        };
        (self.writes.iter().filter(lacks_a_twin).collect(), others)
    }

    pub fn calls_of<'a>(&'a self, tool: &str) -> impl Iterator<Item = &'a AskedWrite> {
        self.writes.iter().filter(move |write| write.is_of(tool))
    }

    /// A tool that this one asks for more often than `other` does.
    pub fn write_beyond(&self, other: &Self) -> Option<&str> {
        let mut tools = self.writes.iter().map(|write| write.tool.as_str());
        tools.find(|tool| self.calls_of(tool).count() > other.calls_of(tool).count())
    }

    pub fn shares_a_tool_with(&self, other: &Self) -> bool {
        self.writes.iter().any(|write| other.calls_of(&write.tool).next().is_some())
    }

    pub fn write_with_unread_arguments(&self) -> Option<&str> {
        self.writes.iter().find(|write| write.arguments.is_none()).map(|write| write.tool.as_str())
    }
}

fn is_a_write(deed: &Deed) -> bool {
    deed.kind == ToolKind::Write && !deed.is_a_hand_off()
}
