//! An integration's tools, whether each one writes, and which of them an agent uses.

use serde::Deserialize;

use crate::{
    call::{Read, Target},
    ids::Id,
    paging::{Listed, Pager, RowKey},
    reliability::{Origin, Window},
    wire::{non_blank, open_enum},
};

/// The built-in tool with which an agent passes a conversation to a person.
pub const HAND_OFF: &str = "system.escalate_to_human";

open_enum!(ActionType {
    ReadOnly = "READ_ONLY", "Read-only";
    Reversible = "REVERSIBLE", "Reversible";
    Irreversible = "IRREVERSIBLE", "Irreversible";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub id: Id,
    #[serde(default, deserialize_with = "non_blank")]
    pub display_name: Option<String>,
    #[serde(default)]
    pub action_type: ActionType,
}

impl Listed for Tool {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

pub fn list(integration: &Id) -> Pager<Tool> {
    Target::new("/integrations").id(integration).then("/tools").needs("tools:read").pages()
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct ToolUsage {
    #[serde(default)]
    pub tools: Vec<UsedTool>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct UsedTool {
    pub tool_key: String,
    #[serde(default)]
    pub invocations: u64,
    /// How many of the calls failed.
    pub errors: Option<u64>,
}

/// The tools that the agent called in production in the last 30 days.
pub fn usage(agent: &Id) -> Read<ToolUsage> {
    Target::agent(agent).then("/toolUsage").read()
}

/// It counts all revisions together.
pub fn usage_within(agent: &Id, window: Window, origin: Origin) -> Read<ToolUsage> {
    usage(agent).target.with("origin", origin.wire()).with("from", window.from).with("to", window.to).read()
}
