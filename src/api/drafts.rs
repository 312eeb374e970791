//! The caller's drafts of an agent. The console's editor writes the same draft, so every save names its version.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    call::{Read, Target, Write, decode},
    digest::Digest,
    error::ApiError,
    ids::Id,
    json_text::Object,
    payload::Payload,
};

pub const WRITE_SCOPE: &str = "drafts:write";
const READ_SCOPE: &str = "drafts:read";

/// One saved state of a draft. Each revision can have a draft, and each draft counts its own versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftVersion {
    pub base: u32,
    pub version: u64,
}

impl fmt::Display for DraftVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "version {}", self.version)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedDraft {
    pub payload: Payload,
    pub version: u64,
}

impl SavedDraft {
    pub fn identity(&self, base: u32) -> DraftIdentity {
        DraftIdentity { version: DraftVersion { base, version: self.version }, digest: Digest::of(self.payload.tree()) }
    }
}

/// A version with its content. A draft that is discarded and begun anew can count its versions from the start, so the
/// version alone does not tell two texts apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DraftIdentity {
    pub version: DraftVersion,
    pub digest: Digest,
}

/// What the API says of a draft besides its payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DraftInfo {
    pub base_revision: Option<u32>,
    pub version: Option<u64>,
}

fn draft_at(agent: &Id, base_revision: u32) -> Target {
    Target::agent(agent).then(&format!("/revisions/{base_revision}/draft"))
}

pub fn list(agent: &Id) -> Read<Vec<DraftInfo>> {
    Target::agent(agent).then("/drafts").needs(READ_SCOPE).read()
}

/// The answer is `None` where there is no draft, which the API says with a 204.
pub fn get(agent: &Id, base_revision: u32) -> Read<Option<SavedDraft>> {
    Read { target: draft_at(agent, base_revision).needs(READ_SCOPE), decode: decode_draft }
}

fn decode_draft(body: &[u8]) -> Result<Option<SavedDraft>, ApiError> {
    let Some(info) = decode::<Option<DraftInfo>>(body)? else { return Ok(None) };
    // Without a version, a save could not be kept from overwriting another.
    let (Some(version), Some(draft)) = (info.version, Object::parse(&String::from_utf8_lossy(body))) else {
        return Err(ApiError::WrongShape("the draft has no version".into()));
    };
    Ok(Some(SavedDraft { payload: Payload::parse(draft.get("headData").as_bytes())?, version }))
}

/// Replaces the whole payload. `version` is `None` for a first save only.
pub fn save(agent: &Id, base_revision: u32, payload: &Payload, version: Option<u64>) -> Write<DraftInfo> {
    draft_at(agent, base_revision).needs(WRITE_SCOPE).put(payload).if_match(version)
}

pub fn discard(agent: &Id, base_revision: u32) -> Write<()> {
    draft_at(agent, base_revision).needs(WRITE_SCOPE).delete()
}
