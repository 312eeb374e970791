//! Conversations, their messages and their episodes.

use std::cmp::Reverse;

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{extract::Query, paging::Paging};
use crate::{
    problem::{Answer, Problem},
    state::Demo,
    workspace::{Agent, Row, Speaker, Topic},
};

const STATES: [&str; 5] = ["ACTIVE", "IDLE", "RESOLVED", "EXPIRED", "ABANDONED"];
const MOST_SEARCH_RESULTS: usize = 50;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Filter {
    state: Option<String>,
    participant_id: Option<Uuid>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    participant_id: Option<Uuid>,
    query: String,
    limit: Option<usize>,
}

pub async fn list(
    State(demo): State<Demo>,
    Path(agent): Path<String>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Answer {
    let state = filter.state.filter(|state| state != "UNSPECIFIED");
    if state.as_deref().is_some_and(|state| !STATES.contains(&state)) {
        return Err(Problem::invalid_field("state", "is not a topic state"));
    }
    let world = demo.lock();
    let topics = latest_first(world.workspace.agent(&agent)?, |topic| {
        state.as_ref().is_none_or(|state| state == topic.state)
            && filter.participant_id.is_none_or(|id| id == topic.participant)
    });
    paging.page(topics, topic_json)
}

pub async fn search(State(demo): State<Demo>, Path(agent): Path<String>, Query(search): Query<Search>) -> Answer {
    let query = search.query.trim().to_lowercase();
    if query.is_empty() {
        return Err(Problem::invalid_field("query", "must not be empty"));
    }
    let world = demo.lock();
    let topics = latest_first(world.workspace.agent(&agent)?, |topic| {
        search.participant_id.is_none_or(|id| id == topic.participant)
            && topic
                .outcome
                .into_iter()
                .chain([topic.goal])
                .any(|text| topic.fill(text).to_lowercase().contains(&query))
    });
    let limit = search.limit.filter(|limit| *limit > 0).unwrap_or(10).min(MOST_SEARCH_RESULTS);
    let items: Vec<_> = topics.into_iter().take(limit).map(topic_json).collect();
    Ok(Json(json!({ "items": items, "nextPageToken": null, "totalCount": items.len() })))
}

fn latest_first(agent: &Agent, admits: impl Fn(&Topic) -> bool) -> Vec<&Topic> {
    let mut topics: Vec<_> = agent.topics.iter().rev().filter(|topic| admits(topic)).collect();
    topics.sort_by_key(|topic| Reverse(topic.last_activity));
    topics
}

pub async fn get(State(demo): State<Demo>, Path((agent, topic)): Path<(String, String)>) -> Answer {
    Ok(Json(topic_json(demo.lock().workspace.agent(&agent)?.topic(&topic)?)))
}

fn topic_json(topic: &Topic) -> Value {
    json!({
        "id": topic.id,
        "participantId": topic.participant,
        "goal": topic.fill(topic.goal),
        "outcomeOneLiner": topic.outcome.map(|outcome| topic.fill(outcome)),
        "state": topic.state,
        "isHome": false,
        "isSandbox": topic.is_sandbox,
        "createdAt": topic.created,
        "lastActivityAt": topic.last_activity,
    })
}

pub async fn messages(
    State(demo): State<Demo>,
    Path((agent, topic)): Path<(String, String)>,
    Query(paging): Query<Paging>,
) -> Answer {
    let world = demo.lock();
    let topic = world.workspace.agent(&agent)?.topic(&topic)?;
    paging.page(topic.rows.iter().rev(), |row| message_json(topic, row))
}

fn message_json(topic: &Topic, row: &Row) -> Value {
    // The API spells roles in either case.
    let (role, author) = match row.speaker {
        Speaker::Customer => ("user", "PARTICIPANT"),
        Speaker::Agent | Speaker::AgentFirst => ("assistant", "AGENT"),
        Speaker::AgentNote => ("tool", "AGENT"),
        Speaker::Colleague => ("ASSISTANT", "HUMAN_OPERATOR"),
        Speaker::Platform => ("system", "PLATFORM"),
        Speaker::Unattributed => ("assistant", "UNSPECIFIED"),
    };
    json!({
        "id": row.id.to_string(),
        "role": role,
        "author": author,
        "content": topic.content(row),
        "createdAt": row.at,
        "occurredAt": (row.speaker == Speaker::Customer).then_some(row.at),
        "sessionId": row.episode,
        "executionRecordId": row.run,
    })
}

pub async fn episodes(
    State(demo): State<Demo>,
    Path((agent, topic)): Path<(String, String)>,
    Query(paging): Query<Paging>,
) -> Answer {
    let world = demo.lock();
    paging.page(&world.workspace.agent(&agent)?.topic(&topic)?.episodes, |episode| {
        json!({
            "legacyAgentSessionId": episode.id,
            "kind": "DIALOGUE",
            "startedAt": episode.started,
            "endedAt": episode.ended.map(|(at, _)| at),
            "endCause": episode.ended.map_or("UNSPECIFIED", |(_, cause)| cause),
        })
    })
}
