use axum::{
    Extension, Json,
    extract::{Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::Next,
    response::Response,
};
use serde_json::{Value, json};

use crate::{
    problem::{Answer, Problem},
    state::Demo,
};

/// The last is the only one that a read-only token lacks.
pub const SCOPES: [&str; 6] =
    ["agents:read", "revisions:read", "executions:read", "traces:read", "participants:read", "agents:test"];

#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Admin,
    NonAdmin,
    ReadOnly,
}

impl Caller {
    fn scopes(self) -> &'static [&'static str] {
        if self == Self::ReadOnly { &SCOPES[..SCOPES.len() - 1] } else { &SCOPES }
    }
}

pub async fn authenticate(State(demo): State<Demo>, mut request: Request, next: Next) -> Answer<Response> {
    let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token = header.and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
    let caller = match token {
        _ if demo.lock().controls.expired_tokens.contains(token) => return Err(Problem::unauthorized()),
        "demo" => Caller::Admin,
        "demo-non-admin" => Caller::NonAdmin,
        "demo-read-only" => Caller::ReadOnly,
        _ if token.starts_with("demo-session-") => Caller::Admin,
        _ => return Err(Problem::unauthorized()),
    };
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub async fn authorize(Extension(caller): Extension<Caller>, request: Request, next: Next) -> Answer<Response> {
    let path = request.uri().path();
    if path.starts_with("/tenants/") && !path.starts_with("/tenants/demo/") {
        return Err(Problem::new(StatusCode::FORBIDDEN, "The token belongs to another workspace."));
    }
    let scope = required_scope(path);
    if !caller.scopes().contains(&scope) {
        return Err(Problem::insufficient_scope(scope, caller.scopes()));
    }
    Ok(next.run(request).await)
}

pub fn required_scope(path: &str) -> &'static str {
    match path {
        _ if path.contains("/fruxon/") || path.ends_with(":respond") => "agents:test",
        _ if path.ends_with("/trace") => "traces:read",
        _ if path.contains("/executionRecords") || path.ends_with("/reliabilityTimeseries") => "executions:read",
        _ if path.contains("/revisions") || path.ends_with("/history") => "revisions:read",
        _ if path.contains("/participants/") => "participants:read",
        _ => "agents:read",
    }
}

pub async fn health(Extension(caller): Extension<Caller>) -> Json<Value> {
    Json(json!({ "scopes": caller.scopes() }))
}
