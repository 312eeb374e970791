//! Which step of a trace is the cause.

use api::error::ApiError;
use model::failures::{
    reading::{Gap, Reading},
    view::Kind,
};
use serde_json::{Value, json};

use super::{read, tool};
use crate::samples::status;

fn step(kind: &str, error: &str, steps: Value) -> Value {
    json!({ "type": kind, "displayName": kind, "status": "ERROR", "error": error, "steps": steps })
}

fn errors(kind: Kind, steps: Value) -> Vec<String> {
    let Reading::Errors(errors) = read(kind, steps) else { return Vec::new() };
    errors.iter().map(|error| format!("{}: {}", error.source, error.example)).collect()
}

#[test]
fn a_tool_error_that_is_repeated_or_wrapped_counts_once_under_its_tool() {
    let refund = || tool("issue_refund", "Card declined");
    for outer in ["Card declined", "Step failed: Card declined", "crm.issue_refund gave up", "A tool call failed.", ""]
    {
        let nested = json!([step("FLOW_STEP", "A step failed.", json!([step("LLM_STEP", outer, json!([refund()]))]))]);
        assert_eq!(errors(Kind::Runs, nested), ["crm.issue_refund: Card declined"], "{outer}");
    }
    let beside = json!([refund(), step("LLM_STEP", "Stopped: Card declined", json!([]))]);
    assert_eq!(errors(Kind::Runs, beside), ["crm.issue_refund: Card declined"]);
    let in_a_flow = json!([step("FLOW_STEP", "Could not respond", json!([refund()]))]);
    assert_eq!(errors(Kind::Runs, in_a_flow), ["crm.issue_refund: Card declined"]);
}

#[test]
fn a_tool_error_that_the_run_got_past_is_not_its_cause() {
    let model = step("LLM_STEP", "Provider answered 429", json!([tool("find", "Not found")]));
    assert_eq!(errors(Kind::Runs, json!([model])), ["LLM_STEP: Provider answered 429"]);
    let flow = step("FLOW_STEP", "Too many turns", json!([tool("find", "Not found"), { "status": "SUCCESS" }]));
    assert_eq!(errors(Kind::Runs, json!([flow])), ["FLOW_STEP: Too many turns"]);
}

#[test]
fn each_failed_call_is_a_tool_error_but_not_a_tool_that_wraps_one() {
    let mut consult = tool("consult", "The advisor failed: Not found");
    consult["steps"] = json!([tool("find", "Not found")]);
    let trace = json!([{ "steps": [consult, { "type": "TOOL", "status": "SUCCESS" }, tool("pay", "")] }]);
    assert_eq!(errors(Kind::Tools, trace), ["crm.find: Not found", "crm.pay: "]);
}

#[test]
fn a_trace_with_nothing_to_show_says_why() {
    assert_eq!(read(Kind::Runs, json!([step("FLOW_STEP", " ", json!([]))])), Reading::Gap(Gap::NoErrorText));
    assert_eq!(read(Kind::Tools, json!([])), Reading::Gap(Gap::NoFailedTool));
    let gaps = [status(404), status(403), ApiError::TooLarge, status(429), status(500)].map(|error| Gap::of(&error));
    assert_eq!(gaps, [Some(Gap::NotFound), Some(Gap::Forbidden), Some(Gap::Unreadable), None, None]);
}

#[test]
fn only_the_start_of_a_long_error_is_kept() {
    let kept = errors(Kind::Runs, json!([step("LLM_STEP", &"é".repeat(100_000), json!([]))]));
    assert!(kept[0].ends_with("é…") && kept[0].len() < 1_000);
}

#[test]
fn a_stack_trace_is_known_and_shown_by_its_exception() {
    let python = "  File \"/app/agent.py\", line 12, in run\n    return step(order)\n".repeat(200);
    let java = "\n\tat shop.Orders.find(Orders.java:12)".repeat(200);
    let read = |error: String| match super::failed_with(&error) {
        Some(Reading::Errors(errors)) => (errors[0].example.clone(), errors[0].pattern.clone()),
        other => panic!("{other:?}"),
    };
    let [key, timeout] = ["KeyError: 'email'", "TimeoutError: read timed out"]
        .map(|exception| read(format!("Traceback (most recent call last):\r\n{python}{exception}\n")));
    assert_eq!([key.0, timeout.0], ["KeyError: 'email'", "TimeoutError: read timed out"]);
    assert_ne!(key.1, timeout.1);
    assert_eq!(read(format!("ToolError{java}\nCaused by: no route{java}")).0, "ToolError\nCaused by: no route");
}
