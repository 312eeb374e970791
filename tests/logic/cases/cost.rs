//! What is said before a run starts.

use api::call::decode;
use model::cases::{
    Case, Check, FurtherTurn,
    cost::{self, RunPrice},
};

use super::samples::{DEPLOYED_ONLY, WITH_DRAFT, case};

#[test]
fn the_real_runs_and_the_judges_calls_are_counted() {
    let judged = Case { expect: vec![Check::ReplyJudge { metric: "tone".into(), min_score: 0.5 }], ..case("b") };
    assert_eq!(
        cost::runs(&[case("a"), judged], 3, WITH_DRAFT),
        "12 real runs: 2 cases, 3 attempts each on Deployed and Draft. \
         The judge is paid for each different reply, at most 6 times."
    );
    assert_eq!(
        cost::runs(&[case("a")], 1, DEPLOYED_ONLY),
        "1 real run: 1 case, 1 attempt each on Deployed alone, as you have no draft."
    );
}

#[test]
fn the_tightest_test_budget_is_named() {
    let left = |json: &str| cost::budget_left(&decode::<Vec<_>>(json.as_bytes()).unwrap());
    let budgets = r#"[
        {"origin": "PRODUCTION", "period": "DAILY", "amount": 1, "currentPeriodCost": 1},
        {"origin": "TEST", "period": "DAILY", "amount": "50.00", "currentPeriodCost": "0.25"},
        {"origin": "TEST", "period": "MONTHLY", "amount": 100, "currentPeriodCost": 97.5, "enforceLimit": true}
    ]"#;
    assert_eq!(left(budgets).unwrap(), "$2.50 is left of the monthly test budget of $100.00.");
    assert!(left(&budgets.replace("97.5", "101")).unwrap().ends_with("so Fruxon will reject the runs."));
    assert_eq!([left("[]"), left(r#"[{"origin": "TEST", "amount": 5}]"#)], [None, None]);
}

#[test]
fn only_a_test_budget_that_is_spent_and_enforced_rejects_runs() {
    let rejects = |json: &str| cost::rejects_runs(&decode::<Vec<_>>(json.as_bytes()).unwrap());
    let spent = r#"[{"origin": "TEST", "amount": 5, "currentPeriodCost": 5, "enforceLimit": true}]"#;
    assert!(rejects(spent));
    for (from, to) in [("TEST", "PRODUCTION"), ("true", "false"), (r#""amount": 5"#, r#""amount": 6"#)] {
        assert!(!rejects(&spent.replace(from, to)), "{to}");
    }
}

#[test]
fn each_further_turn_is_a_real_run() {
    let long = Case { then: vec![FurtherTurn { text: "Yes".into(), expect: vec![] }], ..case("b") };
    assert!(
        cost::runs(&[case("a"), long], 3, WITH_DRAFT)
            .starts_with("18 real runs: 2 cases with 3 turns in all, 3 attempts")
    );
}

#[test]
fn the_likely_cost_goes_by_whole_turns_that_tell_theirs() {
    let recent = br#"[
        {"id": "a", "status": "COMPLETED", "totalCost": "0.02"}, {"id": "b", "status": "COMPLETED", "totalCost": 0.04},
        {"id": "c", "status": "COMPLETED"}, {"id": "d", "status": "COMPLETED", "totalCost": 0},
        {"id": "e", "status": "FAILED", "totalCost": 0.001},
        {"id": "f", "status": "COMPLETED", "totalCost": 9, "trigger": {"kind": "SCHEDULER"}}
    ]"#;
    let recent: Vec<_> = decode(recent).unwrap();
    assert_eq!(
        cost::likely(10, RunPrice::of(&recent)),
        "Running all will likely cost $0.30, going by 2 recent runs of this agent."
    );
    assert!(cost::likely(10, RunPrice::of(&recent[2..])).contains("not known"));
    assert_eq!([2, 1, 3].map(|turns| cost::of_sandbox(&recent[..2], turns)), [Some(0.06), None, None]);
    assert_eq!(cost::of_sandbox(&recent[1..3], 2), None);
}
