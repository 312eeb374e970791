use uuid::Uuid;

use super::{random_id, seeded};
use crate::{
    clock::format_minute,
    script::{Entry, fill},
};

#[derive(Clone)]
pub struct Topic {
    pub id: String,
    pub customer: String,
    pub participant: Uuid,
    pub goal: &'static str,
    pub outcome: Option<&'static str>,
    pub order: u32,
    pub state: &'static str,
    pub is_sandbox: bool,
    pub created: i64,
    pub last_activity: i64,
    /// In id order.
    pub rows: Vec<Row>,
    pub episodes: Vec<Episode>,
}

/// A message. Its text is made on request, which keeps a topic of 250,000 rows cheap.
#[derive(Clone, Copy)]
pub struct Row {
    pub id: i64,
    pub at: i64,
    pub speaker: Speaker,
    pub entry: &'static Entry,
    pub order: u32,
    pub episode: Uuid,
    pub run: Option<Uuid>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Customer,
    Agent,
    /// The agent, before its tools have run.
    AgentFirst,
    AgentNote,
    Colleague,
    Platform,
    Unattributed,
}

#[derive(Clone, Copy)]
pub struct Episode {
    pub id: Uuid,
    pub started: i64,
    /// When, and why.
    pub ended: Option<(i64, &'static str)>,
}

impl Topic {
    pub fn new(id: String, customer: String, goal: &'static str, order: u32, created: i64) -> Self {
        Self {
            id,
            participant: random_id(&mut seeded(&customer)),
            customer,
            goal,
            order,
            outcome: None,
            state: "ACTIVE",
            is_sandbox: false,
            created,
            last_activity: created,
            rows: Vec::new(),
            episodes: Vec::new(),
        }
    }

    pub fn fill(&self, text: &str) -> String {
        fill(text, self.order)
    }

    /// The row as the platform stores it: a customer's words come after a framing line, in one of its two shapes.
    pub fn content(&self, row: &Row) -> String {
        let text = match row.speaker {
            Speaker::Agent => row.entry.agent.reply.as_deref().unwrap_or_default(),
            Speaker::AgentFirst => row.entry.agent.first_reply.as_deref().unwrap_or_default(),
            _ => &row.entry.text,
        };
        let text = fill(text, row.order);
        if row.speaker != Speaker::Customer {
            return text;
        }
        let name = &self.customer;
        let minute = format_minute(row.at);
        if row.order.is_multiple_of(2) {
            format!("{name} at {minute} UTC:\n{text}")
        } else {
            format!("{name} at {minute}:\n{text}")
        }
    }
}
