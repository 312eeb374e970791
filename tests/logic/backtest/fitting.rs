//! Intended and Not intended as cases.

use api::{outcome::Outcome, tools::HAND_OFF};
use model::{backtest::Intent, cases::Evidence};
use serde_json::{Value, json};

use super::{
    rule::{cancel, refund, reply, turn},
    turns::{asks, hands_off, writes},
};
use crate::cases::samples::ended;

/// The checks for Intended and for Not intended, each with whether it tells the sides apart.
fn checks(deployed: Evidence, draft: Evidence) -> [(Value, bool); 2] {
    let turn = turn(&[deployed], &[draft]);
    Intent::ALL.map(|intent| {
        let fitting = turn.fitting_case(intent, "abc123").unwrap();
        assert!(!format!("{:?}", fitting.case).contains("money back"));
        (json!(fitting.case.expect), fitting.tells_the_sides_apart)
    })
}

#[test]
fn the_right_side_passes_the_case_and_the_other_fails_it() {
    let refund_of = |amount: u32| json!({ "write": { "tool": "crm.refund", "args": { "/amount": amount } } });
    let cancel_of = |order: &str| json!({ "write": { "tool": "crm.cancel", "args": { "/order": order } } });
    let any_cancel = || json!({ "write": { "tool": "crm.cancel" } });
    for (deployed, draft, intended, not_intended) in [
        (reply(), refund(40), refund_of(40), json!({ "tool_not_called": "crm.refund" })),
        (cancel(), reply(), json!({ "tool_not_called": "crm.cancel" }), any_cancel()),
        (refund(40), refund(400), refund_of(400), refund_of(40)),
        (cancel(), writes("crm.cancel", json!({ "order": "B-4" })), cancel_of("B-4"), cancel_of("A-17")),
        (reply(), hands_off(), json!({ "tool_called": HAND_OFF }), json!({ "tool_not_called": HAND_OFF })),
        (hands_off(), reply(), json!({ "tool_not_called": HAND_OFF }), json!({ "tool_called": HAND_OFF })),
        (reply(), ended(Outcome::Silent), json!({ "outcome": "silent" }), json!({ "outcome": "replied" })),
        (cancel(), ended(Outcome::Failed), json!({ "outcome": "failed" }), any_cancel()),
    ] {
        assert_eq!(checks(deployed, draft), [(json!([intended]), true), (json!([not_intended]), true)]);
    }
}

#[test]
fn it_says_so_where_no_check_tells_the_sides_apart() {
    let call = || ("crm.refund", json!({ "amount": 40 }));
    let [intended, not_intended] = checks(asks(&[call()], 1), asks(&[call(), call()], 2));
    assert_eq!((intended.1, not_intended.1), (true, false));
}

#[test]
fn a_turn_that_did_not_change_gives_no_case() {
    assert_eq!(turn(&[reply()], &[reply()]).fitting_case(Intent::Intended, "abc123"), None);
}
