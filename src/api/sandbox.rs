//! Forks, and the sandbox session that each one opens.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    call::{Read, Target, Write},
    ids::{self, Id, MessageId},
    paging::{ListPage, Listed, Pager, RowKey},
    runs::Run,
    wire::Millis,
};

pub const SCOPE: &str = "agents:test";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sandbox {
    pub session_id: Id,
    pub participant_id: Id,
    #[serde(default, deserialize_with = "ids::optional")]
    pub target_session_id: Option<Id>,
    pub copied_messages: Option<u32>,
    #[serde(default)]
    pub prefill_text: String,
    pub prefill_occurred_at: Option<Millis>,
}

impl Sandbox {
    /// Which of its two ids an approval carries is not documented.
    pub fn owns(&self, session: &Id) -> bool {
        *session == self.session_id || Some(session) == self.target_session_id.as_ref()
    }
}

pub fn fork(agent: &Id, anchor: MessageId) -> Write<Sandbox> {
    let target = Target::new("/fruxon/sessions:forkConversation").needs(SCOPE);
    target.post(&json!({ "agentId": agent.as_str(), "anchorMessageId": anchor.0 }))
}

fn session_at(session: &Id) -> Target {
    Target::new("/fruxon/sessions").id(session).needs(SCOPE)
}

pub fn stream(session: &Id) -> Target {
    session_at(session).then("/stream")
}

#[derive(Clone, Debug, PartialEq)]
pub struct TurnRequest {
    pub participant: Id,
    pub text: String,
    pub hold_writes: bool,
    pub use_draft: bool,
}

pub fn send_turn(session: &Id, turn: &TurnRequest) -> Write<()> {
    let mut body = Map::new();
    body.insert("participantId".into(), turn.participant.as_str().into());
    body.insert("text".into(), turn.text.as_str().into());
    body.insert("confirmToolCalls".into(), turn.hold_writes.into());
    // A consult then waits for the operator, and does not run an advisor whose writes nobody holds.
    body.insert("asyncExecutionMode".into(), "FORCE_AWAIT".into());
    if turn.use_draft {
        body.insert("revisionPolicy".into(), "DRAFT".into());
    }
    session_at(session).then("/turns").post(&Value::Object(body))
}

/// The draft that the server would pick for a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SandboxDraft {
    #[serde(default)]
    pub has_draft: bool,
    pub base_revision: Option<u32>,
    pub version: Option<u64>,
    pub on_current_revision: Option<bool>,
}

pub fn draft(session: &Id) -> Read<SandboxDraft> {
    session_at(session).then("/draft").read()
}

/// A reply, a blocked send, or perhaps the echo of a turn.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Recorded {
    pub from: Option<Id>,
    #[serde(default)]
    pub text: String,
    pub at: Option<Millis>,
}

impl Listed for Recorded {
    fn key(&self) -> RowKey {
        RowKey::of((&self.from, &self.text, self.at))
    }
}

pub fn recorded(session: &Id) -> Pager<Recorded> {
    session_at(session).then("/messages").pages()
}

/// The sandbox's runs, newest first. That they are listed at all is an assumption, so an empty list proves nothing.
pub fn runs(agent: &Id, sandbox: &Sandbox) -> Read<ListPage<Run>> {
    let session = sandbox.target_session_id.as_ref().unwrap_or(&sandbox.session_id);
    let runs = Target::agent(agent).then("/executionRecords").needs("executions:read");
    runs.with("origin", "TEST").with("sessionId", session).with("pageSize", 100).read()
}

/// `None` declines.
pub fn answer_consult(session: &Id, operation: &Id, answer: Option<&str>) -> Write<()> {
    let body = match answer {
        Some(text) => json!({ "text": text }),
        None => json!({ "text": "Declined", "outcome": "declined" }),
    };
    session_at(session).then("/consults").id(operation).then(":answer").post(&body)
}

pub fn close(session: &Id) -> Write<()> {
    session_at(session).then(":close").post(&json!({}))
}
