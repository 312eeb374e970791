//! The calls on a fork's sandbox session.

use axum::{
    Json,
    extract::{FromRequest, Path, Request, State},
    http::StatusCode,
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::json;
use uuid::Uuid;

use super::{
    extract::{Body, NoKeys, Query, id_before},
    paging::Paging,
};
use crate::{
    problem::{Answer, Problem},
    sandbox::{Frame, Turn},
    script::FILLER,
    state::{Demo, World},
};

pub async fn stream(State(demo): State<Demo>, Path(session): Path<String>) -> Answer<impl IntoResponse> {
    let sandboxes = &mut demo.lock().sandboxes;
    let mut frames = sandboxes.open_session(&session)?.open_stream();
    sandboxes.most_open_streams = sandboxes.most_open_streams.max(sandboxes.open_streams());
    // The comment pushes the headers through a proxy.
    let events = stream::iter([Ok(Event::default().comment("connected"))])
        .chain(stream::poll_fn(move |context| frames.poll_recv(context)).map(event));
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

fn event(frame: Frame) -> Result<Event, axum::Error> {
    // As on the platform, signs of life share the event name of a reply.
    let name = if matches!(frame.kind, "TYPING" | "STATUS") { "reply".into() } else { frame.kind.to_lowercase() };
    Event::default().event(name).json_data(frame)
}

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

pub async fn send_turn(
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
    if on_draft && workspace.agent(&session.agent)?.script.draft_base.is_none() {
        return Err(Problem::bad_request("You have no draft of this agent."));
    }
    if session.is_running {
        return Err(Problem::conflict("The previous turn has not finished."));
    }

    session.is_running = true;
    session.record("user", request.text);
    let (session, row) = (session.id, session.upcoming.pop_front());
    let turn = Turn {
        demo: demo.clone(),
        session,
        take: match row {
            Some(row) => row.entry.take(on_draft, sandboxes.next_attempt(row.id, on_draft)),
            None => &FILLER.end_of_script,
        },
        order: row.map_or(0, |row| row.order),
        holds_writes: request.confirm_tool_calls == Some(true),
        awaits_consults: request.async_execution_mode == Some(AsyncExecutionMode::ForceAwait),
    };
    tokio::spawn(turn.play());
    Ok(StatusCode::ACCEPTED)
}

pub async fn draft(State(demo): State<Demo>, Path(session): Path<String>) -> Answer {
    let World { workspace, sandboxes, .. } = &mut *demo.lock();
    let agent = workspace.agent(&sandboxes.open_session(&session)?.agent)?;
    let base = agent.script.draft_base;
    Ok(Json(json!({
        "hasDraft": base.is_some(),
        "baseRevision": base,
        "seqNo": base.map(|_| 3),
        "version": base.map(|_| 3),
        "agentRevision": agent.current_revision(),
        "onCurrentRevision": base == Some(agent.current_revision()),
    })))
}

#[derive(Deserialize)]
pub struct Since {
    since: Option<i64>,
}

pub async fn messages(
    State(demo): State<Demo>,
    Path(session): Path<String>,
    Query(Since { since }): Query<Since>,
    Query(paging): Query<Paging>,
) -> Answer {
    let mut world = demo.lock();
    let recorded = &world.sandboxes.open_session(&session)?.recorded;
    paging.page(&recorded[recorded.partition_point(|row| Some(row.at) <= since)..], |row| row)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConsultAnswer {
    text: String,
    outcome: Option<ConsultOutcome>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum ConsultOutcome {
    Answered,
    Declined,
}

/// `:answer` and `:runAdvisor`.
pub async fn resolve_consult(
    State(demo): State<Demo>,
    Path((session, segment)): Path<(String, String)>,
    request: Request,
) -> Answer<StatusCode> {
    let (id, answer) = if let Some(id) = segment.strip_suffix(":answer") {
        (id, Some(Body::<ConsultAnswer>::from_request(request, &()).await?.0))
    } else {
        let id = id_before(":runAdvisor", &segment)?;
        Body::<NoKeys>::from_request(request, &()).await?;
        (id, None)
    };
    let mut world = demo.lock();
    let consults = &mut world.sandboxes.open_session(&session)?.consults;
    let consult = id.parse().ok().and_then(|id| consults.get_mut(&id)).ok_or(Problem::not_found("The consult"))?;
    let advice = match answer {
        Some(answer) if answer.outcome == Some(ConsultOutcome::Declined) => None,
        Some(answer) if answer.text.trim().is_empty() => {
            return Err(Problem::invalid_field("text", "must not be empty"));
        }
        Some(answer) => Some(answer.text),
        None if consult.advisor_is_agent => Some(consult.scripted_advice.clone()),
        None => return Err(Problem::bad_request("The advisor is a person, and cannot be run.")),
    };
    let waiting_turn = consult.answer.take().ok_or(Problem::conflict("The consult was already answered."))?;
    // The turn waits for as long as the server runs.
    let _ = waiting_turn.send(advice);
    Ok(StatusCode::ACCEPTED)
}

/// A running turn goes on and its approvals stay pending: the worst that the platform might do.
pub async fn close(State(demo): State<Demo>, Path(segment): Path<String>, _: Body<NoKeys>) -> Answer {
    let sandboxes = &mut demo.lock().sandboxes;
    let id = sandboxes.open_session(id_before(":close", &segment)?)?.id;
    sandboxes.closed_sessions.push(id);
    Ok(Json(json!({})))
}
