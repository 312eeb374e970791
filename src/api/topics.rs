//! Conversations, which the API calls topics, with their messages and episodes.

use serde::Deserialize;

use crate::{
    call::{Read, Target},
    ids::{self, Id, MessageId},
    paging::{ListPage, Listed, Pager, RowKey},
    wire::{Millis, kind, non_blank, open_enum},
};

pub const MOST_SEARCH_RESULTS: usize = 50;

open_enum!(TopicState {
    Active = "ACTIVE", "Active";
    Idle = "IDLE", "Idle";
    Resolved = "RESOLVED", "Resolved";
    Expired = "EXPIRED", "Expired";
    Abandoned = "ABANDONED", "Abandoned";
});

impl TopicState {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Resolved | Self::Expired | Self::Abandoned)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Topic {
    pub id: Id,
    #[serde(default, deserialize_with = "ids::optional")]
    pub participant_id: Option<Id>,
    #[serde(default, deserialize_with = "non_blank")]
    pub goal: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    pub outcome_one_liner: Option<String>,
    #[serde(default)]
    pub state: TopicState,
    #[serde(default)]
    pub is_sandbox: bool,
    pub created_at: Option<Millis>,
    pub last_activity_at: Option<Millis>,
    /// Set where a turn of another conversation opened this one. Only a topic's detail has it.
    #[serde(default, deserialize_with = "kind")]
    pub origin: Option<String>,
}

impl Listed for Topic {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

impl Topic {
    pub fn title(&self) -> &str {
        self.goal.as_deref().unwrap_or("Untitled conversation")
    }
}

open_enum!(Role {
    User = "USER", "User";
    Assistant = "ASSISTANT", "Assistant";
    System = "SYSTEM", "System";
    Tool = "TOOL", "Tool";
});

open_enum!(Author {
    Participant = "PARTICIPANT", "Customer";
    Agent = "AGENT", "Agent";
    HumanOperator = "HUMAN_OPERATOR", "Colleague";
    Platform = "PLATFORM", "Platform";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub id: MessageId,
    #[serde(default)]
    pub role: Role,
    #[serde(default)]
    pub author: Author,
    #[serde(default)]
    pub content: String,
    pub created_at: Option<Millis>,
    pub occurred_at: Option<Millis>,
    #[serde(default, deserialize_with = "ids::optional")]
    pub session_id: Option<Id>,
    #[serde(default, deserialize_with = "ids::optional")]
    pub execution_record_id: Option<Id>,
}

impl Listed for Message {
    fn key(&self) -> RowKey {
        RowKey::of(self.id)
    }
}

open_enum!(EpisodeKind {
    Dialogue = "DIALOGUE", "Dialogue";
    Trigger = "TRIGGER", "Trigger";
});

open_enum!(EndCause {
    AgentClosed = "AGENT_CLOSED", "The agent closed the one before";
    Idle = "IDLE", "The one before went idle";
    CaseResolved = "CASE_RESOLVED", "The case was resolved";
    ConsoleResolved = "CONSOLE_ALREADY_RESOLVED", "The one before was resolved in the console";
    System = "SYSTEM", "The platform ended the one before";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Episode {
    pub legacy_agent_session_id: Option<Id>,
    #[serde(default)]
    pub kind: EpisodeKind,
    pub ended_at: Option<Millis>,
    #[serde(default)]
    pub end_cause: EndCause,
}

impl Listed for Episode {
    fn key(&self) -> RowKey {
        RowKey::of(&self.legacy_agent_session_id)
    }
}

/// Why a conversation was opened.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TopicOrigin {
    #[serde(default, deserialize_with = "non_blank")]
    pub reason: Option<String>,
    pub opening_turn: Option<OpeningTurn>,
}

/// It lies in the customer's home conversation, and is not among this one's messages.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpeningTurn {
    #[serde(default, deserialize_with = "ids::optional")]
    pub topic_id: Option<Id>,
    #[serde(default)]
    pub messages: Vec<Message>,
}

fn topics_of(agent: &Id) -> Target {
    Target::agent(agent).then("/topics").needs("agents:read")
}

pub fn list(agent: &Id, state: Option<TopicState>, participant: Option<&Id>) -> Pager<Topic> {
    topics_of(agent).with_some("state", state.map(TopicState::wire)).with_some("participantId", participant).pages()
}

pub fn search(agent: &Id, text: &str) -> Read<ListPage<Topic>> {
    topics_of(agent).then(":search").with("query", text).with("limit", MOST_SEARCH_RESULTS).read()
}

pub fn search_of_customer(agent: &Id, text: &str, customer: &Id) -> Read<ListPage<Topic>> {
    search(agent, text).target.with("participantId", customer).read()
}

pub fn get(agent: &Id, topic: &Id) -> Read<Topic> {
    topics_of(agent).id(topic).read()
}

pub fn origin(agent: &Id, topic: &Id) -> Read<TopicOrigin> {
    topics_of(agent).id(topic).then("/origin").read()
}

/// Newest first.
pub fn messages(agent: &Id, topic: &Id) -> Pager<Message> {
    topics_of(agent).id(topic).then("/messages").pages()
}

pub fn episodes(agent: &Id, topic: &Id) -> Pager<Episode> {
    topics_of(agent).id(topic).then("/sessions").pages()
}
