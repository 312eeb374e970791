//! A backtest in storage, and at Publish and Deploy.

use api::digest::Digest;
use model::{
    authoring::{
        revision_tests::RevisionTests,
        test_line,
        test_records::{BacktestRecord, TestRecords},
    },
    backtest::{BacktestRun, BacktestSummary, TurnTrial},
    cases::{CostLimit, RunCommand, RunEvent, RunState, Standing, Summary},
    fork::Side,
    stored::decode,
};

use super::{
    rule::{cancel, reply},
    words::run_of,
};
use crate::{cases::samples::WITH_DRAFT, stored::opened_whole};

fn record(changed: usize, same: usize, started_at: i64) -> BacktestRecord {
    let summary = BacktestSummary::of(&run_of(&[(changed, cancel(), reply()), (same, reply(), reply())]));
    BacktestRecord { summary, started_at, deployed: Some(6) }
}

#[test]
fn a_stored_turn_opens_whole_and_goes_on_with_the_attempt_that_it_lacks() {
    let turn: TurnTrial = opened_whole(include_str!("../../fixtures/backtest-turn-v1.json"));
    let state: RunState = decode(include_str!("../../fixtures/case-run-v2.json")).unwrap();
    let mut run = BacktestRun::restored(state, vec![turn]);
    let commands = run.update(RunEvent::GoOn(WITH_DRAFT, CostLimit::default()));
    assert!(matches!(commands[..], [RunCommand::Play { side: Side::Deployed, .. }]), "{commands:?}");
}

#[test]
fn a_record_is_found_only_for_its_very_text_and_says_when_it_is_outdated() {
    let records: TestRecords = opened_whole(include_str!("../../fixtures/test-records-v2.json"));
    let known = |revision: u32| RevisionTests::gather(revision, None, &[], None, &records).backtest().cloned();
    assert_eq!(known(8), None);
    assert_eq!(
        known(7).unwrap().sentences(Some(5)),
        "Backtest against revision 6: The draft acts differently in 3 of 29 turns: it no longer uses “Cancel” in 3. \
         Of the others, 2 turns are unstable. The result of 1 further turn is not known. Another revision was deployed since."
    );
    assert_eq!([6, 5].map(|deployed| record(0, 30, 1).needs_a_look(Some(deployed))), [false, true]);
}

#[test]
fn a_smaller_backtest_makes_no_change_forgotten() {
    let mut records = TestRecords::default();
    let mut changed_after = |run: BacktestRecord| {
        records.note_backtest(Digest(1), run);
        records.of_draft(Digest(1)).unwrap().backtest.as_ref().unwrap().summary.changed()
    };
    assert_eq!(
        [record(3, 27, 2), record(0, 30, 1), record(0, 5, 3), record(1, 29, 4)].map(&mut changed_after),
        [3, 3, 3, 1]
    );
}

#[test]
fn the_comment_tells_of_it_beside_the_cases() {
    let summary = record(4, 26, 1).summary;
    let cases = Summary::of_standings(&[Standing::Passes; 2]);
    let line = |cases| test_line::line(cases, &Summary::default(), Some(&summary)).unwrap();
    assert_eq!(line(Some(&cases)), "Tested: 2 of 2 cases pass; 4 of 30 backtested turns changed");
    assert_eq!(test_line::split(&test_line::added_to("Shorter", &line(None))), ("Shorter", Some(line(None).as_str())));
}
