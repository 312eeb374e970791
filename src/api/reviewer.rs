//! Fruxon's reviewer: a model that reads finished conversations, and gathers what it finds on cards.
//!
//! All these calls are for an agent's admins. A card's `:approve` would publish and deploy at once, so it has no call.

use serde::Deserialize;
use serde_json::json;

use crate::{
    call::{Read, Target, Write},
    ids::{self, Id},
    paging::{Listed, Pager, RowKey},
    wire::{any_text, non_blank, open_enum},
};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewSettings {
    #[serde(default)]
    pub enabled: bool,
    pub daily_budget_usd: Option<f64>,
    pub spent_today_usd: Option<f64>,
}

open_enum!(Severity {
    High = "HIGH", "High";
    Medium = "MEDIUM", "Medium";
    Low = "LOW", "Low";
});

open_enum!(CardStatus {
    Open = "OPEN", "Open";
    Recurring = "RECURRING", "Recurring";
});

open_enum!(CardKind {
    AddInstruction = "ADD_INSTRUCTION", "Add an instruction";
    ReplaceInstruction = "REPLACE_INSTRUCTION", "Replace an instruction";
    AddTools = "ADD_TOOLS", "Add tools";
    Advice = "ADVICE", "Advice";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewCard {
    pub id: Id,
    #[serde(default, deserialize_with = "non_blank")]
    pub title: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    pub summary: Option<String>,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default)]
    pub status: CardStatus,
    #[serde(default)]
    pub kind: CardKind,
    #[serde(default)]
    pub patch: CardPatch,
}

impl Listed for ReviewCard {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CardPatch {
    #[serde(default, deserialize_with = "any_text")]
    pub instruction_text: Option<String>,
    /// The text that goes.
    #[serde(default, deserialize_with = "any_text")]
    pub replace_anchor: Option<String>,
    #[serde(default, deserialize_with = "any_text")]
    pub advice_markdown: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct CardSources {
    #[serde(default)]
    pub evidence: Vec<CardSource>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CardSource {
    /// `None` once it has aged out.
    pub unit: Option<ReviewedUnit>,
    #[serde(default, deserialize_with = "non_blank")]
    pub participant_display_name: Option<String>,
}

/// What the reviewer read in one go: a conversation, or runs that belong to none.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedUnit {
    #[serde(default, deserialize_with = "ids::optional")]
    pub topic_id: Option<Id>,
    #[serde(default)]
    pub run_ids: Vec<Id>,
    #[serde(default, deserialize_with = "any_text")]
    pub summary: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ConversationReview {
    /// `None` if it was not reviewed.
    pub unit: Option<ReviewedUnit>,
    #[serde(default)]
    pub findings: Vec<ReviewerFinding>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ReviewerFinding {
    #[serde(default, deserialize_with = "non_blank")]
    pub title: Option<String>,
    #[serde(default)]
    pub severity: Severity,
    #[serde(default, deserialize_with = "any_text")]
    pub cause: Option<String>,
}

pub fn settings(agent: &Id) -> Read<ReviewSettings> {
    crate::approvals::admins_only(agent).target.read()
}

fn cards_of(agent: &Id) -> Target {
    Target::agent(agent).then("/recommendations")
}

/// Those that wait for a person.
pub fn open_cards(agent: &Id) -> Pager<ReviewCard> {
    cards_of(agent).with_each("status", &[CardStatus::Open.wire(), CardStatus::Recurring.wire()]).pages()
}

pub fn sources(agent: &Id, card: &Id) -> Read<CardSources> {
    cards_of(agent).id(card).read()
}

pub fn review_of(agent: &Id, topic: &Id) -> Read<ConversationReview> {
    Target::agent(agent).then("/conversationReview").with("topicId", topic).read()
}

/// It costs money, so it is a write: nothing repeats it.
pub fn review_now(agent: &Id, topic: &Id) -> Write<ConversationReview> {
    Target::agent(agent).then(":review").slow().post(&json!({ "topicId": topic.as_str() }))
}
