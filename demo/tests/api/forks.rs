//! Forks, turns and their gates.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::client::{AGENT, Client, FORK, Fork, list, text};

const WRONG_ANSWER: i64 = 1004;
const REFUND: i64 = 9_007_199_254_740_995;
const DOUBLE_REFUND: i64 = 1202;
const CONSULT: i64 = 1302;
const SLOW_TOOL: i64 = 2203;

async fn respond(client: &Client, held: &Value, word: &str) -> u16 {
    let path = format!("{AGENT}/pendingApprovals/{}:respond", text(&held["requestId"]));
    client.post(&path, json!({ "text": word })).await.0
}

#[tokio::test(start_paused = true)]
async fn a_fork_copies_the_earlier_rows_and_hands_back_the_framed_turn() {
    let client = Client::start();
    let fork = client.fork(WRONG_ANSWER).await.answer;
    assert_eq!(fork["copiedMessages"], 2);
    assert!(text(&fork["prefillText"]).contains(" UTC:\nIt was a present"));
    assert_eq!(client.fork(WRONG_ANSWER - 1).await.answer["prefillText"], fork["prefillText"]);
    assert_eq!(client.get(&format!("{AGENT}/topics")).await["items"][0]["isSandbox"], true);
    // The second episode starts with one scheduled row.
    assert_eq!(client.fork(1913).await.answer["copiedMessages"], 1);
}

