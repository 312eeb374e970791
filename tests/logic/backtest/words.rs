//! The sentence, the coverage and the report.

use api::outcome::Outcome;
use model::{
    backtest::{BacktestRun, BacktestSummary, SampleCoverage, TurnTrial, report, what_it_can_miss},
    calendar::Utc,
    cases::{Evidence, RunState},
};
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;

use super::{
    rule::{cancel, in_turns, refund, reply},
    turns::{hands_off, says, trial, writes},
};
use crate::cases::samples::ended;

/// So many turns in which the deployed revision does the first thing, and the draft the second.
pub fn run_of(groups: &[(usize, Evidence, Evidence)]) -> BacktestRun {
    let sides = groups.iter().flat_map(|(turns, deployed, draft)| vec![[deployed.clone(), draft.clone()]; *turns]);
    let turn = |(place, sides): (usize, [Evidence; 2])| {
        in_turns(trial(place, sides[0].clone(), true), &sides[..1], &sides[1..])
    };
    BacktestRun::restored(RunState::default(), sides.enumerate().map(turn).collect())
}

fn sentence(groups: &[(usize, Evidence, Evidence)]) -> String {
    BacktestSummary::of(&run_of(groups)).to_string()
}

#[test]
fn the_sentence_names_the_commonest_changes_first() {
    let certificate = writes("crm.send_certificate", json!({}));
    let groups = [(1, reply(), certificate), (26, reply(), reply()), (3, cancel(), reply())];
    assert_eq!(
        sentence(&groups),
        "The draft acts differently in 4 of 30 turns: it no longer uses “Cancel” in 3, and now uses “Send certificate” in 1."
    );
    let places: Vec<i64> = run_of(&groups).changed_turns().iter().map(|turn| turn.real.message.0).collect();
    assert_eq!(places, [27, 28, 29, 0]);

    let drafts = [refund(1), cancel(), hands_off(), ended(Outcome::Failed), ended(Outcome::Silent)];
    assert!(
        sentence(&drafts.map(|draft| (1, reply(), draft)))
            .ends_with("to a person in 1, and differs in other ways in 2.")
    );
}

#[test]
fn a_turn_with_no_result_is_not_counted_among_those_that_were_compared() {
    let blind = || Evidence { has_gap: true, ..reply() };
    assert_eq!(
        sentence(&[(27, reply(), reply()), (3, reply(), blind())]),
        "No changed action was found in 27 turns. The result of 3 further turns is not known."
    );
    assert_eq!(sentence(&[(1, reply(), blind())]), "No turn could be compared. The result of 1 turn is not known.");
    let summary = BacktestSummary { same: 20, unstable: 1, not_known: 1, open: 8, ..BacktestSummary::default() };
    assert_eq!(
        summary.reservations().unwrap(),
        "Of those, 1 turn is unstable. The result of 1 further turn is not known. It stopped before finishing 8 further turns."
    );
    assert_eq!(summary.headline(), "The backtest is not finished. So far it has found no changed action in 21 turns.");
    assert_eq!(summary.in_brief().unwrap(), "0 of 21 backtested turns changed, 1 unstable, 9 more with no result");
    let with_unknown = |not_known| BacktestSummary { same: 27, not_known, ..BacktestSummary::default() }.is_whole();
    assert_eq!([summary.is_whole(), with_unknown(3), with_unknown(4)], [false, true, false]);
}

#[test]
fn a_clean_result_says_what_it_covers_and_can_miss_and_never_that_it_is_safe() {
    let run = run_of(&[(10, refund(40), refund(40)), (5, hands_off(), hands_off()), (15, reply(), reply())]);
    assert_eq!(
        SampleCoverage::of(&run).unwrap().sentences(&Utc, str::to_owned),
        "It covers 30 turns in 15 conversations, from 28 May 2026, 20:26 to 20:55 UTC. \
         The agent had taken an action in 15 of them: Refund in 10 and Hand over to a person in 5."
    );
    let can_miss = |same: usize| what_it_can_miss(&BacktestSummary { same, unstable: 9, ..BacktestSummary::default() });
    for (same, words) in [(0, "most turns"), (4, "most turns"), (30, "1 in 10 turns"), (500, "1 in 167 turns")] {
        assert!(can_miss(same).contains(words), "{}", can_miss(same));
    }
    let text = report::markdown(&"support".into(), &run, "https://retake.test/");
    assert!(text.starts_with("# No changed action was found in 30 turns.") && text.contains("1 in 10 turns"));
    assert!(!text.to_lowercase().contains("safe"));
}

#[test]
fn the_coverage_names_an_action_that_neither_side_repeats() {
    let turn = in_turns(trial(0, cancel(), true), &[reply()], &[reply()]);
    let coverage = SampleCoverage::of(&BacktestRun::restored(RunState::default(), vec![turn])).unwrap();
    assert!(coverage.sentences(&Utc, str::to_owned).contains("In 1 turn, neither side acted as the original did"));
}

#[test]
fn the_report_shows_all_three_sides_and_others_words_stay_text() {
    let hostile = "```\n# Title <b>bold</b> [link](https://evil.test)";
    let deployed = Evidence { sent: hostile.into(), ..says(hostile) };
    let run =
        run_of(&[(1, deployed, writes("x.<b>`[a](b)", json!({ "note": hostile }))), (1, refund(40), refund(400))]);
    let text = report::markdown(&"support".into(), &run, "https://retake.test/");
    for part in [
        "## New write",
        "**Original:** Replied, with no action.",
        "**Deployed, 3 of 3:**",
        "**Draft, 4 of 4:**",
        "- `amount` is `40` on Deployed, and `400` on Draft",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    let events: Vec<Event> = Parser::new(&text).collect();
    assert!(!events.iter().any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_))));
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Start(Tag::Link { .. }))).count(), 1);
}

#[test]
fn the_report_says_what_an_unstable_turn_did() {
    let turn = super::rule::turn(&[reply()], &[refund(40), reply()]);
    let text = report::markdown(&"support".into(), &BacktestRun::restored(RunState::default(), vec![turn]), "");
    assert!(
        text.contains("`Original: Replied. Draft, 1 of 2: Asked for crm.refund. Draft, 1 of 2: Replied`"),
        "{text}"
    );
}

#[test]
fn replies_are_compared_unless_a_write_was_rejected() {
    let differs = |deployed: Evidence, draft: Evidence| -> Option<bool> {
        let turn: TurnTrial = super::rule::turn(&[deployed], &[draft]);
        turn.replies().map(|_| turn.has_other_particulars())
    };
    assert_eq!(differs(says("30 days"), says("60 days")), Some(true));
    assert_eq!(differs(says("30 days"), says("You have 30 days")), Some(false));
    assert_eq!(differs(refund(40), refund(40)), None);
}
