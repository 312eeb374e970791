//! Which tools write. Only the API's own list counts, since a name such as `get_refund` can mislead.

use std::sync::Arc;

use api::{
    excerpt::excerpt,
    ids::Id,
    tools::{ActionType, HAND_OFF, Tool},
};
use serde::{Deserialize, Serialize};

use crate::{
    compare::tools::{same_tool, tool_key},
    format::capitalised,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ToolKind {
    Read,
    Write,
    HandOff,
    NotKnown,
}

impl ToolKind {
    pub fn is_action(self) -> bool {
        matches!(self, Self::Write | Self::HandOff)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Read => "Read",
            Self::Write => "Write",
            Self::HandOff => "Hand-off",
            Self::NotKnown => "Not known whether it writes",
        }
    }
}

/// The tools of some integrations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolKinds(pub Vec<(Id, Arc<Vec<Tool>>)>);

impl ToolKinds {
    /// The integrations whose lists tell about these tools, in a fixed order.
    pub fn integrations_of<'a>(tools: impl IntoIterator<Item = &'a str>) -> Vec<Id> {
        let mut integrations: Vec<Id> = Vec::new();
        for key in tools.into_iter().filter(|tool| !same_tool(tool, HAND_OFF)).map(tool_key) {
            let Some((integration, _)) = key.split_once('.') else { continue };
            if let Err(place) = integrations.binary_search_by(|known| known.as_str().cmp(integration)) {
                integrations.insert(place, integration.into());
            }
        }
        integrations
    }

    pub fn kind(&self, tool: &str) -> ToolKind {
        match self.listed(tool).map(|listed| listed.action_type) {
            _ if same_tool(tool, HAND_OFF) => ToolKind::HandOff,
            Some(ActionType::ReadOnly) => ToolKind::Read,
            Some(ActionType::Reversible | ActionType::Irreversible) => ToolKind::Write,
            Some(ActionType::Unknown) | None => ToolKind::NotKnown,
        }
    }

    /// Whether the tool's integration has a list that was not read, so that a later read may tell its kind.
    pub fn lacks_the_list_of(&self, tool: &str) -> bool {
        Self::integrations_of([tool]).iter().any(|integration| self.0.iter().all(|(known, _)| known != integration))
    }

    /// The tool in words: `crm.issue_refund` is "Issue refund", unless the API has another name for it.
    pub fn title(&self, tool: &str) -> String {
        if same_tool(tool, HAND_OFF) {
            return "Hand over to a person".into();
        }
        let key = tool_key(tool);
        let own_name = key.split_once('.').map_or(key.as_str(), |(_, name)| name);
        let listed_name = self.listed(tool).and_then(|listed| listed.display_name.clone());
        capitalised(&excerpt(&listed_name.unwrap_or_else(|| own_name.replace(['_', '-'], " "))))
    }

    fn listed(&self, tool: &str) -> Option<&Tool> {
        let key = tool_key(tool);
        let (integration, name) = key.split_once('.')?;
        let (_, tools) = self.0.iter().find(|(known, _)| known.as_str().eq_ignore_ascii_case(integration))?;
        tools.iter().find(|tool| tool.id.as_str().eq_ignore_ascii_case(name))
    }
}
