//! The loaded part of a conversation, in id order and with each row once.

use std::{collections::VecDeque, sync::Arc};

use api::{
    ids::{Id, MessageId},
    topics::{Author, Message, Role},
    wire::Millis,
};

use super::framing::unframe;

pub const MOST_MESSAGES: usize = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: MessageId,
    pub author: Author,
    pub role: Role,
    pub sender: Option<String>,
    pub at: Option<Millis>,
    pub text: String,
    pub episode: Option<Id>,
    pub run: Option<Id>,
}

impl From<Message> for Row {
    fn from(message: Message) -> Self {
        let dated = |at: Option<Millis>| at.filter(|at| *at > 0);
        let mut row = Self {
            id: message.id,
            author: message.author,
            role: message.role,
            sender: None,
            at: dated(message.occurred_at),
            text: message.content,
            episode: message.session_id,
            run: message.execution_record_id,
        };
        let mut framed_at = None;
        if row.is_customer_turn() {
            let unframed = unframe(&row.text);
            row.sender = unframed.sender;
            framed_at = unframed.sent_at;
            row.text = unframed.words;
        }
        // The framing line may name no zone, so its time is the last resort.
        row.at = row.at.or(dated(message.created_at)).or(framed_at);
        row
    }
}

impl Row {
    /// Old rows name no author; an inbound one is still a turn that the agent answered.
    pub fn is_customer_turn(&self) -> bool {
        !self.is_tool_note()
            && (self.author == Author::Participant || (self.author == Author::Unknown && self.role == Role::User))
    }

    /// What a tool gave the agent. The customer never saw it, whoever the row names as its author.
    pub fn is_tool_note(&self) -> bool {
        self.role == Role::Tool
    }

    pub fn is_agent_reply(&self) -> bool {
        self.author == Author::Agent && !self.is_tool_note()
    }

    pub fn author_label(&self) -> &'static str {
        match self.author {
            _ if self.is_tool_note() => "Tool note",
            Author::Unknown => "Unknown author",
            known => known.label(),
        }
    }

    /// Why no fork can start here. For a row of unknown author, only the server can say.
    pub fn fork_obstacle(&self) -> Option<&'static str> {
        match (self.author, self.role) {
            (Author::Platform, _) | (_, Role::Tool) | (Author::Unknown, Role::System) => Some(
                "The platform wrote this message. Only an exchange between a customer and the agent can be forked.",
            ),
            (Author::HumanOperator, _) => {
                Some("A colleague wrote this message, not the agent. Fork at the customer's message above it.")
            }
            _ => None,
        }
    }
}

/// Oldest first.
#[derive(Clone, Default)]
pub struct Rows(VecDeque<Arc<Row>>);

impl Rows {
    /// Adds a page, which is newest first, and returns the index of each insertion in the order made.
    pub fn add(&mut self, page: Vec<Message>) -> Vec<usize> {
        let mut insertions = Vec::new();
        for message in page {
            if let (Err(index), false) = (self.search(message.id), self.is_full()) {
                self.0.insert(index, Arc::new(message.into()));
                insertions.push(index);
            }
        }
        insertions
    }

    fn search(&self, id: MessageId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |row| row.id)
    }

    pub fn index_of(&self, id: MessageId) -> Option<usize> {
        self.search(id).ok()
    }

    pub fn get(&self, index: usize) -> Option<&Arc<Row>> {
        self.0.get(index)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.iter().map(|row| size_of::<Row>() + row.text.len()).sum()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= MOST_MESSAGES
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Row> + ExactSizeIterator + Clone {
        self.0.iter().map(Arc::as_ref)
    }

    /// Whether paging back further could still bring this row.
    pub fn starts_after(&self, id: MessageId) -> bool {
        self.0.front().is_none_or(|oldest| oldest.id > id)
    }

    /// The episodes that end and begin below the row at `index`, if the next row starts one.
    pub fn episode_change_below(&self, index: usize) -> Option<(Id, Id)> {
        let begun = self.get(index + 1)?.episode.as_ref()?;
        // A row that belongs to no episode neither ends nor starts one.
        let ended = self.0.range(..=index).rev().take(50).find_map(|row| row.episode.as_ref())?;
        (ended != begun).then(|| (ended.clone(), begun.clone()))
    }
}
