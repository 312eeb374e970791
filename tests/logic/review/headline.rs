use api::tools::HAND_OFF;
use model::{actions::usage::UsedActions, review::headline::headline};
use serde_json::json;

use crate::samples::{crm_kinds, wire};

fn used(tools: &[(&str, u64, u64)]) -> UsedActions {
    let tools =
        tools.iter().map(|(key, calls, errors)| json!({ "toolKey": key, "invocations": calls, "errors": errors }));
    UsedActions::of(&wire(json!({ "tools": tools.collect::<Vec<_>>() })), &crm_kinds())
}

#[test]
fn the_sentence_counts_writes_and_hand_offs_and_no_reads() {
    let actions = used(&[("crm.search", 900, 5), ("crm.odd", 50, 0), (HAND_OFF, 1, 0), ("crm.refund", 1_200, 3)]);
    assert_eq!(actions.known_keys(), ["crm.refund", HAND_OFF]);
    assert_eq!(
        headline(&actions, None, None),
        "In this window the agent tried 1,200 writes, of which 3 failed, and asked for a person once. \
         It is not known whether 1 other tool writes."
    );
}

#[test]
fn one_revision_is_not_given_the_calls_of_all() {
    let actions = used(&[("crm.refund", 1_200, 3)]);
    assert_eq!(headline(&actions, Some(4), Some(7)), "In this window revision 4 wrote or handed off in 7 runs.");
    assert!(!headline(&actions, Some(4), None).contains("1,200"));
}

#[test]
fn no_writes_is_claimed_only_where_every_tool_is_known() {
    assert_eq!(
        headline(&used(&[("crm.search", 9, 0)]), None, None),
        "No write and no hand-off is recorded for this window."
    );
    assert!(headline(&used(&[("crm.odd", 9, 0)]), None, None).contains("no known write"));
}
