//! Held writes, and the answer that lets one run or stops it.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use crate::{
    call::{Read, Target, Write},
    ids::{self, Id},
    paging::{Listed, Pager, RowKey},
    wire::{Millis, non_blank, open_enum},
};

open_enum!(ApprovalStatus {
    Pending = "PENDING", "Pending";
    Responded = "RESPONDED", "Answered";
    Cancelled = "CANCELLED", "Cancelled";
    Expired = "EXPIRED", "Expired";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub id: Id,
    #[serde(default, deserialize_with = "non_blank")]
    pub tool_key: Option<String>,
    #[serde(default)]
    pub proposed_parameters: Value,
    #[serde(default)]
    pub status: ApprovalStatus,
    #[serde(default, deserialize_with = "non_blank")]
    pub decision: Option<String>,
    pub expires_at: Option<Millis>,
    #[serde(default, deserialize_with = "ids::optional")]
    pub session_id: Option<Id>,
    #[serde(default, deserialize_with = "ids::optional")]
    pub tool_call_id: Option<Id>,
}

impl Listed for Approval {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

fn approval_at(agent: &Id, request: &Id) -> Target {
    Target::agent(agent).then("/pendingApprovals").id(request)
}

pub fn get(agent: &Id, request: &Id) -> Read<Approval> {
    approval_at(agent, request).read()
}

/// Includes production's.
pub fn pending(agent: &Id) -> Pager<Approval> {
    Target::new("/pendingApprovals").with("agentId", agent).with("status", "PENDING").pages()
}

/// No call tells the caller's role. This read is for an agent's admins alone, as answering an approval is.
pub fn admins_only(agent: &Id) -> Read<IgnoredAny> {
    Target::agent(agent).then("/reviewSettings").needs("agents:read").read()
}

/// The server looks for keywords in the text, so it gets one exact word and never free text.
pub fn respond(agent: &Id, request: &Id, approve: bool) -> Write<()> {
    let text = if approve { "approve" } else { "reject" };
    approval_at(agent, request).then(":respond").post(&json!({ "text": text }))
}
