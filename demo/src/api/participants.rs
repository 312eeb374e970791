//! The people who talk to the agents.

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::{Path, State},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{extract::Query, paging::Paging};
use crate::{
    problem::{Answer, Problem},
    script::FILLER,
    state::Demo,
    workspace::{Topic, Workspace},
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    query: String,
    tier: Vec<Tier>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Tier {
    Curated,
    Ambient,
}

pub async fn list(State(demo): State<Demo>, Query(search): Query<Search>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    // Without a tier, the customers who simply wrote in are left out.
    let tiers = if search.tier.is_empty() { &[Tier::Curated] } else { &search.tier[..] };
    let query = search.query.trim().to_lowercase();
    let mut people: BTreeMap<_, _> = topics(&world.workspace).map(|topic| (&topic.customer, topic)).collect();
    people.retain(|name, _| {
        tiers.contains(&tier(name)) && (name.to_lowercase().contains(&query) || address(name).contains(&query))
    });
    paging.page(people.into_values(), participant_json)
}

pub async fn get(State(demo): State<Demo>, Path(id): Path<String>) -> Answer {
    let world = demo.lock();
    let id = id.parse().ok();
    let topic = topics(&world.workspace).find(|topic| Some(topic.participant) == id);
    Ok(Json(participant_json(topic.ok_or_else(|| Problem::not_found("The participant"))?)))
}

fn topics(workspace: &Workspace) -> impl Iterator<Item = &Topic> {
    workspace.agents.iter().flat_map(|agent| &agent.topics)
}

fn tier(name: &String) -> Tier {
    if FILLER.curated_participants.contains(name) { Tier::Curated } else { Tier::Ambient }
}

fn address(name: &str) -> String {
    format!("{}@mail.example", name.to_lowercase().replace(' ', "."))
}

fn participant_json(topic: &Topic) -> Value {
    json!({ "id": topic.participant, "displayName": topic.customer, "kind": "PERSON", "tier": tier(&topic.customer) })
}
