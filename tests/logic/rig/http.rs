//! Requests as a simulated server reads them, and the replies that it can give.

use api::{
    call::Method,
    error::ApiError,
    transport::{JSON, Reply, Request},
};
use futures::{StreamExt, stream};
use serde_json::Value;

pub const API_BASE: &str = "http://api.test";
pub const WORKSPACE: &str = "acme";

#[derive(Clone, Debug)]
pub struct Asked {
    pub method: Method,
    /// Below the workspace, such as `/agents/support`.
    pub path: String,
    pub query: Vec<(String, String)>,
    pub headers: Vec<(&'static str, String)>,
    /// Empty without one.
    pub body: String,
}

impl Asked {
    pub(super) fn of(request: Request) -> Self {
        let address = request.url.trim_start_matches(&format!("{API_BASE}/v1/tenants/{WORKSPACE}"));
        let (path, query) = address.split_once('?').unwrap_or((address, ""));
        Self {
            method: request.method,
            path: path.into(),
            query: form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            headers: request.headers,
            body: request.body.unwrap_or_default(),
        }
    }

    /// The path's parts, to match on.
    pub fn segments(&self) -> Vec<&str> {
        self.path.split('/').skip(1).collect()
    }

    pub fn param(&self, key: &str) -> Option<&str> {
        self.query.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub type Answered = Result<Reply, ApiError>;

pub fn reply(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Reply {
    Reply {
        status,
        content_type: Some(content_type.into()),
        content_length: None,
        retry_after: None,
        date: None,
        body: stream::iter([Ok(body.into())]).boxed_local(),
    }
}

pub fn ok(body: &Value) -> Answered {
    Ok(reply(200, JSON, body.to_string()))
}

/// A status with no body.
pub fn status(status: u16) -> Answered {
    Ok(reply(status, JSON, ""))
}

pub fn rate_limited(retry_after_s: u32) -> Answered {
    Ok(Reply { retry_after: Some(retry_after_s.to_string()), ..reply(429, JSON, "") })
}
