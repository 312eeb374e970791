//! The token's health, agents, their revisions, deploys and prompts, and participants' names.

use serde::Deserialize;
use serde_json::json;

use crate::{
    call::{Read, Target, Write},
    connectors::{ConnectorActivation, FailedConnectors},
    ids::Id,
    paging::{Listed, Pager, RowKey},
    wire::{Millis, any_text, non_blank, open_enum, problem},
};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Health {
    #[serde(default)]
    pub scopes: Vec<String>,
}

impl Health {
    /// A console token may list no scopes; then only the server can say.
    pub fn allows(&self, scope: &str) -> bool {
        let covers =
            |granted: &String| granted.strip_suffix('*').map_or(granted == scope, |all| scope.starts_with(all));
        self.scopes.is_empty() || self.scopes.iter().any(covers)
    }
}

pub fn health() -> Read<Health> {
    Target::new("/auth/health").read()
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Agent {
    pub id: Id,
    #[serde(default, deserialize_with = "non_blank")]
    pub display_name: Option<String>,
    pub description: Option<String>,
    pub enabled: Option<bool>,
    pub current_revision: Option<u32>,
    pub deleted_at: Option<Millis>,
    pub managed_by: Option<ManagedBy>,
}

impl Listed for Agent {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ManagedBy {
    pub ownership: Option<String>,
}

impl Agent {
    pub fn name(&self) -> &str {
        self.display_name.as_deref().unwrap_or(self.id.as_str())
    }

    /// Revision 0 stands for none.
    pub fn deployed_revision(&self) -> Option<u32> {
        self.current_revision.filter(|number| *number > 0)
    }

    /// The API refuses every change to such an agent. One that is only `LINKED` to an owner can be changed.
    pub fn is_managed(&self) -> bool {
        self.managed_by.as_ref().is_some_and(|owner| owner.ownership.as_deref() == Some("MANAGED"))
    }

    pub fn is_deleted(&self) -> bool {
        self.deleted_at.is_some_and(|at| at > 0)
    }
}

pub fn list() -> Pager<Agent> {
    Target::new("/agents").needs("agents:read").pages()
}

pub fn get(agent: &Id) -> Read<Agent> {
    Target::agent(agent).needs("agents:read").read()
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub agent_revision: u32,
    #[serde(default, deserialize_with = "non_blank")]
    pub comment: Option<String>,
    pub created_at: Option<Millis>,
}

impl Listed for Revision {
    fn key(&self) -> RowKey {
        RowKey::of(self.agent_revision)
    }
}

fn revisions_of(agent: &Id) -> Target {
    Target::agent(agent).then("/revisions").needs("revisions:read")
}

pub fn revisions(agent: &Id) -> Pager<Revision> {
    revisions_of(agent).pages()
}

/// The list for an older server, which answers 404 or 405 to [`revisions`].
pub fn history(agent: &Id) -> Pager<Revision> {
    Target::agent(agent).then("/history").needs("agents:read").pages()
}

open_enum!(DeployStatus {
    Success = "SUCCESS", "Succeeded";
    Failed = "FAILED", "Failed";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deploy {
    pub previous_revision: Option<u32>,
    pub target_revision: u32,
    #[serde(default)]
    pub status: DeployStatus,
    pub created_at: Millis,
    /// The user, usually as an id.
    #[serde(default, deserialize_with = "any_text")]
    pub created_by: Option<String>,
    /// The program that sent it.
    #[serde(default, deserialize_with = "any_text")]
    pub actor: Option<String>,
    #[serde(default, deserialize_with = "any_text")]
    pub reason: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    pub failure_reason: Option<String>,
    #[serde(default)]
    connector_activations: Vec<ConnectorActivation>,
    #[serde(default)]
    failed_connector_count: usize,
}

impl Deploy {
    pub fn failed_connectors(&self) -> FailedConnectors {
        FailedConnectors::among(&self.connector_activations, self.failed_connector_count)
    }
}

pub fn deploys(agent: &Id) -> Read<Vec<Deploy>> {
    revisions_of(agent).then("/deploys").read()
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Prompt {
    #[serde(default)]
    pub steps: Vec<PromptStep>,
    #[serde(default, deserialize_with = "problem")]
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PromptStep {
    pub step_id: Option<Id>,
    pub step_name: Option<String>,
    #[serde(default)]
    pub blocks: Vec<PromptBlock>,
}

open_enum!(BlockState {
    Active = "ACTIVE", "Active";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct PromptBlock {
    pub descriptor: Option<String>,
    pub title: Option<String>,
    #[serde(default)]
    pub state: BlockState,
    pub ordinal: Option<i64>,
    pub chars: Option<u64>,
    #[serde(default, deserialize_with = "non_blank")]
    pub text: Option<String>,
}

pub fn prompt(agent: &Id, revision: u32) -> Read<Prompt> {
    revisions_of(agent).then(&format!("/{revision}/systemBlocks")).with("runKind", "CONVERSATION").read()
}

pub fn draft_prompt(agent: &Id, base_revision: u32) -> Write<Prompt> {
    let target = revisions_of(agent).then(&format!("/{base_revision}/draft:previewSystemBlocks"));
    target.needs("drafts:read").post(&json!({ "runKind": "CONVERSATION" }))
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Participant {
    #[serde(default, deserialize_with = "non_blank")]
    pub display_name: Option<String>,
}

pub fn participant(id: &Id) -> Read<Participant> {
    Target::new("/participants").id(id).needs("participants:read").read()
}
