//! Cases and runs as they lie in browser storage.

use model::{
    cases::{Case, CaseResult, CaseRun, CostLimit, Exported, Halt, Phase, RunEvent, RunState, Standing, Versions},
    stored::{decode, storage_key},
};

use super::samples::WITH_DRAFT;
use crate::stored::{opened_unchanged, opened_whole};

const RESULT_V1: &str = include_str!("../../fixtures/case-result-v1.json");
const RESULT_V2: &str = include_str!("../../fixtures/case-result-v2.json");

#[test]
fn a_stored_case_opens_whole() {
    assert_eq!(opened_unchanged::<Case>(include_str!("../../fixtures/case-v1.json")).message.0, 9_007_199_254_740_995);
    assert_eq!(opened_whole::<Case>(include_str!("../../fixtures/case-v2.json")).checks().count(), 5);
    assert_eq!(opened_whole::<Exported>(include_str!("../../fixtures/cases-exported-v1.json")).at, 1_780_000_000_000);
}

#[test]
fn a_stored_run_opens_paused_and_goes_on_with_what_it_lacks() {
    let state: RunState = decode(include_str!("../../fixtures/case-run-v2.json")).unwrap();
    let result: CaseResult = decode(RESULT_V2).unwrap();
    let mut run = CaseRun::restored(state, vec![result]);
    assert_eq!((&run.state().phase, run.attempts_done(), run.attempts_left()), (&Phase::Halted(Halt::Reload), 2, 4));
    assert_eq!(run.update(RunEvent::KeepOnly(["cafe-hours".into()].into())), []);
    assert_eq!(run.update(RunEvent::GoOn(WITH_DRAFT, CostLimit::default())).len(), 4);
}

#[test]
fn a_run_of_version_1_opens_and_is_not_taken_for_a_run_on_another_draft() {
    let state: RunState = decode(include_str!("../../fixtures/case-run-v1.json")).unwrap();
    assert_eq!(state.versions, Versions { draft_digest: None, ..WITH_DRAFT });
    assert_eq!(state.versions.change_to(WITH_DRAFT), None);
}

#[test]
fn a_result_of_version_1_keeps_each_kind_of_ending() {
    assert_eq!(decode::<CaseResult>(RESULT_V1), decode(RESULT_V2));
    for (ending, label, reason) in [
        (r#""Silent""#, "No reply", None),
        (r#"{"Failed":null}"#, "Failed", None),
        (r#"{"Failed":"Timed out"}"#, "Failed", Some("Timed out")),
        (r#"{"Unknown":"Cut"}"#, "Outcome unknown", Some("Cut")),
        (r#"{"NeverRan":"No budget"}"#, "Did not run", Some("No budget")),
    ] {
        let result: CaseResult = decode(&RESULT_V1.replace(r#""Replied""#, ending)).unwrap();
        let evidence = &result.samples[0].turns[0].evidence;
        assert_eq!((evidence.label(), evidence.reason.as_deref()), (label, reason));
    }
}

#[test]
fn a_result_of_version_2_becomes_one_of_one_turn() {
    let result: CaseResult = decode(RESULT_V2).unwrap();
    let stored: serde_json::Value = serde_json::from_str(RESULT_V2).unwrap();
    let [turn] = result.samples[0].turns.as_slice() else { panic!("not one turn") };
    let sample = &stored["data"]["samples"][0];
    assert_eq!(
        serde_json::json!(turn),
        serde_json::json!({ "evidence": sample["evidence"], "findings": sample["findings"] })
    );
}

#[test]
fn a_run_and_a_result_of_version_3_open_whole() {
    let state: RunState = opened_whole(include_str!("../../fixtures/case-run-v3.json"));
    assert_eq!((state.spending.limit.cap, state.spending.so_far()), (Some(0.5), Some(0.5)));
    let result: CaseResult = opened_whole(include_str!("../../fixtures/case-result-v3.json"));
    assert_eq!(result.standing(), Standing::Fails);
}

#[test]
fn no_id_can_reach_into_another_agents_keys() {
    assert_eq!(storage_key::<Case>(&[&"acme".into(), &"a/b".into()]), "retake.case/acme/a%2Fb/");
}
