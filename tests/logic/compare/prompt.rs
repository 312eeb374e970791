//! The prompt diff.

use api::agents::Prompt;
use model::compare::prompt::{BlockChange, BlockChange::*, diff};
use serde_json::{Value, json};

use crate::samples::wire;

fn block(name: &str, ordinal: u32, text: &str) -> Value {
    json!({ "descriptor": name, "state": "ACTIVE", "ordinal": ordinal, "text": text })
}

#[track_caller]
fn check(old: &[Value], new: &[Value], expected: &[(&str, BlockChange)]) {
    let [old, new] = [old, new].map(|blocks| wire::<Prompt>(json!({ "steps": [{ "stepId": "s", "blocks": blocks }] })));
    let diffs = diff(&old, &new);
    assert_eq!(diffs.iter().map(|block| (block.title.as_str(), block.change.clone())).collect::<Vec<_>>(), expected);
}

#[test]
fn blocks_are_matched_by_descriptor() {
    let (old, new) = ([block("a", 1, "x"), block("b", 2, "y")], [block("a", 1, "z"), block("c", 2, "y")]);
    let reworded = Reworded { old: "x".into(), new: "z".into() };
    check(&old, &new, &[("a", reworded), ("c", Added(Some("y".into()))), ("b", Removed(Some("y".into())))]);
}

#[test]
fn the_ordinal_gives_the_order() {
    check(
        &[block("a", 1, "x"), block("b", 2, "y")],
        &[block("a", 2, "x"), block("b", 1, "y")],
        &[("b", Moved), ("a", Same)],
    );
}

#[test]
fn a_block_that_does_not_reach_the_model_is_left_out() {
    check(&[], &[json!({ "descriptor": "a", "state": "INACTIVE", "text": "x" })], &[]);
}

#[test]
fn equal_lengths_without_text_are_not_called_the_same() {
    let hidden = [json!({ "descriptor": "a", "state": "ACTIVE", "chars": 40 })];
    check(&hidden, &hidden, &[("a", LengthOnly { old: Some(40), new: Some(40) })]);
}
