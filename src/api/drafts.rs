//! The caller's draft of an agent. The console's editor writes the same draft, so every save names its version.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    call::{Read, Target, Write},
    ids::Id,
};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedDraft {
    /// The whole payload, as it came.
    pub head_data: Value,
    pub version: u64,
}

fn draft_at(agent: &Id, base_revision: u32) -> Target {
    Target::agent(agent).then(&format!("/revisions/{base_revision}/draft"))
}

/// The answer is `None` where there is no draft, which the API says with a 204.
pub fn get(agent: &Id, base_revision: u32) -> Read<Option<SavedDraft>> {
    draft_at(agent, base_revision).needs("drafts:read").read()
}

/// Replaces the whole payload. `version` is `None` for a first save only.
pub fn save(agent: &Id, base_revision: u32, payload: &Value, version: Option<u64>) -> Write<()> {
    draft_at(agent, base_revision).needs("drafts:write").put(payload).if_match(version)
}

pub fn discard(agent: &Id, base_revision: u32) -> Write<()> {
    draft_at(agent, base_revision).needs("drafts:write").delete()
}
