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

use super::{
    extract::{Body, NoKeys, Query, id_before},
    paging::Paging,
};
use crate::{
    problem::{Answer, Problem},
    sandbox::Frame,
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

pub async fn draft(State(demo): State<Demo>, Path(session): Path<String>) -> Answer {
    let World { workspace, sandboxes, .. } = &mut *demo.lock();
    let agent = workspace.agent(&sandboxes.open_session(&session)?.agent)?;
    let draft = agent.history.runnable_draft();
    let current = agent.history.current();
    let (base, version) = draft.map(|draft| (draft.base, draft.version)).unzip();
    Ok(Json(json!({
        "hasDraft": base.is_some(),
        "baseRevision": base,
        "seqNo": version,
        "version": version,
        "agentRevision": current,
        "onCurrentRevision": base == Some(current),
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
    let session = sandboxes.open_session(id_before(":close", &segment)?)?;
    session.is_gone = true;
    let id = session.id;
    sandboxes.closed_sessions.push(id);
    Ok(Json(json!({})))
}
