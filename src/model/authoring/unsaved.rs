//! Prompts that are typed and not saved, kept so that a reload or an expired token loses none.

use api::ids::Id;
use serde::{Deserialize, Serialize};

use super::editor::Edit;
use crate::stored::Stored;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnsavedPrompts(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    workspace: Id,
    agent: Id,
    edit: Edit,
}

impl Stored for UnsavedPrompts {
    const KEY: &'static str = "retake.unsaved-prompts";
}

impl UnsavedPrompts {
    pub fn get(&self, workspace: &Id, agent: &Id) -> Option<&Edit> {
        let entry = self.0.iter().find(|entry| entry.workspace == *workspace && entry.agent == *agent)?;
        Some(&entry.edit)
    }

    pub fn set(&mut self, workspace: &Id, agent: &Id, edit: Option<Edit>) {
        self.0.retain(|entry| entry.workspace != *workspace || entry.agent != *agent);
        self.0.extend(edit.map(|edit| Entry { workspace: workspace.clone(), agent: agent.clone(), edit }));
    }

    pub fn agents(&self) -> Vec<Id> {
        self.0.iter().map(|entry| entry.agent.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
