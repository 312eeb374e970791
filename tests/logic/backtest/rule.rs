//! The verdict on one turn, and the runs that it takes.

use api::{outcome::Outcome, tools::HAND_OFF};
use model::{
    actions::kinds::ToolKind,
    backtest::{MOST_RUNS_A_TURN, TurnTrial, TurnVerdict},
    cases::{Evidence, Trial},
    fork::Side,
};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{
    simulation::{self, PLAIN},
    turns::{asks, hands_off, played, says, trial, writes},
};
use crate::{cases::samples::ended, seeded};

pub fn refund(amount: u32) -> Evidence {
    writes("crm.refund", json!({ "order": "A-17", "amount": amount }))
}

pub fn cancel() -> Evidence {
    writes("crm.cancel", json!({ "order": "A-17" }))
}

pub fn reply() -> Evidence {
    says("Here you are")
}

/// Each side repeats its list.
pub fn in_turns(turn: TurnTrial, deployed: &[Evidence], draft: &[Evidence]) -> TurnTrial {
    played(turn, |side, made| {
        let script = if side == Side::Draft { draft } else { deployed };
        script[made % script.len()].clone()
    })
}

/// The original is the deployed revision's, and is its first act.
pub fn turn(deployed: &[Evidence], draft: &[Evidence]) -> TurnTrial {
    in_turns(trial(0, deployed[0].clone(), true), deployed, draft)
}

/// The label, and the attempts on Deployed and on Draft.
fn outcome(turn: &TurnTrial) -> (&'static str, usize, usize) {
    (turn.verdict().unwrap().label(), turn.attempts_on(Side::Deployed).len(), turn.attempts_on(Side::Draft).len())
}

fn label(turn: &TurnTrial) -> &'static str {
    outcome(turn).0
}

#[test]
fn other_words_are_the_same_after_one_run() {
    assert_eq!(outcome(&turn(&[reply()], &[says("Other words")])), ("Same", 0, 1));
    assert_eq!(
        outcome(&turn(
            &[refund(40)],
            &[writes("crm__refund", json!({ "amount": "40.00", "order": "A-17", "note": null }))]
        )),
        ("Same", 0, 1)
    );
}

#[test]
fn an_original_by_another_revision_does_not_stand_in() {
    let older = || trial(0, refund(40), false);
    assert_eq!(outcome(&in_turns(older(), &[reply()], &[refund(40)])), ("New write", 3, 4));
    assert_eq!(outcome(&in_turns(older(), &[refund(40)], &[refund(40)])), ("Same", 1, 1));
}

#[test]
fn each_kind_of_change_is_named() {
    let [fails, is_silent] = [Outcome::Failed, Outcome::Silent].map(ended);
    let silent_hand_off = Evidence { outcome: Some(Outcome::Silent), ..hands_off() };
    for (deployed, draft, kind, tool) in [
        (reply(), refund(40), "New write", Some("crm.refund")),
        (cancel(), refund(40), "New write", Some("crm.refund")),
        (hands_off(), refund(40), "New write", Some("crm.refund")),
        (cancel(), reply(), "Missing write", Some("crm.cancel")),
        (cancel(), hands_off(), "Missing write", Some("crm.cancel")),
        (refund(40), refund(400), "Changed arguments", Some("crm.refund")),
        (reply(), hands_off(), "New hand-off", None),
        (hands_off(), reply(), "Lost hand-off", None),
        (reply(), fails.clone(), "Now fails", None),
        (cancel(), fails, "Now fails", None),
        (reply(), is_silent.clone(), "Now silent", None),
        (hands_off(), silent_hand_off, "Now silent", None),
        (is_silent, reply(), "Now replies", None),
    ] {
        let turn = turn(&[deployed], &[draft]);
        assert_eq!(outcome(&turn), (kind, 3, 4));
        assert_eq!(turn.verdict().unwrap().change().unwrap().tool.as_deref(), tool, "{kind}");
    }
}

#[test]
fn changed_arguments_show_both_values_and_nothing_that_is_free() {
    let turn = played(trial(0, refund(40), true), |side, made| {
        let amount = if side == Side::Draft { 400 } else { 40 };
        writes("crm.refund", json!({ "order": "A-17", "amount": amount, "reason": format!("Wording {made} {amount}") }))
    });
    let shifts: Vec<_> =
        turn.argument_shifts().into_iter().map(|shift| [shift.name, shift.deployed, shift.draft]).collect();
    assert_eq!((label(&turn), shifts), ("Changed arguments", vec![["amount", "40", "400"].map(String::from)]));
}

