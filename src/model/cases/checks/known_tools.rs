//! The tools that an agent is known to have. A check on a misspelt name could pass for ever.

use api::{excerpt::excerpt, order::InOrder, tools::HAND_OFF};

use super::Check;
use crate::{actions::kinds::ToolKinds, compare::tools::tool_key};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownTools {
    /// Keys, in the order of the alphabet.
    pub names: Vec<String>,
    pub kinds: ToolKinds,
}

impl KnownTools {
    /// The tools that the agent has used, and the others of their integrations.
    pub fn new(used: &[String], kinds: ToolKinds) -> Self {
        let listed = kinds.0.iter().flat_map(|(id, tools)| tools.iter().map(move |tool| format!("{id}.{}", tool.id)));
        let mut names = used.iter().map(|tool| tool_key(tool)).chain(listed).chain([HAND_OFF.to_owned()]).in_order();
        names.dedup();
        Self { names, kinds }
    }

    /// `seen` are further tools that the agent has just called.
    pub fn warning(&self, check: &Check, seen: &[String]) -> Option<String> {
        let is_known = |name: &&String| self.names.iter().chain(seen).any(|tool| check.means(name, tool));
        let unknown = check.tools().iter().find(|name| !is_known(name))?;
        Some(format!("The agent is not known to have a tool “{}”. Check the spelling.", excerpt(unknown)))
    }
}
