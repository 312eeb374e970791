//! `sessions:forkConversation`.

use axum::{Json, extract::State};
use serde::Deserialize;
use serde_json::json;

use super::extract::Body;
use crate::{
    clock::now_ms,
    problem::{Answer, Problem},
    sandbox::{Session, fresh_id},
    script::EntryKind,
    state::{Demo, World},
    workspace::{Agent, Episode, Row, Speaker, Topic},
};

const FIRST_COPIED_ROW_ID: i64 = 10_000_000_000;
const MOST_SCRIPTED_TURNS: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ForkRequest {
    agent_id: String,
    anchor_message_id: i64,
}

pub async fn fork_conversation(State(demo): State<Demo>, Body(request): Body<ForkRequest>) -> Answer {
    let World { workspace, sandboxes, .. } = &mut *demo.lock();
    let agent = workspace.agent_mut(&request.agent_id)?;
    let (source, anchor) = find_row(agent, request.anchor_message_id)?;
    let (earlier, later) = source.rows.split_at(customer_turn_for(source, anchor)?);
    let turn = &later[0];

    let customer_rows = later.iter().filter(|row| row.speaker == Speaker::Customer);
    let session = Session {
        id: fresh_id(),
        target: fresh_id(),
        agent: agent.id.clone(),
        participant: source.participant,
        upcoming: customer_rows.take(MOST_SCRIPTED_TURNS).copied().collect(),
        ..Session::default()
    };
    // The agent had only this episode loaded.
    let copied_rows: Vec<_> = (earlier.iter().filter(|row| row.episode == turn.episode))
        .zip(FIRST_COPIED_ROW_ID + sandboxes.copied_rows..)
        .map(|(row, id)| Row { id, episode: session.target, run: None, ..*row })
        .collect();
    let answer = json!({
        "sessionId": session.id,
        "agentId": agent.id,
        "participantId": source.participant,
        "networkId": null,
        "sourceSessionId": turn.episode,
        "targetSessionId": session.target,
        "topicId": source.id,
        "flow": null,
        "copiedMessages": copied_rows.len(),
        "prefillText": source.content(turn),
        "prefillOccurredAt": turn.at,
    });

    sandboxes.copied_rows += copied_rows.len() as i64;
    let now = now_ms();
    let sandbox_topic = Topic {
        is_sandbox: true,
        rows: copied_rows,
        episodes: vec![Episode { id: session.target, started: now, ended: None }],
        ..Topic::new(fresh_id().to_string(), source.customer.clone(), source.goal, source.order, now)
    };
    agent.topics.push(sandbox_topic);
    sandboxes.sessions.insert(session.id, session);
    Ok(Json(answer))
}

fn find_row(agent: &Agent, id: i64) -> Answer<(&Topic, usize)> {
    (agent.topics.iter())
        .find_map(|topic| Some((topic, topic.rows.binary_search_by_key(&id, |row| row.id).ok()?)))
        .ok_or_else(|| Problem::not_found("The message"))
}

/// The index of the customer row to send again: the anchor, or the one that it answers.
fn customer_turn_for(topic: &Topic, anchor_index: usize) -> Answer<usize> {
    let anchor = &topic.rows[anchor_index];
    if matches!(anchor.speaker, Speaker::Platform | Speaker::AgentNote) {
        return Err(Problem::bad_request("This message is not part of an exchange with a person."));
    }
    if matches!(anchor.entry.kind, EntryKind::Scheduled | EntryKind::ApiCall) {
        return Err(Problem::bad_request("This message was written by a run that a trigger or schedule started."));
    }
    topic.rows[..=anchor_index]
        .iter()
        .rposition(|row| row.speaker == Speaker::Customer && row.episode == anchor.episode)
        .ok_or_else(|| Problem::bad_request("No customer turn precedes this message, so there is nothing to re-send."))
}
