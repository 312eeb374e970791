//! Sending a turn to a fork's sandbox.

use std::sync::LazyLock;

use axum::{
    extract::{Path, State},
    http::StatusCode,
};
use serde::Deserialize;
use uuid::Uuid;

use super::{extract::Body, runs::OVER_BUDGET};
use crate::{
    clock::now_ms,
    problem::{Answer, Problem},
    sandbox::{Turn, fresh_id},
    script::{Entry, FILLER},
    state::{Demo, World},
    workspace::{Origin, Replay, Run, Status, seeded},
};

/// Stands for a turn past the end of the recording.
static UNSCRIPTED: LazyLock<Entry> = LazyLock::new(Entry::default);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TurnRequest {
    participant_id: Uuid,
    text: String,
    confirm_tool_calls: Option<bool>,
    revision_policy: Option<RevisionPolicy>,
    async_execution_mode: Option<AsyncExecutionMode>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum RevisionPolicy {
    Unspecified,
    Draft,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum AsyncExecutionMode {
    Unspecified,
    ForceAwait,
}

pub async fn send(
    State(demo): State<Demo>,
    Path(session): Path<String>,
    Body(request): Body<TurnRequest>,
) -> Answer<StatusCode> {
    let World { workspace, sandboxes, .. } = &mut *demo.lock();
    let session = sandboxes.open_session(&session)?;
    let on_draft = request.revision_policy == Some(RevisionPolicy::Draft);
    if request.text.trim().is_empty() {
        return Err(Problem::invalid_field("text", "must not be empty"));
    }
    if request.participant_id != session.participant {
        return Err(Problem::invalid_field("participantId", "is not the participant of this session"));
    }
    let agent = workspace.agent_mut(&session.agent)?;
    let revision = agent.history.current();
    let prompt = match agent.history.runnable_draft() {
        _ if !on_draft => agent.history.revision(revision).payload.prompt(),
        Some(draft) => draft.payload.prompt(),
        None => return Err(Problem::bad_request("You have no draft of this agent.")),
    };
    if session.is_running {
        return Err(Problem::conflict("The previous turn has not finished."));
    }

    session.is_running = true;
    session.record("user", request.text.clone());
    let is_rejected = agent.is_over_budget(Origin::Test);
    let row = if is_rejected { None } else { session.upcoming.pop_front() };
    let (entry, order) = row.map_or((&*UNSCRIPTED, 0), |row| (row.entry, row.order));
    let run = Run {
        origin: Origin::Test,
        status: if is_rejected { Status::Rejected } else { Status::InProgress },
        participant: Some(session.participant),
        episode: Some(session.target),
        replay: Some(Box::new(Replay { input: request.text, ..Replay::default() })),
        ..Run::new(fresh_id(), revision, now_ms(), 0, entry, order)
    };
    let takes = entry.takes(&prompt);
    let session = session.id;
    let take = row.map_or(&FILLER.end_of_script, |row| {
        let attempt = sandboxes.next_attempt(row.id, on_draft);
        let mut dice = seeded((row.id, on_draft, attempt));
        let stray = dice.choice(&FILLER.strays).filter(|_| dice.f64() < demo.noise);
        stray.unwrap_or(&takes[attempt % takes.len()])
    });
    let turn = Turn {
        demo: demo.clone(),
        session,
        agent: agent.id.clone(),
        run: run.id,
        take,
        order,
        holds_writes: request.confirm_tool_calls == Some(true),
        awaits_consults: request.async_execution_mode == Some(AsyncExecutionMode::ForceAwait),
    };
    agent.add_run(run);
    tokio::spawn(async move { if is_rejected { turn.refuse(OVER_BUDGET) } else { turn.play().await } });
    Ok(StatusCode::ACCEPTED)
}
