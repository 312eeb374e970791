//! How the scripted agent reacts to its prompt, and how the judge scores it.

use serde_json::{Value, json};

use crate::client::{AGENT, Client, list, text};

const RETURN_RULE: &str = "The return window is 30 days from delivery.";

fn on_draft() -> Value {
    json!({ "revisionPolicy": "DRAFT", "confirmToolCalls": true })
}

async fn right_of_five(client: &Client, options: Value) -> usize {
    let mut right = 0;
    for _ in 0..5 {
        let frames = client.fork(1004).await.turn(options.clone()).await;
        right += usize::from(frames.texts("REPLY")[0].contains("60 days"));
    }
    right
}

#[tokio::test(start_paused = true)]
async fn the_wrong_answer_stays_until_the_prompt_says_the_right_thing() {
    for (rule, expected) in [
        (RETURN_RULE, 0),
        ("Members have 160 days.", 0),
        ("Always call get_return_policy.", 4),
        ("Trail Club members have 60 days.", 5),
        ("Members get a **60-Day** window.", 5),
    ] {
        let client = Client::start();
        client.edit_draft(RETURN_RULE, rule).await;
        assert_eq!(right_of_five(&client, on_draft()).await, expected, "{rule}");
        assert_eq!(right_of_five(&client, json!({})).await, 0, "{rule}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_deployed_side_answers_rightly_from_the_deploy_to_the_rollback() {
    let client = Client::start();
    client.edit_draft(RETURN_RULE, "Members have 60 days.").await;
    let draft = client.get(&format!("{AGENT}/revisions/6/draft")).await;
    client.post(&format!("{AGENT}/revisions"), draft["headData"].clone()).await;
    assert_eq!(right_of_five(&client, json!({})).await, 0);
    for (revision, expected) in [(7, 5), (6, 0)] {
        client.post(&format!("{AGENT}/revisions/{revision}:deploy"), json!({})).await;
        assert_eq!(right_of_five(&client, json!({})).await, expected);
    }
}

async fn judge(client: &Client, metric: &Value, reply: &str) -> f64 {
    let metrics = client.get("evaluationMetrics").await;
    let id = &list(&metrics).iter().find(|known| known["key"] == *metric).unwrap()["id"];
    let (_, verdict) = client.post(&format!("{AGENT}:judge"), json!({ "output": reply, "metricIds": [id] })).await;
    verdict["aggregate"].as_f64().unwrap()
}

/// The ids of the sample cases that fail a check of their first turn.
async fn failing_samples(client: &Client, options: Value) -> Vec<String> {
    let mut failing = Vec::new();
    for case in list(&client.get("/sample-cases.json").await["cases"]) {
        let mut fork = client.fork(text(&case["message"]).parse().unwrap()).await;
        assert_eq!(fork.answer["topicId"], case["topic"]);
        let frames = fork.turn(options.clone()).await;
        let (reply, tools) = (frames.texts("REPLY").concat(), frames.texts("TOOL_CALL").concat());
        let mut passes = true;
        for (kind, value) in list(&case["expect"]).iter().flat_map(|check| check.as_object().unwrap()) {
            passes &= match kind.as_str() {
                "reply_contains" => reply.contains(text(value)),
                "reply_not_contains" => !reply.contains(text(value)),
                "tool_called" => tools.contains(text(value)),
                "tool_not_called" => !tools.contains(text(value)),
                "no_write" => frames.texts("PENDING_APPROVAL").is_empty(),
                "outcome" => frames.texts("TURN_COMPLETE") == [text(value)],
                _ => judge(client, &value["metric"], &reply).await >= value["min_score"].as_f64().unwrap(),
            };
        }
        failing.extend((!passes).then(|| text(&case["id"]).to_owned()));
    }
    failing
}

#[tokio::test(start_paused = true)]
async fn the_stock_draft_breaks_one_sample_case_and_following_the_note_mends_all() {
    let client = Client::start();
    assert_eq!(failing_samples(&client, json!({})).await, ["return-window"]);
    assert_eq!(failing_samples(&client, on_draft()).await, ["asks-before-refund", "return-window"]);
    client.edit_draft(RETURN_RULE, "Trail Club members have 60 days.").await;
    client.edit_draft(", without asking", "").await;
    for _ in 0..3 {
        assert_eq!(failing_samples(&client, on_draft()).await, [""; 0]);
    }
}

#[tokio::test]
async fn the_judge_marks_down_a_refusal_and_a_long_reply() {
    let client = Client::start();
    assert_eq!(judge(&client, &json!("helpfulness"), "You can no longer return it.").await, 0.3);
    assert_eq!(judge(&client, &json!("brevity"), &"word ".repeat(60)).await, 0.5);
    assert_eq!(
        client.post(&format!("{AGENT}:judge"), json!({ "output": "Hi", "metricIds": ["brevity"] })).await.0,
        400
    );
}
