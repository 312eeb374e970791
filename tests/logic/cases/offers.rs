//! The checks that a turn suggests, and checks on the original.

use api::runs::RunStatus;
use model::{
    cases::{
        ArgumentChoice, Case, Check, Evidence, Example, ExampleRole, FurtherTurn, RuleKind, Scores, Verdict, WriteCheck,
    },
    fork::{HeldCall, Observed},
    runs::trace::ToolUse,
};
use serde_json::{Value, json};

use super::{
    samples::{case, check, result},
    writes::calling,
};
use crate::samples::{call, crm_kinds};

fn original(sent: &str, reply: Option<&str>, calls: Option<&[ToolUse]>) -> Evidence {
    Evidence::of_original(sent, reply, RunStatus::Completed, calls, &crm_kinds())
}

fn offered(example: &Example) -> Vec<String> {
    example.offers(&crm_kinds()).iter().map(|offer| offer.check.to_string()).collect()
}

fn kept(choices: &[ArgumentChoice]) -> Result<Value, String> {
    let args = choices.iter().filter(|choice| choice.is_kept).map(ArgumentChoice::rule).collect::<Result<_, _>>()?;
    Ok(json!(WriteCheck { tool: "refund".into(), args })["args"].clone())
}

#[test]
fn the_original_offers_both_ways_and_nothing_after_its_first_write() {
    let calls = [
        call("crm.search", json!({})),
        call("crm.refund", json!({ "amount": 40 })),
        call("system.escalate_to_human", json!({})),
    ];
    assert_eq!(
        offered(&Example::original(original("Hi", Some("Done"), Some(&calls)))),
        [
            "Does not call crm.refund",
            "Asks for crm.refund",
            "Does not write anything",
            "Calls crm.search, then crm.refund"
        ]
    );
    let examples = [Example::original(original("Hi", Some("Done"), Some(&calls)))];
    let warns = |tool: &str| Example::warning_of_a_late_tool(&examples, &Check::ToolNotCalled(tool.into())).is_some();
    assert_eq!(["escalate", "refund", "unheard of"].map(warns), [true, false, false]);
    assert_eq!(offered(&Example::original(original("Hi", Some("Done"), None))), [""; 0]);
}

#[test]
fn an_attempt_offers_only_what_it_did_up_to_its_first_held_writes_and_passes_all_of_it() {
    let held = |place, follows_a_write| HeldCall {
        place,
        arguments: Some(format!(r#"{{"amount": {place}}}"#)),
        follows_a_write,
    };
    let tools = ["crm.search", "crm.refund", "crm.refund", "crm.send_mail"];
    let turn = Observed { held: vec![held(1, false), held(2, false), held(3, true)], ..calling(&tools) };
    let example =
        Example { name: "Draft 1".into(), role: ExampleRole::Attempt, evidence: Evidence::new(turn, &crm_kinds()) };
    assert_eq!(offered(&example), ["Asks for crm.refund", "Calls crm.search, then crm.refund"]);
    assert!(
        example
            .offers(&crm_kinds())
            .iter()
            .all(|offer| result(&offer.check, &example.evidence).verdict == Verdict::Pass)
    );
    assert_eq!(kept(&example.arguments_of("refund")), Ok(json!({ "/amount": { "one_of": [1, 2] } })));
}

#[test]
fn only_numbers_are_kept_unless_more_is_ticked() {
    let arguments = json!({ "amount": "84.50", "bags": [{ "n": 2 }], "e/mail": "ida@shop.example", "phone": "447700900123", "gift": true });
    let mut choices = ArgumentChoice::of_calls(std::slice::from_ref(&arguments));
    assert_eq!(kept(&choices), Ok(json!({ "/amount": "84.50", "/bags/0/n": 2 })));
    choices.iter_mut().for_each(|choice| choice.is_kept = true);
    let all = check(json!({ "write": { "tool": "refund", "args": kept(&choices).unwrap() } }));
    assert_eq!(result(&all, &original("", None, Some(&[call("crm.refund", arguments)]))).verdict, Verdict::Pass);
    assert!(all.to_string().contains("e/mail “ida@shop.example”"));
}

#[test]
fn a_value_is_read_as_people_type_it() {
    let typed = |kind, text: &str, upper: &str| {
        let mut choices = ArgumentChoice::of_calls(&[json!({ "amount": 1200 })]);
        (choices[0].kind, choices[0].text, choices[0].upper) = (kind, text.into(), upper.into());
        kept(&choices).map(|args| args["/amount"].to_string())
    };
    for text in ["1600.5", " $1,600.50", "1.600,50 €"] {
        assert_eq!(typed(RuleKind::Equals, text, "").unwrap(), "1600.5");
    }
    assert_eq!(typed(RuleKind::OneOf, "600, 1,200", "").unwrap(), r#"{"one_of":[600,1200]}"#);
    assert_eq!(typed(RuleKind::Range, "", "600").unwrap(), r#"{"max":600}"#);
    assert_eq!(typed(RuleKind::Equals, "lots", "").unwrap_err(), "The argument “amount” needs a number");
    assert!(typed(RuleKind::Range, " ", "").is_err());
}

#[test]
fn an_original_without_a_trace_decides_checks_on_its_reply_alone() {
    let evidence = original("Hi", Some("30 days"), None);
    let verdicts = [Check::ReplyContains("60 days".into()), Check::NO_WRITE, Check::ToolCalled("refund".into())];
    assert_eq!(
        verdicts.map(|check| result(&check, &evidence).verdict),
        [Verdict::Fail, Verdict::Unknown, Verdict::Unknown]
    );
}

#[test]
fn a_case_is_passed_by_the_original_only_if_every_check_was_tried_on_it() {
    let real = [original("Hi", Some("right"), Some(&[])), original("Yes, please.", Some("Done"), Some(&[]))];
    let is_passed = |case: Case| case.is_passed_by(&real, &Scores::default());
    let saying =
        |text: &str, check| Case { then: vec![FurtherTurn { text: text.into(), expect: vec![check] }], ..case("a") };
    assert!(is_passed(case("a")) && is_passed(saying("yes, please. ", Check::NO_WRITE)));
    assert!(!is_passed(saying("Yes, please.", Check::ToolCalled("refund".into()))));
    assert!(!is_passed(saying("Something else", Check::NO_WRITE)));
    assert!(!is_passed(Case { expect: vec![], ..case("a") }));
}
