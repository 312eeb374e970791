use std::time::Duration;

use axum::{
    Router,
    body::{Body, BodyDataStream, to_bytes},
    http::{Request, request::Builder},
    response::Response,
};
use clap::Parser;
use futures::StreamExt;
use retake_demo::{Options, now_ms, router};
use serde_json::{Value, json};
use tower::ServiceExt;

pub const HOUR: i64 = 3_600_000;
pub const DAY: i64 = 24 * HOUR;
pub const AGENT: &str = "agents/order-support";
pub const FORK: &str = "fruxon/sessions:forkConversation";

#[derive(Clone)]
pub struct Client {
    router: Router,
    token: &'static str,
    pub now: i64,
}

impl Client {
    pub fn start() -> Self {
        Self::start_with(&[], now_ms())
    }

    pub fn start_with(flags: &[&str], now: i64) -> Self {
        let options = Options::parse_from(["retake-demo"].iter().chain(flags));
        Self { router: router(&options, now), token: "demo", now }
    }

    pub fn with_token(&self, token: &'static str) -> Self {
        Self { token, ..self.clone() }
    }

    /// A path without a leading slash is inside the workspace.
    pub async fn send(&self, method: &str, path: &str, body: Option<Value>) -> Response {
        self.send_with(Request::builder(), method, path, body).await
    }

    async fn send_with(&self, request: Builder, method: &str, path: &str, body: Option<Value>) -> Response {
        let request = request
            .method(method)
            .uri(if path.starts_with('/') { path.to_owned() } else { format!("/v1/tenants/demo/{path}") })
            .header("authorization", format!("Bearer {}", self.token))
            .header("content-type", "application/json")
            .body(body.map_or_else(Body::empty, |body| body.to_string().into()));
        self.router.clone().oneshot(request.unwrap()).await.unwrap()
    }

    pub async fn status(&self, path: &str) -> u16 {
        self.send("GET", path, None).await.status().as_u16()
    }

    pub async fn get(&self, path: &str) -> Value {
        let (status, body) = read(self.send("GET", path, None).await).await;
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    pub async fn post(&self, path: &str, body: Value) -> (u16, Value) {
        read(self.send("POST", path, Some(body)).await).await
    }

    pub async fn put(&self, path: &str, if_match: Option<&str>, body: &Value) -> (u16, Value) {
        let request = if_match.into_iter().fold(Request::builder(), |request, tag| request.header("if-match", tag));
        read(self.send_with(request, "PUT", path, Some(body.clone())).await).await
    }

    /// Replaces a text in the prompt of `order-support`'s draft.
    pub async fn edit_draft(&self, old: &str, new: &str) {
        let draft = self.get("/_demo/draft?agent=order-support").await;
        assert!(text(&draft["prompt"]).contains(old));
        let edit = json!({ "agent": "order-support", "prompt": text(&draft["prompt"]).replace(old, new) });
        assert_eq!(self.post("/_demo/draft", edit).await.0, 204);
    }

    /// Every row of a list. The path must have its `?`.
    pub async fn all(&self, path: &str) -> Vec<Value> {
        let (mut rows, mut token) = (Vec::new(), String::new());
        loop {
            let page = self.get(&format!("{path}&pageSize=100&pageToken={token}")).await;
            rows.extend(list(&page["items"]).iter().cloned());
            let Some(next) = page["nextPageToken"].as_str() else { return rows };
            token = next.replace('+', "%2B");
        }
    }

    pub async fn log(&self, key: &str) -> Value {
        self.get("/_demo/log").await[key].clone()
    }

    /// Forks `order-support` and opens the stream.
    pub async fn fork(&self, anchor: i64) -> Fork {
        let (status, answer) = self.post(FORK, json!({ "agentId": "order-support", "anchorMessageId": anchor })).await;
        assert_eq!(status, 200, "{answer}");
        let path = format!("fruxon/sessions/{}", text(&answer["sessionId"]));
        let stream = self.send("GET", &format!("{path}/stream"), None).await.into_body().into_data_stream();
        Fork { client: self.clone(), answer, path, stream }
    }
}

pub struct Fork {
    client: Client,
    pub answer: Value,
    pub path: String,
    stream: BodyDataStream,
}

pub struct Frames(Vec<Value>);

impl Fork {
    pub async fn send(&self, mut options: Value) -> u16 {
        options["participantId"] = self.answer["participantId"].clone();
        options["text"] = json!("Once more");
        self.client.post(&format!("{}/turns", self.path), options).await.0
    }

    pub async fn turn(&mut self, options: Value) -> Frames {
        assert_eq!(self.send(options).await, 202);
        self.frames().await
    }

    /// The frames up to the next `TURN_COMPLETE`, or to the end of the stream.
    pub async fn frames(&mut self) -> Frames {
        let mut frames: Vec<Value> = Vec::new();
        let reading = async {
            while frames.last().is_none_or(|frame| frame["kind"] != "TURN_COMPLETE") {
                let Some(chunk) = self.stream.next().await else { break };
                let chunk = String::from_utf8(chunk.unwrap().to_vec()).unwrap();
                let data = chunk.lines().filter_map(|line| line.strip_prefix("data: "));
                frames.extend(data.map(|data| serde_json::from_str::<Value>(data).unwrap()));
            }
        };
        tokio::time::timeout(Duration::from_secs(3_600), reading).await.expect("the turn should complete");
        Frames(frames)
    }
}

impl Frames {
    pub fn texts(&self, kind: &str) -> Vec<&str> {
        self.0.iter().filter(|frame| frame["kind"] == kind).map(|frame| text(&frame["text"])).collect()
    }

    pub fn payloads(&self, kind: &str) -> Vec<Value> {
        self.texts(kind).into_iter().map(|text| serde_json::from_str(text).unwrap()).collect()
    }
}

async fn read(response: Response) -> (u16, Value) {
    let status = response.status().as_u16();
    let bytes = to_bytes(response.into_body(), usize::MAX).await.unwrap();
    (status, serde_json::from_slice(&bytes).unwrap_or_default())
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
