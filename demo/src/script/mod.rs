//! The files in `data/`, typed. They are compiled in, so a mistake in one is a panic at start that any test meets.

mod agent;
mod conversation;
mod prompt;

use std::{collections::HashMap, sync::LazyLock};

use serde::{Deserialize, de::DeserializeOwned};

pub use agent::{AgentScript, Card, Regression, Traffic};
pub use conversation::{Call, CallKind, Conversation, Entry, EntryKind, Take};
pub use prompt::Prompt;

macro_rules! data_file {
    ($name:literal) => {
        parse($name, include_str!(concat!("../../data/", $name)))
    };
}

pub static AGENTS: LazyLock<Vec<AgentScript>> = LazyLock::new(|| {
    vec![
        data_file!("agents/order-support.toml"),
        data_file!("agents/billing-help.toml"),
        data_file!("agents/gear-advisor.toml"),
        data_file!("agents/wholesale-desk.toml"),
        data_file!("agents/spring-sale.toml"),
        data_file!("agents/repair-desk.toml"),
    ]
});

/// Conversations that appear once, under their own id.
pub static WRITTEN_CONVERSATIONS: LazyLock<Vec<Conversation>> = LazyLock::new(|| {
    conversations([
        data_file!("conversations/wrong-answers.toml"),
        data_file!("conversations/gates.toml"),
        data_file!("conversations/edge-cases.toml"),
        data_file!("conversations/other-agents.toml"),
    ])
});

/// Conversations that the generated traffic repeats with other customers and orders.
pub static ROUTINE_CONVERSATIONS: LazyLock<Vec<Conversation>> = LazyLock::new(|| {
    conversations([data_file!("conversations/routine.toml"), data_file!("conversations/repairs.toml")])
});

/// Conversations with a write or a hand-off, which take the place of some routine ones.
pub static ACTING_CONVERSATIONS: LazyLock<Vec<Conversation>> =
    LazyLock::new(|| conversations([data_file!("conversations/acting.toml")]));

pub static FILLER: LazyLock<Filler> = LazyLock::new(|| data_file!("filler.toml"));

pub static CALLS: LazyLock<HashMap<String, Call>> = LazyLock::new(|| data_file!("calls.toml"));

/// What the generators draw on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filler {
    pub first_names: Vec<String>,
    pub last_names: Vec<String>,
    pub curated_participants: Vec<String>,
    pub end_of_script: Take,
    pub strays: Vec<Take>,
    pub extra_agent_places: Vec<String>,
    pub extra_agent: AgentScript,
    pub long_topic: Conversation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConversationFile {
    conversation: Vec<Conversation>,
}

fn conversations<const COUNT: usize>(files: [ConversationFile; COUNT]) -> Vec<Conversation> {
    files.into_iter().flat_map(|file| file.conversation).collect()
}

fn parse<T: DeserializeOwned>(name: &str, text: &str) -> T {
    toml::from_str(text).unwrap_or_else(|error| panic!("data/{name}: {error}"))
}

/// Puts an order number in the place of `{order}`.
pub fn fill(text: &str, order: u32) -> String {
    text.replace("{order}", &order.to_string())
}

/// Shortens a text as the platform does for a subject or a frame.
pub fn summarize(text: &str) -> String {
    const SUMMARY_CHARS: usize = 100;
    match text.char_indices().nth(SUMMARY_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
