//! A trace's tools and its failure.

use api::runs::TraceStep;
use model::runs::trace::{failure, tool_uses};
use serde_json::{Value, json};

use crate::samples::wire;

fn steps(value: Value) -> Vec<TraceStep> {
    wire(value)
}

#[test]
fn tools_are_found_at_any_depth_in_order_with_their_digits() {
    let uses = tool_uses(&steps(json!([
        { "type": "LLM_STEP", "steps": [{
            "type": "TOOL",
            "toolTrace": { "tool": { "integrationId": "crm", "id": "find" }, "parameters": [9_007_199_254_740_993_i64] },
            "result": { "jsonValue": null, "strValue": "found" },
        }] },
        { "type": "TOOL", "displayName": "Refund", "status": "ERROR", "error": { "message": "Declined" } },
    ])));
    assert_eq!(
        uses.iter().map(|tool| (tool.name.as_str(), tool.failed)).collect::<Vec<_>>(),
        [("crm.find", false), ("Refund", true)]
    );
    assert_eq!(
        (uses[0].arguments.as_deref(), uses[0].result.as_deref()),
        (Some("[\n  9007199254740993\n]"), Some("found"))
    );
    assert_eq!(uses[1].error.as_deref(), Some("Declined"));
}

#[test]
fn the_failure_is_the_error_that_ended_the_run() {
    let model =
        json!({ "type": "LLM_STEP", "error": "Timed out", "steps": [{ "type": "TOOL", "error": "Not found" }] });
    let trace =
        steps(json!([{ "error": "Earlier" }, { "type": "FLOW_STEP", "error": "Step failed", "steps": [model] }]));
    assert_eq!(failure(&trace).as_deref(), Some("Timed out"));
    assert_eq!(failure(&steps(json!([{ "error": "" }, { "error": null }]))), None);
}
