//! Errors, searches and health.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::client::{AGENT, Client, DAY, list, text};

async fn runs(client: &Client, query: &str) -> Vec<Value> {
    client.all(&format!("{AGENT}/executionRecords?{query}")).await
}

async fn flow_step(client: &Client, run: &Value) -> Value {
    client.get(&format!("{AGENT}/executionRecords/{}/trace", text(&run["id"]))).await["trace"]["traces"][0].clone()
}

fn has_failed_tool(flow: &Value) -> bool {
    flow["steps"].as_array().into_iter().flatten().any(|step| step["type"] == "TOOL" && step["error"].is_string())
}

#[tokio::test]
async fn the_spike_has_two_causes_whose_texts_differ_from_run_to_run() {
    let client = Client::start();
    let failed = runs(&client, "status=FAILED&agentRevision=5").await;
    let mut errors = HashSet::new();
    for run in &failed {
        errors.insert(text(&flow_step(&client, run).await["error"]).to_owned());
    }
    assert!(errors.len() + 3 > failed.len());
    let beginnings: HashSet<_> = errors.iter().map(|error| &error[..14]).collect();
    assert_eq!(beginnings, HashSet::from(["The prompt has", "The model did "]));
}

#[tokio::test]
async fn the_tool_error_filter_finds_just_the_runs_with_a_failed_tool_step() {
    let client = Client::start();
    let window = format!("startTime={}", client.now - 3 * DAY);
    let mut expected = Vec::new();
    for run in runs(&client, &window).await {
        if run["status"] != "REJECTED" && has_failed_tool(&flow_step(&client, &run).await) {
            expected.push(run);
        }
    }
    assert_eq!(runs(&client, &format!("{window}&withToolErrors=true")).await, expected);
    assert!(["COMPLETED", "FAILED"].iter().all(|status| expected.iter().any(|run| run["status"] == *status)));
}

#[tokio::test]
async fn a_search_needs_a_short_window_and_reads_only_the_subject_of_a_failed_run() {
    let client = Client::start();
    let since = |days| format!("startTime={}&endTime={}", client.now - days * DAY, client.now);
    for window in [String::new(), since(32)] {
        assert_eq!(client.status(&format!("{AGENT}/executionRecords?query=jacket&{window}")).await, 400);
    }
    for (query, found) in [("STILL+return+it", 1), ("no+longer+return", 1), ("Norwegian", 1), ("no+fallback", 0)] {
        assert_eq!(runs(&client, &format!("query={query}&{}", since(31))).await.len(), found, "{query}");
    }
    assert!(runs(&client, "runType=CONSULT").await.is_empty());
    let scheduled = runs(&client, &format!("triggerType=SCHEDULER&{}", since(2))).await;
    assert!(!scheduled.is_empty() && scheduled.iter().all(|run| run["trigger"]["kind"] == "SCHEDULER"));
}

#[tokio::test]
async fn a_record_says_why_it_waits_never_ran_or_was_not_delivered() {
    let client = Client::start();
    assert_eq!(runs(&client, "status=WAITING_FOR_ASYNC").await[0]["waitingFor"]["kind"], "APPROVAL");
    assert!(runs(&client, "status=REJECTED").await[0]["rejectionDetail"].is_string());
    let run = runs(&client, &format!("query=I+will+write+as+soon&startTime={}", client.now - DAY)).await.remove(0);
    assert_eq!(run["deliveryStatus"], "FAILED");
    assert!(text(&run["totalCost"]).parse::<f64>().unwrap() > 0.0);
}

#[tokio::test]
async fn customers_are_found_only_with_the_ambient_tier() {
    let client = Client::start();
    assert!(client.all("participants?query=maya").await.is_empty());
    assert_eq!(client.all("participants?query=school").await.len(), 1);
    let found = client.all("participants?query=maya.okonkwo@&tier=CURATED&tier=AMBIENT").await;
    let search = format!("{AGENT}/topics:search?query=a&participantId={}", text(&found[0]["id"]));
    assert_eq!(list(&client.get(&search).await["items"]).len(), 1);
    assert_eq!(client.with_token("demo-no-names").status("participants").await, 403);
}

#[tokio::test]
async fn one_credential_is_broken_and_a_control_breaks_a_model_key() {
    let client = Client::start();
    assert_eq!(client.get("agents/gear-advisor/credentialHealth").await["items"][0]["health"], "REAUTH_REQUIRED");
    assert_eq!(client.get(&format!("{AGENT}/llmConfigHealth")).await["unhealthyCount"], 0);
    client.post("/_demo/health", json!({ "agent": "order-support", "of": "model", "health": "INVALID_API_KEY" })).await;
    assert_eq!(client.get(&format!("{AGENT}/llmConfigHealth")).await["unhealthyCount"], 1);
}

#[tokio::test]
async fn tool_usage_counts_the_calls_of_its_window() {
    let client = Client::start();
    let refunds = async |query: String| {
        let usage = client.get(&format!("{AGENT}/toolUsage?{query}")).await;
        let row = list(&usage["tools"]).iter().find(|row| row["toolKey"] == "payments.issue_refund").cloned();
        row.map(|row| row["invocations"].as_u64().unwrap())
    };
    assert!(refunds(String::new()).await >= Some(3));
    assert_eq!(refunds("origin=TEST".into()).await, None);
    assert_eq!(refunds(format!("from={}", client.now + DAY)).await, None);
}