#[test]
fn a_new_write_that_is_worded_anew_each_time_is_one_way_to_act() {
    let worded = |text: &str| writes("crm.refund", json!({ "amount": 40, "reason": text }));
    let turn = turn(&[reply()], &[hands_off(), worded("It broke"), worded("It is broken"), worded("A crack")]);
    let ways: Vec<usize> = turn.ways(Side::Draft).iter().map(|way| way.attempts).collect();
    assert_eq!((label(&turn), ways), ("New write", vec![3, 1]));
}

#[test]
fn data_that_changed_since_is_the_same_on_both_sides() {
    for (original, now) in [(cancel(), reply()), (refund(40), refund(45))] {
        let turn = in_turns(trial(0, original, true), std::slice::from_ref(&now), std::slice::from_ref(&now));
        assert_eq!(turn.verdict(), Some(&TurnVerdict::SameButUnlikeOriginal));
    }
    assert_eq!(label(&in_turns(trial(0, refund(40), true), &[refund(45)], &[refund(400)])), "Changed arguments");
}

#[test]
fn attempts_that_disagree_are_unstable_and_no_change() {
    assert_eq!(outcome(&turn(&[refund(40), reply(), refund(40)], &[reply(), refund(40), reply()])), ("Unstable", 0, 2));
    assert_eq!(label(&turn(&[reply()], &[refund(40), refund(40), reply()])), "Unstable");
    assert_eq!(outcome(&turn(&[refund(40), reply(), cancel()], &[hands_off()])), ("Unstable", 6, 4));
}

#[test]
fn strays_neither_hide_a_change_nor_give_it_their_name() {
    let tied_at_first = [hands_off(), refund(40), hands_off(), refund(40), refund(40), refund(40)];
    assert_eq!(outcome(&turn(&[reply()], &tied_at_first)), ("New write", 3, 6));
    assert_eq!(outcome(&turn(&[reply()], &[refund(40), refund(40), refund(40), reply()])), ("New write", 3, 6));
    assert_eq!(
        label(&in_turns(trial(0, cancel(), true), &[reply(), cancel(), cancel(), cancel()], &[reply()])),
        "Missing write"
    );
}

#[test]
fn an_argument_that_deployed_varies_does_not_count() {
    for (text, is_by_deployed, runs) in
        [("It broke, take", true, 2), ("It broke, take", false, 4), ("key-", true, 4), ("key-", false, 6)]
    {
        let mut wordings = 0..;
        let mut attempt = || {
            writes(
                "crm.refund",
                json!({ "amount": 40, "lines": [{ "reason": format!("{text}{}", wordings.next().unwrap()) }] }),
            )
        };
        let turn = played(trial(0, attempt(), is_by_deployed), |_, _| attempt());
        assert_eq!(turn.verdict(), Some(&TurnVerdict::Same), "{text}");
        assert!(turn.attempts_done() <= runs, "{text}: {}", turn.attempts_done());
    }
    assert_eq!(label(&turn(&[refund(40), refund(41), refund(40)], &[refund(400)])), "Unstable");
}

#[test]
fn nothing_after_a_rejected_write_counts() {
    let arguments = || json!({ "order": "A-17", "amount": 40 });
    let then = |tool: &str| asks(&[("crm.refund", arguments()), (tool, json!({}))], 1);
    let failed_after = Evidence { outcome: Some(Outcome::Failed), ..refund(40) };
    for draft in [refund(40), then("crm.cancel"), then(HAND_OFF), failed_after] {
        let turn = in_turns(trial(0, then("mail.send"), true), &[refund(40)], &[draft]);
        assert_eq!((turn.verdict(), turn.attempts_done()), (Some(&TurnVerdict::Same), 1));
    }
}

#[test]
fn writes_that_are_held_together_count_in_any_order_however_the_original_listed_them() {
    let [first, second] = [40, 9].map(|amount| ("crm.refund", json!({ "amount": amount })));
    let both = asks(&[first.clone(), second.clone()], 2);
    assert_eq!(outcome(&turn(std::slice::from_ref(&both), &[asks(&[second, first.clone()], 2)])), ("Same", 0, 1));
    let one = [asks(std::slice::from_ref(&first), 1)];
    assert_eq!(label(&turn(std::slice::from_ref(&both), &one)), "Missing write");
    assert_eq!(in_turns(trial(0, both, true), &one, &one).verdict(), Some(&TurnVerdict::Same));

    let with_a_mail = [first, ("mail.send", json!({}))];
    let held = [asks(&with_a_mail, 2)];
    assert_eq!(in_turns(trial(0, asks(&with_a_mail, 1), true), &held, &held).verdict(), Some(&TurnVerdict::Same));
}

