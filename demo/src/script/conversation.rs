//! A conversation's script: what was said in production, and what a fork says instead.

use serde::Deserialize;
use serde_json::Value;

use super::{CALLS, fill};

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
    /// What successive forks do on the deployed revision. Without any, they repeat production.
    pub deployed: Vec<Take>,
    /// The same for the draft. Without any, it behaves like the deployed revision.
    pub draft: Vec<Take>,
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
    /// What the fork numbered `attempt`, from 0, does with this turn.
    pub fn take(&self, on_draft: bool, attempt: usize) -> &Take {
        let takes = if on_draft && !self.draft.is_empty() { &self.draft } else { &self.deployed };
        takes.get(attempt % takes.len().max(1)).unwrap_or(&self.agent)
    }
}

impl Take {
    pub fn calls(&self) -> impl Iterator<Item = &'static Call> {
        self.calls.iter().map(|name| CALLS.get(name).unwrap_or_else(|| panic!("data/calls.toml lacks {name}")))
    }
}

impl Call {
    pub fn arguments(&self, order: u32) -> Value {
        serde_json::from_str(&fill(&self.arguments, order))
            .unwrap_or_else(|error| panic!("data/calls.toml, arguments of {}: {error}", self.tool))
    }
}

#[cfg(test)]
mod tests {
    use crate::script::{AGENTS, FILLER, ROUTINE_CONVERSATIONS, WRITTEN_CONVERSATIONS};

    #[test]
    fn every_take_names_known_calls_with_json_arguments() {
        let conversations = WRITTEN_CONVERSATIONS.iter().chain(&*ROUTINE_CONVERSATIONS).chain([&FILLER.long_topic]);
        let jobs = AGENTS.iter().chain([&FILLER.extra_agent]).flat_map(|agent| &agent.jobs);
        for entry in conversations.flat_map(|conversation| &conversation.entries).chain(jobs) {
            for take in entry.deployed.iter().chain(&entry.draft).chain([&entry.agent]) {
                assert!(take.calls().all(|call| call.arguments(1).is_object()));
            }
        }
    }
}
