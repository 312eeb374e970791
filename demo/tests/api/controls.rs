//! The controls that browser tests rely on.

use std::time::Duration;

use axum::body::to_bytes;
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::client::{Client, list, text};

#[tokio::test(start_paused = true)]
async fn frames_during_a_dropped_stream_are_lost_but_the_reply_is_recorded() {
    let client = Client::start();
    let (mut fork, other) = (client.fork(1004).await, client.fork(1004).await);
    drop(other);
    assert_eq!((client.log("openStreams").await, client.log("mostOpenStreams").await), (json!(1), json!(2)));

    client.post("/_demo/drop-streams", json!({})).await;
    assert!(fork.turn(json!({})).await.texts("REPLY").is_empty());
    sleep(Duration::from_secs(10)).await;
    let recorded = client.all(&format!("{}/messages?", fork.path)).await;
    assert!(text(&recorded[1]["text"]).contains("30 days"));
    assert_eq!(client.all(&format!("{}/messages?since={}", fork.path, recorded[0]["at"])).await, recorded[1..]);
}

#[tokio::test]
async fn a_session_token_works_until_it_is_expired() {
    let client = Client::start().with_token("demo-session-1");
    assert_eq!(client.status("agents").await, 200);
    client.post("/_demo/expire-token", json!({ "token": "demo-session-1" })).await;
    assert_eq!(client.status("agents").await, 401);
    assert_eq!(
        client.log("requests").await[1],
        json!({ "method": "GET", "path": "/v1/tenants/demo/agents", "body": "" })
    );
}

#[tokio::test(start_paused = true)]
async fn each_fault_strikes_as_often_as_asked() {
    let client = Client::start();
    // The status, and whether the body can be read within 32 MB.
    let cases = [
        ("unauthorized", 401, true),
        ("forbidden", 403, true),
        ("forbidden-plain", 403, true),
        ("rate-limited", 429, true),
        ("rate-limited-retry-after", 429, true),
        ("server-error", 500, true),
        ("bad-gateway-html", 502, true),
        ("empty-body", 500, true),
        ("wrong-types", 200, true),
        ("slow", 200, true),
        ("cut-body", 200, false),
        ("connection-reset", 502, false),
        ("oversized", 200, false),
    ];
    for (fault, status, is_readable) in cases {
        client.post("/_demo/faults", json!({ "path": "/agents", "fault": fault, "times": 1 })).await;
        let answer = client.send("GET", "agents", None).await;
        assert_eq!(answer.status(), status, "{fault}");
        assert_eq!(to_bytes(answer.into_body(), 32 << 20).await.is_ok(), is_readable, "{fault}");
        assert!(client.get("agents").await["items"].is_array(), "{fault}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_fault_skips_the_work_unless_it_comes_after() {
    for (after, writes) in [(false, 0), (true, 1)] {
        let client = Client::start();
        let fork = client.fork(9_007_199_254_740_995).await;
        let rule = json!({ "method": "POST", "path": "/turns", "fault": "no-answer", "after": after });
        client.post("/_demo/faults", rule).await;
        assert!(timeout(Duration::from_secs(60), fork.send(json!({}))).await.is_err());
        assert_eq!(list(&client.log("writes").await).len(), writes);
    }
}

#[tokio::test]
async fn the_last_page_token_repeats_until_the_fault_is_cleared() {
    let client = Client::start();
    client.post("/_demo/faults", json!({ "path": "/agents", "fault": "repeating-page-token" })).await;
    let token = client.get("agents?pageSize=3").await["nextPageToken"].clone();
    let last_page = format!("agents?pageSize=3&pageToken={}", text(&token).replace('+', "%2B"));
    assert_eq!(client.get(&last_page).await["nextPageToken"], token);
    client.send("DELETE", "/_demo/faults", None).await;
    assert!(client.get(&last_page).await["nextPageToken"].is_null());
}
