//! What each fault looks like on the wire.

use std::{convert::Infallible, io, iter, time::Duration};

use axum::{
    Json,
    body::{Body, Bytes, to_bytes},
    extract::Query,
    http::{
        Method, StatusCode, Uri,
        header::{CONTENT_TYPE, LOCATION, RETRY_AFTER},
    },
    response::{AppendHeaders, Html, IntoResponse, Response},
};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    api::{
        SCOPES,
        paging::{Paging, token_for},
        required_scope,
    },
    problem::Problem,
};

const JSON: &str = "application/json";
const EVENT_STREAM: &str = "text/event-stream";
const START_OF_A_FRAME: &str = "event: reply\ndata: {\"kind\":\"REPLY\",\"at\":1,\"text\":\"";
const START_OF_A_BODY: &str = "{\"items\":[],\"note\":\"";

pub fn forbidden(method: &Method, path: &str) -> Response {
    let required = required_scope(method, path);
    let granted: Vec<_> = SCOPES.into_iter().filter(|scope| *scope != required).collect();
    Problem::insufficient_scope(required, &granted).into_response()
}

pub fn rate_limited(says_when_to_retry: bool) -> Response {
    let problem = Problem::new(StatusCode::TOO_MANY_REQUESTS, "The workspace has made too many requests.");
    (says_when_to_retry.then_some([(RETRY_AFTER, "1")]), problem).into_response()
}

pub fn server_error() -> Response {
    Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "An unexpected error occurred.").into_response()
}

pub fn bad_gateway_html() -> Response {
    let page = "<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>";
    (StatusCode::BAD_GATEWAY, Html(page)).into_response()
}

pub fn cut_body(is_stream: bool) -> Response {
    let (content_type, start) = opening(is_stream);
    ([(CONTENT_TYPE, content_type)], die_after(start)).into_response()
}

/// A browser silently sends a request again, even a POST, when a reused connection dies before the first byte of the
/// answer. So a head that browsers refuse goes out first: `fetch` fails as it does on a reset, and exactly once.
pub fn connection_reset() -> Response {
    (StatusCode::BAD_GATEWAY, AppendHeaders([(LOCATION, "/a"), (LOCATION, "/b")]), die_after("")).into_response()
}

pub fn wrong_types(is_stream: bool) -> Response {
    if is_stream {
        let frame = "event: reply\ndata: {\"kind\":7,\"text\":{},\"at\":\"now\"}\n\n";
        return ([(CONTENT_TYPE, EVENT_STREAM)], frame).into_response();
    }
    // The main key of every kind of answer, so that one body is wrong for all of them.
    Json(json!({
        "id": [], "items": "none", "points": "many", "window": 7, "scopes": 7, "steps": "one", "trace": "lost",
        "displayName": {}, "status": {}, "sessionId": {}, "participantId": [], "hasDraft": "perhaps",
    }))
    .into_response()
}

/// Valid, and sent without a length, so that a client must count as it reads.
pub fn oversized(is_stream: bool) -> Response {
    let (content_type, start) = opening(is_stream);
    let padding = iter::repeat_n(Bytes::from(vec![b'x'; 1024 * 1024]), if is_stream { 9 } else { 33 });
    let chunks = iter::once(Bytes::from(start)).chain(padding).chain([Bytes::from("\"}\n\n")]);
    ([(CONTENT_TYPE, content_type)], Body::from_stream(stream::iter(chunks.map(Ok::<_, Infallible>)))).into_response()
}

/// The last page of a list names itself as the next.
pub async fn repeat_last_page_token(answer: Response, uri: &Uri) -> Response {
    if answer.headers().get(CONTENT_TYPE).is_none_or(|content_type| content_type != JSON) {
        return answer;
    }
    let bytes = to_bytes(answer.into_body(), usize::MAX).await.unwrap_or_default();
    let mut body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if let Some(token @ Value::Null) = body.get_mut("nextPageToken") {
        let requested = Query::<Paging>::try_from_uri(uri).ok().and_then(|paging| paging.0.page_token);
        *token = json!(requested.unwrap_or_else(|| token_for(0)));
    }
    Json(body).into_response()
}

fn opening(is_stream: bool) -> (&'static str, &'static str) {
    if is_stream { (EVENT_STREAM, START_OF_A_FRAME) } else { (JSON, START_OF_A_BODY) }
}

fn die_after(start: &'static str) -> Body {
    let death = async {
        // Lets the start reach the client first.
        sleep(Duration::from_millis(50)).await;
        Err(io::Error::from(io::ErrorKind::ConnectionReset))
    };
    Body::from_stream(stream::iter([Ok(start)]).chain(stream::once(death)))
}
