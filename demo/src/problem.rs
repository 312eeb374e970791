//! Error answers, in the API's problem format.

use axum::{
    Json,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

pub type Answer<T = Json<Value>> = Result<T, Problem>;

pub struct Problem {
    status: StatusCode,
    detail: String,
    extra_keys: Vec<(&'static str, Value)>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        Self { status, detail: detail.into(), extra_keys: Vec::new() }
    }

    pub fn bad_request(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    pub fn invalid_field(field: &str, reason: &str) -> Self {
        Self::bad_request(format!("{field} {reason}.")).with("errors", json!({ field: [reason] }))
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("{what} was not found."))
    }

    pub fn conflict(detail: &str) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub fn unauthorized() -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "The token is missing, unknown or expired.")
    }

    /// A refusal that is not about a scope.
    pub fn forbidden(detail: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub fn insufficient_scope(required: &str, granted: &[&str]) -> Self {
        Self::new(StatusCode::FORBIDDEN, format!("The token lacks the scope {required}."))
            .with("error", json!("insufficient_scope"))
            .with("required", json!(required))
            .with("granted", json!(granted))
    }

    pub fn with(mut self, key: &'static str, value: Value) -> Self {
        self.extra_keys.push((key, value));
        self
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut body = json!({
            "type": "about:blank",
            "title": self.status.canonical_reason(),
            "status": self.status.as_u16(),
            "detail": self.detail,
            "instance": null,
        });
        for (key, value) in self.extra_keys {
            body[key] = value;
        }
        (self.status, [(CONTENT_TYPE, "application/problem+json")], Json(body)).into_response()
    }
}
