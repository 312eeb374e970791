//! The report as JSON. Its fields are public, so a later release may add to them and never renames one.

use itertools::Itertools;
use model::cases::Evidence;
use serde_json::{Value, json};

use super::JobReport;

const VERSION: u32 = 1;

pub fn text(report: &JobReport) -> String {
    let file = json!({
        "version": VERSION,
        "command": report.command,
        "exit_code": report.exit() as u8,
        "summary": report.finding,
        "runs": report.runs(),
        "likely_cost": report.cost().map(|dollars| (dollars * 1e6).round().abs() / 1e6),
        "doubts": report.doubts(),
        "warnings": report.ending.warnings,
        "left_behind": report.ending.left_behind,
        report.entries_key: report.entries.iter().map(|entry| &entry.json).collect_vec(),
    });
    format!("{file:#}\n")
}

/// `New hand-off` becomes `new_hand_off`.
pub fn snake_case(label: &str) -> String {
    label.to_ascii_lowercase().replace([' ', '-'], "_")
}

/// The fields of two objects.
pub fn joined(first: Value, second: Value) -> Value {
    [first, second].iter().filter_map(Value::as_object).flatten().map(|(key, value)| (key, value.clone())).collect()
}

pub fn of_turn(turn: &Evidence) -> Value {
    let actions = turn.deeds.iter().filter(|deed| deed.kind.is_action());
    json!({
        "sent": turn.sent,
        "outcome": snake_case(turn.label()),
        "cause": turn.reason,
        "reply": turn.reply,
        "tools": turn.tools,
        "actions": actions.map(|deed| json!({ "tool": deed.tool, "arguments": deed.parsed_arguments() })).collect_vec(),
        "caveats": turn.caveats(),
    })
}
