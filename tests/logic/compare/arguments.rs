//! A held write's arguments against the original run's.

use model::{
    compare::arguments::{ArgumentChange, ArgumentMatch, compare},
    runs::trace::ToolUse,
};

fn call(name: &str, arguments: &str) -> ToolUse {
    let arguments = Some(arguments.into());
    ToolUse { name: name.into(), arguments, result: None, error: None, failed: false, duration_ms: None }
}

#[test]
fn the_order_of_keys_and_a_numbers_spelling_make_no_difference() {
    let original = [call("crm.refund", r#"{"amount":50.00,"order":100}"#)];
    assert_eq!(compare("crm__refund", Some(r#"{"order":100,"amount":50}"#), Some(&original)), ArgumentMatch::Same);
}

#[test]
fn only_what_differs_from_the_closest_call_is_listed_digit_for_digit() {
    let original = [
        call("crm.refund", r#"{"id":1,"to":"card"}"#),
        call("crm.refund", r#"{"id":9007199254740992,"to":{"iban":"A"}}"#),
    ];
    let change = |name: &str, original: Option<&str>, now: &str| ArgumentChange {
        name: name.into(),
        original: original.map(Into::into),
        now: Some(now.into()),
    };
    assert_eq!(
        compare("crm.refund", Some(r#"{"id":9007199254740993,"to":{"iban":"A"}}"#), Some(&original)),
        ArgumentMatch::Different(vec![change("id", Some("9007199254740992"), "9007199254740993")])
    );
    assert_eq!(
        compare("crm.refund", Some(r#"{"id":1,"to":"card","note":"x"}"#), Some(&original)),
        ArgumentMatch::Different(vec![change("note", None, "\"x\"")])
    );
}

#[test]
fn a_trace_that_is_not_at_hand_is_not_taken_for_a_run_without_the_call() {
    assert_eq!(compare("crm.refund", Some("{}"), None), ArgumentMatch::Unknown);
    assert_eq!(compare("crm.refund", Some("{}"), Some(&[call("crm.find", "{}")])), ArgumentMatch::NotCalled);
}

#[test]
fn a_call_that_failed_made_no_write_to_repeat() {
    let failed = ToolUse { failed: true, ..call("crm.refund", "{}") };
    assert_eq!(compare("crm.refund", Some("{}"), Some(std::slice::from_ref(&failed))), ArgumentMatch::SameButFailed);
    assert_eq!(compare("crm.refund", Some("{}"), Some(&[failed, call("crm.refund", "{}")])), ArgumentMatch::Same);
}

#[test]
fn only_a_call_that_was_found_in_another_turn_or_may_be_there_is_warned_of() {
    let warning = |found: ArgumentMatch| found.warning_of_other_turns().unwrap_or_default();
    assert!(warning(ArgumentMatch::Same).starts_with("The real conversation made this same write"));
    assert!(warning(ArgumentMatch::Different(Vec::new())).ends_with("with other arguments."));
    assert!(warning(ArgumentMatch::Unknown).contains("may have made"));
    assert_eq!([ArgumentMatch::NotCalled, ArgumentMatch::SameButFailed].map(warning), [""; 2]);
}
