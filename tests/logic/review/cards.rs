use model::review::cards::{Instruction, NotApplied};
use serde_json::{Value, json};

use crate::samples::wire;

fn instruction(kind: &str, patch: Value) -> Option<Instruction> {
    Instruction::of(&wire(json!({ "id": "c", "kind": kind, "patch": patch })))
}

fn replacing(old: &str, new: &str) -> Instruction {
    instruction("REPLACE_INSTRUCTION", json!({ "replaceAnchor": old, "instructionText": new })).unwrap()
}

#[test]
fn a_new_instruction_goes_at_the_end_once() {
    let card = instruction("ADD_INSTRUCTION", json!({ "instructionText": "Ask first." })).unwrap();
    for prompt in ["Be kind.", "Be kind.\n"] {
        assert_eq!(card.applied_to(prompt).unwrap(), "Be kind.\n\nAsk first.");
    }
    assert_eq!(card.applied_to("Be kind.\n\nAsk first."), Err(NotApplied::AlreadyThere));
}

#[test]
fn a_passage_is_replaced_only_where_it_stands_once() {
    assert_eq!(replacing("A.\r\nB.", "$1 C.").applied_to("X.\nA.\nB.\nY.").unwrap(), "X.\n$1 C.\nY.");
    assert_eq!(replacing("A.", "C.").applied_to("B."), Err(NotApplied::Missing));
    assert_eq!(replacing("", "C.").applied_to("B."), Err(NotApplied::Missing));
    assert_eq!(replacing("A.", "C.").applied_to("A. A. A."), Err(NotApplied::Ambiguous(3)));
    assert_eq!(replacing("no no", "C.").applied_to("no no no"), Err(NotApplied::Ambiguous(2)));
}

#[test]
fn a_card_that_extends_its_passage_is_not_applied_twice() {
    let card = replacing("Read back.", "Read back. Never cancel.");
    assert_eq!(card.applied_to(&card.applied_to("Read back.").unwrap()), Err(NotApplied::AlreadyThere));
}

#[test]
fn other_kinds_of_card_change_no_prompt() {
    assert_eq!(instruction("ADVICE", json!({ "instructionText": "Ask first." })), None);
    assert_eq!(instruction("DECIDE", Value::Null), None);
    assert_eq!(instruction("ADD_INSTRUCTION", json!({ "instructionText": " " })), None);
}
