//! The tool diff.

use model::compare::tools::{diff, same_tool};

#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    let [old, new] = [old, new].map(|names| names.split_whitespace().map(str::to_owned).collect::<Vec<_>>());
    let calls = diff(&old, &new).into_iter().map(|(change, name)| format!("{} {name}", change.label()));
    assert_eq!(calls.collect::<Vec<_>>(), expected);
}

#[test]
fn a_frames_spelling_matches_a_traces() {
    check("crm.issue_refund", "crm__issue_refund", &["Same crm.issue_refund"]);
    assert!(!same_tool("crm.refund", "shop.refund"));
}

#[test]
fn calls_are_added_or_missing_one_by_one() {
    check("a b", "a c", &["Same a", "Missing b", "Added c"]);
    check("a", "a a", &["Same a", "Added a"]);
    check("", "", &[]);
}

#[test]
fn a_call_in_another_place_has_moved() {
    check("a b c", "b c a", &["Same b", "Same c", "In a different order a"]);
}
