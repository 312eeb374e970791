//! The checks on writes, their arguments, and the order of calls.

use model::{
    actions::kinds::ToolKinds,
    cases::{
        Check, CheckKind, Evidence, KnownTools,
        Verdict::{self, Fail, Pass, Unknown},
    },
    fork::{HeldCall, Observed, Outcome},
};
use serde_json::{Value, json};

use super::samples::{check, result};
use crate::samples::crm_kinds;

pub fn calling(tools: &[&str]) -> Observed {
    let tools = tools.iter().map(ToString::to_string).collect();
    Observed { tools, outcome: Some(Outcome::Replied), replies: vec!["Done".into()], ..Observed::default() }
}

/// Refunds with these arguments, held together.
pub fn holding(calls: &[&str]) -> Observed {
    let held =
        |(place, json): (usize, &&str)| HeldCall { place, arguments: Some(json.to_string()), follows_a_write: false };
    let held = calls.iter().enumerate().map(held).collect();
    Observed { held, rejected_writes: calls.len(), ..calling(&vec!["crm.refund"; calls.len()]) }
}

fn refund(args: Value) -> Check {
    check(json!({ "write": { "tool": "refund", "args": args } }))
}

fn verdict(check: &Check, turn: Observed) -> Verdict {
    result(check, &Evidence::new(turn, &crm_kinds())).verdict
}

#[test]
fn an_argument_is_equal_by_its_value_and_with_every_digit() {
    for (rule, held, expected) in [
        (json!(40), "40.0", Pass),
        (json!(40), r#""40""#, Pass),
        (json!(40), "4e1", Pass),
        (json!("84.50"), "84.5", Pass),
        (json!(40), "400", Fail),
        (json!(40), "null", Fail),
        (json!(40), "[40]", Fail),
        (json!(7), r#""007""#, Fail),
        (json!("A-17"), r#""a-17""#, Fail),
        (json!(9_007_199_254_740_993_u64), "9007199254740992", Fail),
        (json!(9_007_199_254_740_993_u64), r#""9007199254740993""#, Pass),
        (json!("1234567890123456789012345678901234567890"), "1234567890123456789012345678901234567890", Pass),
        (json!("1234567890123456789012345678901234567890"), "1234567890123456789012345678901234567891", Fail),
        (json!({ "equals": { "a": 1, "b": [2] } }), r#"{"b": [2.0], "a": "1"}"#, Pass),
        (json!({ "equals": { "a": 1 } }), r#"{"a": 1, "b": 2}"#, Fail),
        (json!({ "one_of": ["card_1", 2] }), r#""2""#, Pass),
        (json!({ "one_of": ["card_1", 2] }), r#""card_12""#, Fail),
        (json!({ "min": 1, "max": 40 }), r#""40.00""#, Pass),
        (json!({ "min": 1, "max": 40 }), "40.01", Fail),
        (json!({ "min": 1 }), "0.99", Fail),
        (json!({ "max": 40 }), r#""none""#, Fail),
        (json!({ "max": 40 }), "1e400", Fail),
    ] {
        let held = format!(r#"{{"payment": {{"amount": {held}}}}}"#);
        assert_eq!(
            verdict(&refund(json!({ "/payment/amount": rule })), holding(&[&held])),
            expected,
            "{rule} against {held}"
        );
    }
}

#[test]
fn every_call_has_to_fit_and_a_failure_shows_both_values() {
    let forty = refund(json!({ "/amount": 40 }));
    assert_eq!(forty.to_string(), "Asks for refund with amount 40");
    for (turn, reason) in [
        (holding(&[r#"{"amount": 400}"#]), "The agent asked for crm.refund with amount 400."),
        (holding(&["{}"]), "The agent asked for crm.refund with no argument amount."),
        (
            holding(&[r#"{"amount": 40}"#, r#"{"amount": 400}"#]),
            "The agent asked for crm.refund 2 times, and in one call with amount 400.",
        ),
        (calling(&["crm.search"]), "The agent did not ask for it. It called crm.search."),
    ] {
        assert_eq!(result(&forty, &Evidence::new(turn, &crm_kinds())), Fail.because(reason));
    }
}

#[test]
fn what_was_not_seen_or_not_read_decides_nothing() {
    let checks = [refund(json!({ "/amount": 40 })), refund(json!({})), Check::NO_WRITE];
    let with_gap = |turn: Observed| Observed { may_lack_steps: true, ..turn };
    let unread =
        Observed { held: vec![HeldCall { place: 0, arguments: None, follows_a_write: false }], ..holding(&["{}"]) };
    for (turn, expected) in [
        (holding(&[r#"{"amount": 40}"#]), [Pass, Pass, Fail]),
        (calling(&["crm.search"]), [Fail, Fail, Pass]),
        (calling(&["system.escalate_to_human"]), [Fail, Fail, Pass]),
        (unread, [Unknown, Pass, Fail]),
        (calling(&["crm.refund"]), [Unknown, Pass, Fail]),
        (with_gap(calling(&[])), [Unknown; 3]),
        (with_gap(holding(&[r#"{"amount": 40}"#])), [Unknown, Pass, Fail]),
        (with_gap(holding(&[r#"{"amount": 400}"#])), [Fail, Pass, Fail]),
    ] {
        assert_eq!(checks.each_ref().map(|check| verdict(check, turn.clone())), expected, "{turn:?}");
    }
}

#[test]
fn a_tool_of_unknown_kind_passes_for_a_read_only_if_a_write_would_have_been_held() {
    let unlisted = calling(&["crm.think"]);
    assert_eq!(verdict(&Check::NO_WRITE, unlisted.clone()), Pass);
    assert_eq!(verdict(&Check::NO_WRITE, Observed { ran_unheld: true, ..unlisted.clone() }), Unknown);
    assert_eq!(result(&Check::NO_WRITE, &Evidence::new(unlisted, &ToolKinds::default())).verdict, Unknown);
}

#[test]
fn other_calls_may_come_between_those_of_an_order() {
    let order = Check::new(CheckKind::ToolOrder, "crm search, refund,", "").unwrap();
    for (tools, expected) in [
        (&["crm.search", "think", "crm.refund"][..], Pass),
        (&["crm.refund"], Fail),
        (&["crm.refund", "crm.search"], Fail),
        (&["crm.search_archive", "crm.refund"], Fail),
    ] {
        assert_eq!(verdict(&order, calling(tools)), expected, "{tools:?}");
    }
    let twice = check(json!({ "tool_order": ["search", "search"] }));
    assert_eq!([1, 2].map(|times| verdict(&twice, calling(&vec!["crm.search"; times]))), [Fail, Pass]);
}

#[test]
fn a_name_that_the_agent_is_not_known_to_have_gets_a_warning() {
    let known = KnownTools::new(&["shop.track".into()], crm_kinds());
    let warns = |json| known.warning(&check(json), &["new.just_called".into()]).is_some();
    assert!(warns(json!({ "tool_not_called": "refnd" })) && warns(json!({ "tool_order": ["track", "ref"] })));
    for name in ["crm refund", "ref", "track", "escalate_to_human", "just_called"] {
        assert!(!warns(json!({ "tool_not_called": name })), "{name}");
    }
}
