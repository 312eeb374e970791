//! What a transcript says about the run behind a turn.

use api::ids::MessageId;
use model::runs::turns::{ToolCount, UnansweredTurn, tool_counts};
use serde_json::json;

use super::tool;
use crate::samples::{message, rows, wire};

#[test]
fn each_tool_is_named_once_and_those_that_failed_come_first() {
    let sound = |name: &str| json!({ "type": "TOOL", "displayName": name, "status": "SUCCESS" });
    let calls =
        [sound("find"), tool("pay", "Declined"), sound("crm.pay"), sound("find"), sound("note"), tool("mail", "")];
    let counts = tool_counts(&wire::<Vec<_>>(json!([{ "steps": calls }])));
    let labels: Vec<String> = counts.iter().map(ToolCount::label).collect();
    assert_eq!(labels, ["crm.pay failed 1 of 2", "crm.mail failed", "find ×2", "note"]);
}

#[test]
fn a_customers_turn_is_unanswered_unless_the_agent_wrote_the_next_row() {
    let authors = ["PARTICIPANT", "AGENT", "PARTICIPANT", "PARTICIPANT", "HUMAN_OPERATOR", "PARTICIPANT"];
    let rows = rows((0..).zip(authors).map(|(id, by)| message(id, by, "Hi", json!({ "createdAt": 9_000 }))).collect());
    let unanswered: Vec<_> = (0..6).filter_map(|id| UnansweredTurn::at(&rows, MessageId(id))).collect();
    assert_eq!(unanswered.iter().map(|turn| turn.message.0).collect::<Vec<_>>(), [2, 3, 5]);
    assert_eq!((unanswered[0].filter().from, unanswered[0].filter().to), (Some(7_000), Some(609_001)));
}
