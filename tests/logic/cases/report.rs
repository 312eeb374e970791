//! The sentence above a run, and its report.

use model::cases::{Case, CaseRun, Check, Halt, KnownTools, Played, Summary, report};

use super::samples::{DEPLOYED_ONLY, WITH_DRAFT, by_its_id, case, done, play_out, replied, start};
use crate::samples::crm_kinds;

fn ran(ids: &[&str]) -> (Vec<Case>, CaseRun) {
    let (cases, mut run): (Vec<_>, _) = (ids.iter().map(|id| case(id)).collect(), CaseRun::default());
    play_out(&mut run, start(&cases, 3, WITH_DRAFT), by_its_id);
    (cases, run)
}

#[test]
fn one_sentence_sums_up_a_run() {
    for (ids, sentence) in [
        (&["rr", "rw", "ww", "wr"][..], "The draft breaks 1 of 4 cases; 1 fails, 1 improved, 1 passes."),
        (&["rr", "wr"], "The draft passes all 2 cases; 1 improved."),
        (&["rr", "ww", "ww2"], "The draft passes 1 of 3 cases; 2 fail."),
        (&["rr"], "The draft passes 1 of 1 case."),
    ] {
        let (cases, run) = ran(ids);
        assert_eq!(Summary::of(&cases, &run).to_string(), sentence);
    }
    let (cases, mut run) = ([case("rr"), case("rw")], CaseRun::default());
    assert_eq!(Summary::of(&cases, &run).to_string(), "2 cases, not run yet.");
    play_out(&mut run, start(&cases, 1, WITH_DRAFT), |_, _| Played::Halted(Halt::Stop));
    assert_eq!(Summary::of(&cases, &run).to_string(), "No case has passed or failed; 2 are incomplete.");
    play_out(&mut run, start(&cases, 1, DEPLOYED_ONLY), by_its_id);
    assert_eq!(Summary::of(&cases, &run).to_string(), "The deployed revision passes all 2 cases.");
}

#[test]
fn a_case_that_is_new_or_was_changed_counts_as_not_run() {
    let (_, run) = ran(&["rr", "rr2"]);
    let now =
        [Case { name: "Renamed".into(), ..case("rr") }, Case { text: Some("Hi".into()), ..case("rr2") }, case("new")];
    assert_eq!(Summary::of(&now, &run).to_string(), "The draft passes 1 of 3 cases; 2 were not run.");
}

#[test]
fn the_report_starts_with_the_result_and_lists_the_worst_first() {
    let (cases, run) = ran(&["rr", "rw"]);
    let text = report::markdown(&"shop".into(), &cases, &run, None, "http://localhost/#/x");
    let in_order = [
        "# The draft breaks 1 of 2 cases; 1 passes.\n",
        "played on draft version 3 and deployed revision 6.",
        "acts differently than it would with a customer",
        "- **Regressed** `Case rw`: Deployed 3 of 3, Draft 0 of 3\n- **Passes** `Case rr`",
        "### Draft, 3 of 3: Fail",
        "```text\nwrong\n```",
        "- Fail `Reply contains “right”`: `The reply does not have it.`",
    ];
    let places = in_order.map(|part| text.find(part).unwrap_or_else(|| panic!("{part} in {text}")));
    assert!(places[0] == 0 && places.is_sorted(), "{text}");
}

#[test]
fn names_and_replies_stay_text_in_a_report() {
    let (cases, mut run) = ([Case { name: "`![x](/y)\n# z".into(), ..case("a") }], CaseRun::default());
    play_out(&mut run, start(&cases, 1, WITH_DRAFT), |_, _| done(replied("```\n![x](/y)")));
    let text = report::markdown(&"shop".into(), &cases, &run, None, "http://localhost/");
    let is_image = |event| matches!(event, pulldown_cmark::Event::Start(pulldown_cmark::Tag::Image { .. }));
    assert!(text.contains("![x]") && !pulldown_cmark::Parser::new(&text).any(is_image), "{text}");
}

#[test]
fn a_misspelt_tool_is_named_beside_its_pass() {
    let cases = [Case { expect: vec![Check::ToolNotCalled("refnd".into())], ..case("rr") }];
    let mut run = CaseRun::default();
    play_out(&mut run, start(&cases, 1, WITH_DRAFT), by_its_id);
    let text =
        report::markdown(&"shop".into(), &cases, &run, Some(&KnownTools::new(&[], crm_kinds())), "http://localhost/");
    assert!(text.contains("Draft 1 of 1. `The agent is not known to have a tool “refnd”."), "{text}");
}
