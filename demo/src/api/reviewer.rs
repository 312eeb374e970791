//! Fruxon's reviewer. Its cards are scripted, and a review that is asked for finds only what they say.

use std::time::Duration;

use axum::{
    Extension, Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    auth::Caller,
    extract::{Body, Query, id_before},
    paging::Paging,
};
use crate::{
    problem::{Answer, Problem},
    script::Card,
    state::Demo,
    workspace::{Agent, Topic},
};

const REVIEW_TAKES: Duration = Duration::from_millis(800);

fn check_admin(caller: &Caller) -> Answer<()> {
    caller.is_admin.then_some(()).ok_or_else(|| Problem::forbidden("Reviews are for the admins of this agent."))
}

pub async fn settings(
    State(demo): State<Demo>,
    Extension(caller): Extension<Caller>,
    Path(agent): Path<String>,
) -> Answer {
    let is_on = !demo.lock().workspace.agent(&agent)?.script.cards.is_empty();
    check_admin(&caller)?;
    Ok(Json(json!({ "enabled": is_on, "dailyBudgetUsd": "2.00", "spentTodayUsd": 0.12 })))
}

#[derive(Deserialize)]
pub struct Filter {
    #[serde(default)]
    status: Vec<String>,
}

pub async fn cards(
    State(demo): State<Demo>,
    Extension(caller): Extension<Caller>,
    Path(agent): Path<String>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Answer {
    check_admin(&caller)?;
    let cards = demo.lock().workspace.agent(&agent)?.script.cards.iter();
    let listed = cards.filter(|card| filter.status.is_empty() || filter.status.contains(&card.status));
    paging.page(listed.collect::<Vec<_>>(), card_json)
}

pub async fn card(
    State(demo): State<Demo>,
    Extension(caller): Extension<Caller>,
    Path((agent, card)): Path<(String, String)>,
) -> Answer {
    check_admin(&caller)?;
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let card =
        agent.script.cards.iter().find(|known| known.id == card).ok_or_else(|| Problem::not_found("The card"))?;
    let evidence = agent.topics.iter().filter(|topic| card.topics.contains(&topic.id)).map(|topic| {
        json!({ "unit": unit_json(topic), "participantId": topic.participant, "participantDisplayName": topic.customer })
    });
    Ok(Json(json!({ "recommendation": card_json(card), "evidence": evidence.collect::<Vec<_>>() })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Subject {
    topic_id: String,
}

pub async fn of_conversation(
    State(demo): State<Demo>,
    Extension(caller): Extension<Caller>,
    Path(agent): Path<String>,
    Query(subject): Query<Subject>,
) -> Answer {
    check_admin(&caller)?;
    review_json(demo.lock().workspace.agent(&agent)?, &subject.topic_id)
}

pub async fn review(
    State(demo): State<Demo>,
    Extension(caller): Extension<Caller>,
    Path(segment): Path<String>,
    Body(subject): Body<Subject>,
) -> Answer {
    check_admin(&caller)?;
    let agent = id_before(":review", &segment)?;
    if demo.lock().workspace.agent(agent)?.script.cards.is_empty() {
        return Err(Problem::invalid_field("topicId", "cannot be reviewed, since review is off for this agent"));
    }
    tokio::time::sleep(REVIEW_TAKES).await;
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(agent)?;
    agent.reviewed_topics.push(subject.topic_id.clone());
    review_json(agent, &subject.topic_id)
}

fn review_json(agent: &Agent, topic: &str) -> Answer {
    let topic = agent.topic(topic)?;
    let cards: Vec<_> = agent.script.cards.iter().filter(|card| card.topics.contains(&topic.id)).collect();
    let finding = |card: &&Card| json!({ "title": card.title, "severity": card.severity, "recommendationId": card.id });
    let is_reviewed = !cards.is_empty() || agent.reviewed_topics.contains(&topic.id);
    Ok(Json(json!({
        "unit": is_reviewed.then(|| unit_json(topic)),
        "findings": cards.iter().map(finding).collect::<Vec<_>>(),
        "recommendations": cards.into_iter().map(card_json).collect::<Vec<_>>(),
    })))
}

fn unit_json(topic: &Topic) -> Value {
    let runs: Vec<_> = topic.rows.iter().filter_map(|row| row.run).collect();
    json!({ "topicId": topic.id, "runIds": runs, "summary": topic.fill(topic.goal) })
}

fn card_json(card: &Card) -> Value {
    let Card { id, title, summary, severity, status, kind, topics, patch } = card;
    json!({
        "id": id,
        "title": title,
        "summary": summary,
        "severity": severity,
        "status": status,
        "kind": kind,
        "patch": patch,
        "evidenceCount": topics.len(),
    })
}
