//! A conversation's script: what was said in production, and what a fork says instead.

use std::slice;

use serde::Deserialize;
use serde_json::Value;

use super::{CALLS, Prompt, fill};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conversation {
    pub id: String,
    pub agent: String,
    pub customer: String,
    pub goal: String,
    pub outcome: Option<String>,
    pub state: String,
    pub order: u32,
    pub started_minutes_ago: i64,
    pub first_message_id: i64,
    #[serde(rename = "entry")]
    pub entries: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub kind: EntryKind,
    pub text: String,
    pub after_minutes: i64,
    /// What the agent did in production.
    pub agent: Take,
    /// The reply never reached the customer.
    pub is_undelivered: bool,
    /// What successive forks do. Without any, they repeat production.
    pub replays: Vec<Take>,
    /// What they do instead under certain prompts. The first that applies wins.
    pub when: Vec<Reaction>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reaction {
    /// Any one of these phrases is enough.
    prompt_says: Vec<String>,
    takes: Vec<Take>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    /// The customer writes and the agent runs.
    #[default]
    Customer,
    /// The customer writes and the run still waits for an approval.
    AwaitingApproval,
    /// The customer writes while a colleague has the conversation, so the agent runs only in a fork.
    CustomerToColleague,
    Colleague,
    Platform,
    /// An imported row whose author was not recorded.
    Unattributed,
    /// The agent's note to itself, which the customer never saw.
    Note,
    /// The agent speaks first.
    Greeting,
    /// The agent runs on a schedule.
    Scheduled,
    /// The agent runs because another system called it.
    ApiCall,
    /// The episode ends, with the text as its cause.
    EpisodeEnd,
}

/// One run of the agent. With neither a reply nor a failure, it chose silence.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Take {
    /// Sent before any tool runs.
    pub first_reply: Option<String>,
    /// Names from `calls.toml`.
    calls: Vec<String>,
    pub reply: Option<String>,
    pub failure: Option<String>,
    /// The reply when every write was rejected or the consult was declined.
    pub if_refused: Option<String>,
    pub if_partly_refused: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// `integration.tool`.
    pub tool: String,
    pub title: String,
    #[serde(default)]
    pub kind: CallKind,
    /// JSON in a string, so that it reads as it does on the wire.
    arguments: String,
    /// JSON in a string, plain text, or the error of a `broken` call.
    pub result: String,
    /// How long a slow tool takes in a fork.
    pub seconds: Option<u64>,
    #[serde(default)]
    pub errors: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum CallKind {
    #[default]
    Read,
    Write,
    Broken,
    /// Has the arguments `advisor` and `question`.
    Consult,
    /// Has the arguments `to` and `text`.
    Send,
}

impl Entry {
    /// What successive forks do with this turn under `prompt`.
    pub fn takes(&self, prompt: &Prompt) -> &[Take] {
        let applies = |reaction: &&Reaction| reaction.prompt_says.iter().any(|phrase| prompt.says(phrase));
        match self.when.iter().find(applies) {
            Some(reaction) => &reaction.takes,
            None if self.replays.is_empty() => slice::from_ref(&self.agent),
            None => &self.replays,
        }
    }
}

impl Conversation {
    /// Whether every fork of its last turn fails under `prompt`.
    pub fn fails_under(&self, prompt: &Prompt) -> bool {
        self.entries.last().is_some_and(|entry| entry.takes(prompt).iter().all(|take| take.failure.is_some()))
    }

    pub fn hands_off(&self) -> bool {
        self.entries.iter().flat_map(|entry| entry.agent.calls()).any(Call::is_hand_off)
    }
}

impl Take {
    pub fn calls(&self) -> impl Iterator<Item = &'static Call> {
        self.calls.iter().map(|name| CALLS.get(name).unwrap_or_else(|| panic!("data/calls.toml lacks {name}")))
    }
}

impl Call {
    pub fn is_hand_off(&self) -> bool {
        self.tool == "system.escalate_to_human"
    }

    pub fn arguments(&self, order: u32) -> Value {
        serde_json::from_str(&fill(&self.arguments, order))
            .unwrap_or_else(|error| panic!("data/calls.toml, arguments of {}: {error}", self.tool))
    }
}

#[cfg(test)]
mod tests {
    use crate::script::{ACTING_CONVERSATIONS, AGENTS, FILLER, ROUTINE_CONVERSATIONS, WRITTEN_CONVERSATIONS};

    #[test]
    fn every_take_names_known_calls_with_json_arguments() {
        let conversations = WRITTEN_CONVERSATIONS
            .iter()
            .chain(&*ROUTINE_CONVERSATIONS)
            .chain(&*ACTING_CONVERSATIONS)
            .chain([&FILLER.long_topic]);
        let jobs = AGENTS.iter().chain([&FILLER.extra_agent]).flat_map(|agent| &agent.jobs);
        for entry in conversations.flat_map(|conversation| &conversation.entries).chain(jobs) {
            for take in
                entry.when.iter().flat_map(|reaction| &reaction.takes).chain(&entry.replays).chain([&entry.agent])
            {
                assert!(take.calls().all(|call| call.arguments(1).is_object()));
            }
        }
    }
}
