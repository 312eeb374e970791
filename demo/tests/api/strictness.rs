//! The demo refuses what the API refuses.

use serde_json::json;

use crate::client::{AGENT, Client, FORK, list, text};

#[tokio::test]
async fn tokens_are_bound_to_a_workspace_and_to_scopes() {
    let client = Client::start();
    assert_eq!(client.with_token("other").status("auth/health").await, 401);
    assert_eq!(client.status("/v1/tenants/other/auth/health").await, 403);
    assert_eq!(client.status("/v1/tenants/nowhere/auth/health").await, 404);

    let reader = client.with_token("demo-read-only");
    assert!(!list(&reader.get("auth/health").await["scopes"]).contains(&json!("agents:test")));
    let (status, problem) = reader.post(FORK, json!({ "agentId": "order-support", "anchorMessageId": 1004 })).await;
    assert_eq!(
        (status, text(&problem["error"]), text(&problem["required"])),
        (403, "insufficient_scope", "agents:test")
    );
}

#[tokio::test]
async fn bodies_refuse_unknown_keys_and_wrong_types() {
    let client = Client::start();
    for body in [
        json!({ "agentId": "order-support", "anchorMessageId": "1004" }),
        json!({ "agentId": "order-support", "anchorMessageId": 1004.5 }),
        json!({ "agentId": "order-support", "anchorMessageId": 1004, "topicId": "wrong-return-window" }),
    ] {
        let (status, problem) = client.post(FORK, body).await;
        assert_eq!((status, &problem["status"]), (400, &json!(400)));
    }
    assert_eq!(client.fork(1004).await.send(json!({ "holdWrites": true })).await, 400);
}

#[tokio::test]
async fn queries_refuse_bad_values() {
    let client = Client::start();
    for path in [
        "revisions/*/reliabilityTimeseries?interval=hour",
        "revisions/*/reliabilityTimeseries?from=5&to=5",
        "revisions/latest/reliabilityTimeseries",
        "executionRecords?status=BROKEN",
        "topics?state=open",
        "topics?pageToken=skip+a=",
        "topics?pageSize=-1",
    ] {
        assert_eq!(client.status(&format!("{AGENT}/{path}")).await, 400, "{path}");
    }
}

#[tokio::test]
async fn pages_hold_ten_rows_by_default_and_a_hundred_at_most() {
    let client = Client::start();
    for (query, size) in [("", 10), ("pageSize=37", 37), ("pageSize=500", 100)] {
        assert_eq!(list(&client.get(&format!("{AGENT}/topics?{query}")).await["items"]).len(), size);
    }
    let total = client.get(&format!("{AGENT}/topics")).await["totalCount"].clone();
    assert_eq!(total, client.all(&format!("{AGENT}/topics?")).await.len());
    assert_eq!(client.get(&format!("{AGENT}/topics:search?query=ORDER&limit=80")).await["totalCount"], 50);
}

#[tokio::test]
async fn only_an_agent_with_a_draft_can_show_or_run_one() {
    let client = Client::start();
    let purpose = json!({ "runKind": "CONVERSATION" });
    let deployed = client.get(&format!("{AGENT}/revisions/6/systemBlocks?runKind=CONVERSATION")).await;
    let (_, draft) = client.post(&format!("{AGENT}/revisions/6/draft:previewSystemBlocks"), purpose.clone()).await;
    assert!(draft.to_string().contains("like a person") && !deployed.to_string().contains("like a person"));
    assert_eq!(client.post("agents/billing-help/revisions/3/draft:previewSystemBlocks", purpose).await.0, 404);

    let (_, fork) = client.post(FORK, json!({ "agentId": "billing-help", "anchorMessageId": 3002 })).await;
    let session = format!("fruxon/sessions/{}", text(&fork["sessionId"]));
    assert_eq!(client.get(&format!("{session}/draft")).await["hasDraft"], false);
    let turn = json!({ "participantId": fork["participantId"], "text": "Hello", "revisionPolicy": "DRAFT" });
    assert_eq!(client.post(&format!("{session}/turns"), turn).await.0, 400);
}
