//! `/_demo`: what tests use to watch the server and to break it. None of it needs a token.

mod broken_answers;
mod console;
mod events;
mod faults;

use std::collections::HashSet;

use axum::{
    Json, Router,
    body::to_bytes,
    extract::{Request, State},
    http::{StatusCode, header::IF_MATCH},
    middleware::Next,
    response::Response,
    routing::{get, post},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use faults::inject_faults;

use crate::{
    api::extract::Body,
    problem::{Answer, Problem},
    state::Demo,
};

const LARGEST_REQUEST_BODY: usize = 2 * 1024 * 1024;

#[derive(Default)]
pub struct Controls {
    pub expired_tokens: HashSet<String>,
    requests: Vec<LoggedRequest>,
    fault_rules: Vec<faults::Rule>,
}

#[derive(Serialize)]
struct LoggedRequest {
    method: String,
    path: String,
    /// Raw text, so that a test can check the digits of a large integer.
    body: String,
    #[serde(rename = "ifMatch", skip_serializing_if = "Option::is_none")]
    if_match: Option<String>,
}

pub fn routes() -> Router<Demo> {
    Router::new()
        .route("/log", get(log))
        .route("/drop-streams", post(drop_streams))
        .route("/expire-token", post(expire_token))
        .route("/expire-sandboxes", post(events::expire_sandboxes))
        .route("/finish-slow-tools", post(events::finish_slow_tools))
        .route("/spend-budget", post(events::spend_budget))
        .route("/health", post(events::set_health))
        .route("/break-connector", post(events::break_connector))
        .route("/runs", post(events::add_runs))
        .route("/answer-approvals", post(console::answer_approvals))
        .route("/draft", get(console::read_prompt).post(console::save_prompt))
        .route("/faults", post(faults::add).delete(faults::clear))
}

pub async fn record_request(State(demo): State<Demo>, request: Request, next: Next) -> Answer<Response> {
    if !request.uri().path().starts_with("/v1/") {
        return Ok(next.run(request).await);
    }
    let (parts, body) = request.into_parts();
    let body = to_bytes(body, LARGEST_REQUEST_BODY)
        .await
        .map_err(|_| Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "The request body is cut or over 2 MB."))?;
    demo.lock().controls.requests.push(LoggedRequest {
        method: parts.method.to_string(),
        path: parts.uri.to_string(),
        body: String::from_utf8_lossy(&body).into_owned(),
        if_match: parts.headers.get(IF_MATCH).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()),
    });
    Ok(next.run(Request::from_parts(parts, body.into())).await)
}

async fn log(State(demo): State<Demo>) -> Json<Value> {
    let world = demo.lock();
    let sandboxes = &world.sandboxes;
    let pending_in_forks: Vec<_> = (sandboxes.approvals.iter())
        .filter(|approval| approval.is_pending_in_fork())
        .map(|approval| approval.id)
        .collect();
    let open_sessions: Vec<_> =
        sandboxes.sessions.values().filter(|session| !session.is_gone).map(|open| open.id).collect();
    Json(json!({
        "requests": world.controls.requests,
        "writes": sandboxes.writes,
        "openStreams": sandboxes.open_streams(),
        "mostOpenStreams": sandboxes.most_open_streams,
        "pendingApprovals": pending_in_forks,
        "openSessions": open_sessions,
        "closedSessions": sandboxes.closed_sessions,
    }))
}

async fn drop_streams(State(demo): State<Demo>) -> StatusCode {
    demo.lock().sandboxes.sessions.values_mut().for_each(|session| session.streams.clear());
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TokenToExpire {
    token: String,
}

async fn expire_token(State(demo): State<Demo>, Body(body): Body<TokenToExpire>) -> StatusCode {
    demo.lock().controls.expired_tokens.insert(body.token);
    StatusCode::NO_CONTENT
}
