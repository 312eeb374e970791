use axum::{
    Extension, Json,
    extract::{Request, State},
    http::{Method, header::AUTHORIZATION},
    middleware::Next,
    response::Response,
};
use serde_json::{Value, json};

use crate::{
    problem::{Answer, Problem},
    state::Demo,
};

/// In the order in which the presets add them.
pub const SCOPES: [&str; 12] = [
    "agents:read",
    "revisions:read",
    "drafts:read",
    "executions:read",
    "traces:read",
    "participants:read",
    "tools:read",
    "agents:execute",
    "agents:test",
    "drafts:write",
    "revisions:write",
    "revisions:deploy",
];

/// A workspace that exists, and that no token of the demo belongs to.
const OTHER_WORKSPACE: &str = "other";

#[derive(Clone)]
pub struct Caller {
    scopes: Vec<&'static str>,
    pub is_admin: bool,
}

impl Caller {
    fn of_token(token: &str) -> Option<Self> {
        let before = |first_lacking| SCOPES.into_iter().take_while(|scope| *scope != first_lacking).collect();
        let without = |lacking| SCOPES.into_iter().filter(|scope| *scope != lacking).collect();
        let scopes = match token {
            "demo" | "demo-non-admin" => SCOPES.to_vec(),
            "demo-developer" => before("revisions:deploy"),
            "demo-operator" => before("agents:test"),
            "demo-read-only" => before("agents:execute"),
            "demo-no-names" => without("participants:read"),
            "demo-no-tools" => without("tools:read"),
            "demo-no-traces" => without("traces:read"),
            _ if token.starts_with("demo-session-") => SCOPES.to_vec(),
            _ => return None,
        };
        Some(Self { scopes, is_admin: token != "demo-non-admin" })
    }
}

pub async fn authenticate(State(demo): State<Demo>, mut request: Request, next: Next) -> Answer<Response> {
    let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token = header.and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
    let is_expired = demo.lock().controls.expired_tokens.contains(token);
    let caller = Caller::of_token(token).filter(|_| !is_expired).ok_or_else(Problem::unauthorized)?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub async fn authorize(Extension(caller): Extension<Caller>, request: Request, next: Next) -> Answer<Response> {
    let path = request.uri().path();
    match path.strip_prefix("/tenants/").and_then(|rest| rest.split('/').next()) {
        Some("demo") | None => {}
        Some(OTHER_WORKSPACE) => return Err(Problem::forbidden("The token belongs to another workspace.")),
        Some(_) => return Err(Problem::not_found("The workspace")),
    }
    let scope = required_scope(request.method(), path);
    if !caller.scopes.contains(&scope) {
        return Err(Problem::insufficient_scope(scope, &caller.scopes));
    }
    Ok(next.run(request).await)
}

pub fn required_scope(method: &Method, path: &str) -> &'static str {
    match path {
        _ if path.contains("/fruxon/") || path.ends_with(":respond") || path.ends_with(":judge") => "agents:test",
        _ if path.ends_with(":deploy") => "revisions:deploy",
        _ if path.ends_with("/revisions") && method == Method::POST => "revisions:write",
        _ if path.contains("/revisions/") && path.ends_with("/draft") && method != Method::GET => "drafts:write",
        _ if path.contains("/draft") => "drafts:read",
        _ if path.ends_with("/trace") => "traces:read",
        _ if path.contains("/executionRecords") || path.ends_with("/reliabilityTimeseries") => "executions:read",
        _ if path.contains("/revisions") => "revisions:read",
        _ if path.contains("/integrations/") => "tools:read",
        _ if path.contains("/participants") => "participants:read",
        _ => "agents:read",
    }
}

pub async fn health(Extension(caller): Extension<Caller>) -> Json<Value> {
    Json(json!({ "scopes": caller.scopes }))
}
