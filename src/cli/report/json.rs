//! The report as JSON. Its fields are public, so a later release may add to them and never renames one.

use std::io::{self, Write};

use itertools::Itertools;
use model::cases::Evidence;
use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::{Value, json};

use super::{Entry, JobReport};
use crate::output::Output;

const VERSION: u32 = 1;

pub fn write(report: &JobReport, output: &Output, file: &mut dyn Write) -> io::Result<()> {
    let heading = json!({
        "version": VERSION,
        "command": report.command,
        "exit_code": report.exit() as u8,
        "summary": report.finding,
        "runs": report.runs(),
        "likely_cost": report.cost().map(|dollars| (dollars * 1e6).round().abs() / 1e6),
        "doubts": report.doubts(),
        "warnings": report.ending.warnings,
        "left_behind": report.ending.left_behind,
    });
    let mut serializer = serde_json::Serializer::pretty(&mut *file);
    let mut fields = serializer.serialize_map(None)?;
    for (key, value) in without_the_token(heading, output).as_object().into_iter().flatten() {
        fields.serialize_entry(key, value)?;
    }
    fields.serialize_entry(report.entries_key, &OneByOne(&report.entries, output))?;
    fields.end()?;
    writeln!(file)
}

struct OneByOne<'a>(&'a [Entry<'a>], &'a Output);

impl Serialize for OneByOne<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.iter().map(|entry| without_the_token((entry.json)(), self.1)))
    }
}

fn without_the_token(value: Value, output: &Output) -> Value {
    match value {
        Value::String(text) => output.without_the_token(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| without_the_token(item, output)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, without_the_token(value, output))).collect()
        }
        other => other,
    }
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
