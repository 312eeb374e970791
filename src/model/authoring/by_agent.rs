//! One stored value for each agent, under one key.

use api::ids::Id;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ByAgent<T>(Vec<Entry<T>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry<T> {
    workspace: Id,
    agent: Id,
    value: T,
}

impl<T> Default for ByAgent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByAgent<T> {
    pub fn take(&mut self, workspace: &Id, agent: &Id) -> Option<T> {
        let index = self.0.iter().position(|entry| entry.workspace == *workspace && entry.agent == *agent)?;
        Some(self.0.remove(index).value)
    }

    pub fn set(&mut self, workspace: &Id, agent: &Id, value: Option<T>) {
        self.take(workspace, agent);
        self.0.extend(value.map(|value| Entry { workspace: workspace.clone(), agent: agent.clone(), value }));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
