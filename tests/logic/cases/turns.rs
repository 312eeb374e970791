//! Cases of several turns, and cases without checks.

use model::{
    cases::{Case, CaseRun, Check, Evidence, FurtherTurn, Played, Standing, Summary, report},
    fork::{Outcome, Side},
};

use super::{
    samples::{WITH_DRAFT, case, done, ended, play_out, replied, start},
    writes::holding,
};
use crate::samples::crm_kinds;

/// Deployed is right in both turns, and the draft plays `turns`.
fn standing_of(turns: &[Evidence]) -> Standing {
    let then = vec![FurtherTurn { text: "Yes".into(), expect: vec![Check::ReplyContains("right".into())] }];
    let case = Case { expect: vec![], then, ..case("a") };
    let mut run = CaseRun::default();
    play_out(&mut run, start(std::slice::from_ref(&case), 1, WITH_DRAFT), |_, side| {
        let turns = if side == Side::Draft { turns.to_vec() } else { vec![replied("right"); 2] };
        Played::Done { turns, ran_on: WITH_DRAFT }
    });
    run.result_of(&case).unwrap().standing()
}

#[test]
fn each_turn_has_its_own_checks_and_one_that_was_not_sent_never_passes() {
    assert_eq!(standing_of(&[replied("wrong"), replied("right")]), Standing::Passes);
    assert_eq!(standing_of(&[replied("right"), replied("wrong")]), Standing::Regressed);
    assert_eq!(standing_of(&[ended(Outcome::Failed)]), Standing::Regressed);
    assert_eq!(standing_of(&[Evidence::unknown("Cut")]), Standing::Incomplete);
}

#[test]
fn a_case_without_checks_says_what_each_side_did() {
    let cases = [Case { expect: vec![], ..case("a") }];
    let mut run = CaseRun::default();
    play_out(&mut run, start(&cases, 2, WITH_DRAFT), |_, side| match side {
        Side::Deployed => done(replied("Hi")),
        Side::Draft => done(Evidence::new(holding(&[r#"{"amount": 40}"#]), &crm_kinds())),
    });
    let result = run.result_of(&cases[0]).unwrap();
    assert_eq!(result.standing().label(), "No checks");
    assert_eq!(result.counts(), "Deployed: Replied (2 of 2), Draft: Asked for crm.refund (2 of 2)");
    assert_eq!(Summary::of(&cases, &run).to_string(), "1 case ran with no checks, so nothing passed or failed.");
    let text = report::markdown(&"shop".into(), &cases, &run, None, "http://localhost/");
    assert!(text.contains(r#"{"amount": 40}"#) && !text.contains("Incomplete") && !text.contains("Unknown"), "{text}");
}