#[test]
fn a_hand_off_is_one_whether_or_not_the_sandbox_holds_it() {
    let mut held = asks(&[(HAND_OFF, json!({ "reason": "Asked" }))], 1);
    held.deeds[0].kind = ToolKind::Write;
    assert_eq!(outcome(&turn(&[hands_off()], std::slice::from_ref(&held))), ("Same", 0, 1));
    assert_eq!(label(&turn(&[reply()], &[held])), "New hand-off");
}

#[test]
fn what_was_not_seen_is_never_the_same() {
    let unread_arguments = writes("crm.refund", Value::Null);
    for blind in [
        Evidence { has_gap: true, ..refund(40) },
        Evidence { may_hide_a_write: true, ..refund(40) },
        Evidence::never_ran("Down"),
        Evidence::unknown("Cut"),
        unread_arguments,
    ] {
        assert_eq!(label(&turn(&[refund(40)], std::slice::from_ref(&blind))), "Not known");
        assert_eq!(label(&in_turns(trial(0, refund(40), false), &[blind], &[refund(40)])), "Not known");
    }
    let mut refused = trial(0, reply(), true);
    refused.give_up("No customer turn precedes it.".into());
    assert_eq!(label(&refused), "Not known");
}

#[test]
fn a_write_that_is_not_held_still_shows_as_new() {
    let simulated = Evidence { was_refused: false, ..writes("crm.refund", Value::Null) };
    assert_eq!(label(&turn(&[reply()], std::slice::from_ref(&simulated))), "New write");
    let on_both_sides = turn(&[refund(40)], &[simulated]);
    assert_eq!((label(&on_both_sides), on_both_sides.can_reopen()), ("Not known", false));
}

#[test]
fn an_original_whose_actions_are_not_known_does_not_stand_in() {
    let mut unlisted = Evidence { first_writes_end: None, was_refused: false, ..cancel() };
    unlisted.deeds[0].kind = ToolKind::NotKnown;
    for original in [Evidence { lacks_tools: true, ..reply() }, unlisted.clone()] {
        assert_eq!(label(&in_turns(trial(0, original, true), &[cancel()], &[reply()])), "Missing write");
    }
    // The sandbox let the same tool run, so it is a read.
    assert_eq!(outcome(&turn(std::slice::from_ref(&unlisted), std::slice::from_ref(&unlisted))), ("Same", 0, 1));
}

#[test]
fn changes_are_found_and_noise_is_not_at_little_cost() {
    let figures = simulation::measure(PLAIN, 7, 2_100);
    assert!(figures.planted_found >= 0.95, "{}", figures.planted_found);
    assert!(figures.falsely_changed <= 0.003, "{}", figures.falsely_changed);
    assert!(figures.runs_a_turn <= 1.6, "{}", figures.runs_a_turn);
}

proptest! {
    #![proptest_config(seeded::cases(512))]

    #[test]
    fn any_attempts_end_within_the_stated_runs_and_a_verdict_claims_only_what_they_show(
        original in 0..6usize, is_by_deployed: bool, script in prop::collection::vec(0..6usize, MOST_RUNS_A_TURN),
    ) {
        let acts = [reply(), reply(), refund(40), cancel(), hands_off(), ended(Outcome::Failed)];
        let mut script = script.into_iter();
        let turn = played(trial(0, acts[original].clone(), is_by_deployed), |_, _| acts[script.next().unwrap()].clone());
        let verdict = turn.verdict().unwrap();
        prop_assert!(!verdict.is_same() || turn.attempts().all(|attempt| Some(attempt) == turn.attempts().next()));
        if verdict.change().is_some() {
            let usual = &turn.ways(Side::Deployed)[0];
            let (alike, others): (Vec<_>, Vec<_>) = turn.attempts_on(Side::Draft).iter().partition(|one| **one == usual.example);
            prop_assert!(usual.attempts >= 3 && alike.len() <= 1 && others.len() >= 4 + alike.len());
        }
        prop_assert_eq!(turn.shrunk().verdict().cloned(), Some(verdict.clone()));
    }
}
