//! Cases and runs as they lie in browser storage.

use model::cases::{Case, CaseResult, Event, Exported, Halt, Phase, Run, RunState, storage_key};

use super::samples::WITH_DRAFT;
use crate::stored::opened_whole;

#[test]
fn a_stored_case_opens_whole() {
    assert_eq!(opened_whole::<Case>(include_str!("../../fixtures/case-v1.json")).message.0, 9_007_199_254_740_995);
    assert_eq!(opened_whole::<Exported>(include_str!("../../fixtures/cases-exported-v1.json")).at, 1_780_000_000_000);
}

#[test]
fn a_stored_run_opens_paused_and_goes_on_with_what_it_lacks() {
    let state: RunState = opened_whole(include_str!("../../fixtures/case-run-v1.json"));
    let result: CaseResult = opened_whole(include_str!("../../fixtures/case-result-v1.json"));
    let mut run = Run::restored(state, vec![result]);
    assert_eq!((&run.state().phase, run.attempts_done(), run.attempts_left()), (&Phase::Halted(Halt::Reload), 2, 4));
    assert_eq!(run.update(Event::KeepOnly(["cafe-hours".into()].into())), []);
    assert_eq!(run.update(Event::GoOn(WITH_DRAFT)).len(), 4);
}

#[test]
fn no_id_can_reach_into_another_agents_keys() {
    assert_eq!(storage_key::<Case>(&[&"acme".into(), &"a/b".into()]), "retake.case/acme/a%2Fb/");
}
