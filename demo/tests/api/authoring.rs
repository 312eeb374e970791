//! Drafts, publishing and deploys.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::client::{AGENT, Client, HOUR, list, number, text};

const DRAFT: &str = "agents/order-support/revisions/6/draft";
const REVISIONS: &str = "agents/order-support/revisions";

async fn stock_payload(client: &Client) -> Value {
    client.get(DRAFT).await["headData"].clone()
}

#[tokio::test]
async fn a_save_replaces_the_whole_draft_unless_its_version_is_stale() {
    let client = Client::start();
    let payload = stock_payload(&client).await;
    assert!(payload.to_string().contains(r#"{"limit":9007199254740993,"ratio":1.10,"fallback":null}"#));
    assert_eq!(client.put(DRAFT, Some("3"), &payload).await.1["version"], 4);
    assert_eq!(stock_payload(&client).await.to_string(), payload.to_string());

    let fragment = json!({ "comment": "Only this" });
    assert_eq!(client.put(DRAFT, Some("3"), &fragment).await.0, 409);
    assert_eq!(client.put(DRAFT, Some("\"4\""), &fragment).await.0, 400);
    assert_eq!(client.put(DRAFT, None, &fragment).await.0, 200);
    assert_eq!(stock_payload(&client).await, fragment);
    assert_eq!(client.log("requests").await[1]["ifMatch"], "3");
}

#[tokio::test]
async fn a_discarded_draft_is_no_content_and_the_next_starts_at_version_one() {
    let client = Client::start();
    client.send("DELETE", DRAFT, None).await;
    assert_eq!((client.status(DRAFT).await, client.get(&format!("{AGENT}/drafts")).await), (204, json!([])));
    assert_eq!(client.put(DRAFT, Some("3"), &json!({})).await.0, 409);
    client.put(DRAFT, None, &json!({})).await;
    assert_eq!(client.get(&format!("{AGENT}/drafts")).await, json!([{ "baseRevision": 6, "version": 1 }]));
}

#[tokio::test]
async fn publishing_validates_by_field_and_deploys_nothing() {
    let client = Client::start();
    let (status, problem) = client.post(REVISIONS, client.get(&format!("{REVISIONS}/6")).await).await;
    let fields: Vec<_> = problem["errors"].as_object().unwrap().keys().collect();
    assert!(status == 400 && fields == ["agentRevision", "createdBy", "createdAt", "assets"], "{problem}");

    for template in [" \n", "Hello {{sender.name"] {
        let mut payload = stock_payload(&client).await;
        payload["definition"]["systemPrompt"]["template"] = json!(template);
        assert!(client.post(REVISIONS, payload).await.1["errors"]["definition.systemPrompt.template"].is_array());
    }
    assert_eq!(client.post(REVISIONS, stock_payload(&client).await).await.1["revision"], 7);
    assert_eq!(client.get(REVISIONS).await["items"][0]["isCurrent"], false);
    assert_eq!((client.get(AGENT).await["currentRevision"].clone(), client.status(DRAFT).await), (json!(6), 200));
}

#[tokio::test(start_paused = true)]
async fn runs_follow_a_deploy_and_fail_as_often_as_its_revision_does() {
    for (revision, errors) in [(4, 3..=4), (5, 41..=42)] {
        let client = Client::start();
        assert_eq!(client.post(&format!("{REVISIONS}/{revision}:deploy"), json!({})).await.0, 200);
        sleep(Duration::from_secs(100)).await;
        let deploy = client.get(&format!("{REVISIONS}/deploys")).await[0].clone();
        assert_eq!((number(&deploy["previousRevision"]), number(&deploy["targetRevision"])), (6, revision));
        let from = number(&deploy["createdAt"]);
        let series =
            client.get(&format!("{REVISIONS}/{revision}/reliabilityTimeseries?from={from}&to={}", from + HOUR)).await;
        let total = |key| list(&series["points"]).iter().map(|point| number(&point[key])).sum::<i64>();
        assert!(total("executionCount") == 200 && errors.contains(&total("errorCount")), "{series}");
    }
}

#[tokio::test]
async fn a_control_adds_runs() {
    let client = Client::start();
    let failed = async || number(&client.get(&format!("{AGENT}/executionRecords?status=FAILED")).await["totalCount"]);
    let before = failed().await;
    client.post("/_demo/runs", json!({ "agent": "order-support", "runs": 12, "failed": 5 })).await;
    assert_eq!(failed().await, before + 5);
}

#[tokio::test]
async fn a_deploy_that_fails_is_listed_and_changes_nothing() {
    let client = Client::start();
    assert_eq!(client.post(&format!("{REVISIONS}/3:deploy"), json!({})).await.0, 400);
    assert_eq!(client.get(&format!("{REVISIONS}/deploys")).await[0]["status"], "FAILED");
    assert_eq!(client.get(AGENT).await["currentRevision"], 6);
}

#[tokio::test]
async fn each_write_needs_its_scope_and_an_agent_that_is_not_managed() {
    let client = Client::start();
    let payload = stock_payload(&client).await;
    let (operator, developer) = (client.with_token("demo-operator"), client.with_token("demo-developer"));
    assert_eq!(operator.status(DRAFT).await, 200);
    assert_eq!(operator.put(DRAFT, None, &payload).await.1["required"], "drafts:write");
    assert_eq!(operator.post(REVISIONS, payload.clone()).await.1["required"], "revisions:write");
    assert_eq!(developer.post(REVISIONS, payload.clone()).await.0, 200);
    assert_eq!(developer.post(&format!("{REVISIONS}/7:deploy"), json!({})).await.1["required"], "revisions:deploy");

    let managed = "agents/wholesale-desk/revisions";
    assert_eq!(client.put(&format!("{managed}/1/draft"), None, &payload).await.0, 409);
    assert_eq!(client.post(managed, payload).await.0, 409);
    assert_eq!(client.post(&format!("{managed}/1:deploy"), json!({})).await.0, 409);
}

#[tokio::test]
async fn a_preview_takes_an_unsaved_payload_and_reports_a_fault_as_an_object() {
    let client = Client::start();
    let payload = json!({ "definition": { "systemPrompt": { "template": "Fine\nHello {{name" } } });
    let request = json!({ "runKind": "CONVERSATION", "payload": payload });
    let (_, preview) = client.post(&format!("{DRAFT}:previewSystemBlocks"), request).await;
    assert_eq!(text(&preview["error"]["message"]), "A placeholder on line 2 is not closed.");
    assert_eq!(client.get(DRAFT).await["version"], 3);
}