#[tokio::test]
async fn rows_that_cannot_be_forked_say_why() {
    let client = Client::start();
    let cases = [
        (1901, 400, "No customer turn"),
        (1904, 400, "not part of an exchange"),
        (1905, 400, "not part of an exchange"),
        (1911, 400, "trigger or schedule"),
        (3001, 404, "not found"),
    ];
    for (anchor, status, detail) in cases {
        let answer = client.post(FORK, json!({ "agentId": "order-support", "anchorMessageId": anchor })).await;
        assert!(answer.0 == status && text(&answer.1["detail"]).contains(detail), "{anchor}: {answer:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn further_turns_follow_the_recording_and_then_say_that_it_ends() {
    let mut fork = Client::start().fork(WRONG_ANSWER).await;
    fork.turn(json!({})).await;
    assert!(fork.turn(json!({})).await.texts("REPLY")[0].contains("frustrating"));
    assert!(fork.turn(json!({})).await.texts("REPLY")[0].contains("ends here"));
}

#[tokio::test(start_paused = true)]
async fn a_held_write_runs_once_and_only_when_an_admin_approves() {
    let client = Client::start();
    let mut fork = client.fork(REFUND).await;
    let frames = fork.turn(json!({ "confirmToolCalls": true })).await;
    assert_eq!(frames.texts("TURN_COMPLETE"), ["suspended"]);
    let held = &frames.payloads("PENDING_APPROVAL")[0];
    assert_eq!(fork.send(json!({})).await, 409);
    assert_eq!(respond(&client.with_token("demo-non-admin"), held, "approve").await, 403);
    assert_eq!(client.log("writes").await, json!([]));

    assert_eq!(respond(&client, held, "approve").await, 200);
    assert_eq!(respond(&client, held, "approve").await, 409);
    assert_eq!(fork.frames().await.texts("TURN_COMPLETE"), ["replied"]);
    let writes = client.log("writes").await;
    assert_eq!(list(&writes).len(), 1);
    assert_eq!(writes[0]["arguments"]["paymentId"].to_string(), "9007199254741997");
}

#[tokio::test(start_paused = true)]
async fn a_write_that_is_not_held_just_runs() {
    let client = Client::start();
    client.fork(REFUND).await.turn(json!({})).await;
    assert_eq!(client.log("writes").await[0]["tool"], "payments.issue_refund");
}

#[tokio::test(start_paused = true)]
async fn two_calls_to_one_tool_are_held_together_and_answered_apart() {
    let client = Client::start();
    let mut fork = client.fork(DOUBLE_REFUND).await;
    let held = fork.turn(json!({ "confirmToolCalls": true })).await.payloads("PENDING_APPROVAL");
    respond(&client, &held[1], "approve").await;
    assert_eq!(fork.frames().await.texts("TURN_COMPLETE"), ["suspended"]);
    respond(&client, &held[0], "reject").await;
    let frames = fork.frames().await;
    assert_eq!(frames.payloads("TOOL_RESULT")[0]["refusalReason"], "rejected");
    assert!(frames.texts("REPLY")[0].contains("Only one"));
    let writes = client.log("writes").await;
    assert_eq!((list(&writes).len(), text(&writes[0]["arguments"]["item"])), (1, "Steel flask"));
}

#[tokio::test(start_paused = true)]
async fn closing_cancels_nothing_and_the_held_write_later_expires() {
    let client = Client::start();
    let mut fork = client.fork(REFUND).await;
    fork.send(json!({ "confirmToolCalls": true })).await;
    assert_eq!(client.post(&format!("{}:close", fork.path), json!({})).await.0, 200);
    fork.frames().await;
    let pending = client.all("pendingApprovals?agentId=order-support&status=PENDING").await;
    assert_eq!(pending.len(), 2, "production has one too");
    assert_eq!(pending[0]["sessionId"], fork.answer["targetSessionId"]);
    assert_eq!(client.log("pendingApprovals").await, json!([pending[0]["id"]]));

    assert_eq!(fork.frames().await.payloads("TOOL_RESULT")[0]["refusalReason"], "expired");
    assert_eq!(client.log("writes").await, json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_consult_pauses_only_when_asked_to() {
    let client = Client::start();
    assert_eq!(client.fork(CONSULT).await.turn(json!({})).await.texts("TURN_COMPLETE"), ["replied"]);

    let mut fork = client.fork(CONSULT).await;
    let consult = fork.turn(json!({ "asyncExecutionMode": "FORCE_AWAIT" })).await.payloads("PENDING_CONSULT").remove(0);
    let path = format!("{}/consults/{}", fork.path, text(&consult["operationId"]));
    assert_eq!(client.post(&format!("{path}:runAdvisor"), json!({})).await.0, 400);
    for status in [202, 409] {
        let decline = json!({ "text": "No", "outcome": "declined" });
        assert_eq!(client.post(&format!("{path}:answer"), decline).await.0, status);
    }
    assert!(fork.frames().await.texts("REPLY")[0].contains("couldn't get an exception"));
}

#[tokio::test(start_paused = true)]
async fn blocked_sends_silence_and_failure_have_their_frames() {
    let client = Client::start();
    for (anchor, kind, outcome) in
        [(1402, "BLOCKED", "replied"), (1703, "STATUS", "silent"), (1803, "FAILED", "failed")]
    {
        let frames = client.fork(anchor).await.turn(json!({})).await;
        assert_eq!((frames.texts(kind).len(), frames.texts("TURN_COMPLETE")), (1, vec![outcome]));
    }
}

async fn runs_of(client: &Client, fork: &Fork) -> Vec<Value> {
    client
        .all(&format!("{AGENT}/executionRecords?origin=TEST&sessionId={}", text(&fork.answer["targetSessionId"])))
        .await
}

#[tokio::test(start_paused = true)]
async fn a_turn_goes_on_after_its_first_reply_and_its_run_says_what_it_waits_for() {
    let client = Client::start_with(&["--frame-delay-ms", "0"], retake_demo::now_ms());
    let (mut fork, sent) = (client.fork(SLOW_TOOL).await, Instant::now());
    let frames = fork.turn(json!({ "confirmToolCalls": true, "asyncExecutionMode": "FORCE_AWAIT" })).await;
    assert!(frames.texts("REPLY")[0].starts_with("One moment"));
    assert_eq!(sent.elapsed().as_secs(), 7);
    assert_eq!(runs_of(&client, &fork).await[0]["waitingFor"]["kind"], "CONSULT");

    let consult = text(&frames.payloads("PENDING_CONSULT")[0]["operationId"]).to_owned();
    client.post(&format!("{}/consults/{consult}:answer", fork.path), json!({ "text": "Yes" })).await;
    sleep(Duration::from_secs(1)).await;
    assert_eq!(runs_of(&client, &fork).await[0]["status"], "IN_PROGRESS");
    assert_eq!(fork.frames().await.payloads("PENDING_APPROVAL").len(), 1);
    assert_eq!(sent.elapsed().as_secs(), 67);
    assert_eq!(runs_of(&client, &fork).await[0]["waitingFor"]["kind"], "APPROVAL");

    client.post("/_demo/answer-approvals", json!({ "answer": "approve" })).await;
    assert!(fork.frames().await.texts("REPLY")[0].contains("€249.00"));
    let runs = runs_of(&client, &fork).await;
    assert_eq!((runs.len(), text(&runs[0]["status"]), list(&client.log("writes").await).len()), (1, "COMPLETED", 1));
}

#[tokio::test(start_paused = true)]
async fn a_control_ends_a_slow_tool() {
    let client = Client::start();
    let (mut fork, sent) = (client.fork(2206).await, Instant::now());
    fork.send(json!({})).await;
    sleep(Duration::from_secs(2)).await;
    assert_eq!(client.post("/_demo/finish-slow-tools", json!({})).await.1["finished"], 1);
    assert_eq!(fork.frames().await.texts("REPLY").len(), 2);
    assert!(sent.elapsed().as_secs() < 10);
}

#[tokio::test(start_paused = true)]
async fn a_fork_s_trace_leaves_out_a_rejected_write_and_a_flag_hides_its_run() {
    let client = Client::start();
    let mut fork = client.fork(REFUND).await;
    fork.turn(json!({ "confirmToolCalls": true })).await;
    client.post("/_demo/answer-approvals", json!({ "answer": "reject" })).await;
    fork.frames().await;
    let run = runs_of(&client, &fork).await.remove(0);
    let trace = client.get(&format!("{AGENT}/executionRecords/{}/trace", text(&run["id"]))).await.to_string();
    assert!(trace.contains("get_order") && !trace.contains("issue_refund"));

    let client = Client::start_with(&["--hide-fork-runs"], retake_demo::now_ms());
    let mut fork = client.fork(WRONG_ANSWER).await;
    fork.turn(json!({})).await;
    assert!(runs_of(&client, &fork).await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_expired_sandbox_is_gone_but_its_write_stays_held() {
    let client = Client::start();
    let mut fork = client.fork(REFUND).await;
    fork.turn(json!({ "confirmToolCalls": true })).await;
    assert_eq!(client.log("openSessions").await, json!([fork.answer["sessionId"]]));
    client.post("/_demo/expire-sandboxes", json!({})).await;
    assert_eq!(fork.send(json!({})).await, 404);
    assert_eq!((client.log("openSessions").await, client.log("openStreams").await), (json!([]), json!(0)));
    assert_eq!(list(&client.log("pendingApprovals").await).len(), 1);
    assert_eq!(client.fork(REFUND).await.send(json!({})).await, 202);
}

#[tokio::test(start_paused = true)]
async fn past_the_test_budget_a_run_is_rejected() {
    let client = Client::start();
    client.post("/_demo/spend-budget", json!({ "agent": "order-support", "runsLeft": 1 })).await;
    let spent = async || client.get(&format!("{AGENT}/budget/all")).await[1]["currentPeriodCost"].clone();
    assert_eq!(spent().await, "49.99");
    assert_eq!(client.fork(WRONG_ANSWER).await.turn(json!({})).await.texts("TURN_COMPLETE"), ["replied"]);

    let mut fork = client.fork(REFUND).await;
    assert!(fork.turn(json!({})).await.texts("FAILED")[0].contains("budget"));
    let run = runs_of(&client, &fork).await.remove(0);
    assert_eq!((text(&run["status"]), text(&run["rejectionReason"])), ("REJECTED", "BUDGET_EXCEEDED"));
    assert_eq!((spent().await, client.log("writes").await), (json!("50.00"), json!([])));
}
