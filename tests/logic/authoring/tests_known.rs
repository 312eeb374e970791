//! The evidence at Publish and Deploy: the line in a comment, what the browser keeps, and who deployed.

use api::{agents::Revision, digest::Digest, ids::MessageId, payload::Payload};
use model::{
    authoring::{
        history::who_deployed,
        revision_tests::RevisionTests,
        test_line,
        test_records::{CasesRecord, TestRecords},
    },
    cases::{
        Standing::{self, *},
        Summary,
    },
};
use serde_json::json;

use super::world::{World, agent};
use crate::{samples::wire, stored::opened_unchanged};

fn payload(prompt: &str, comment: &str) -> Payload {
    let tree = json!({ "comment": comment, "definition": { "systemPrompt": { "template": prompt } } });
    Payload::parse(tree.to_string().as_bytes()).unwrap()
}

fn run(standings: &[Standing], started_at: i64) -> CasesRecord {
    CasesRecord { summary: Summary::of_standings(standings), started_at, deployed: Some(6) }
}

#[test]
fn the_line_counts_passes_and_names_the_rest() {
    let line = |cases: &[Standing], forks: &[Standing]| {
        test_line::line(Some(&Summary::of_standings(cases)), &Summary::of_standings(forks), None)
    };
    assert_eq!(
        line(&[vec![Passes; 10], vec![Improved, Regressed]].concat(), &[]).unwrap(),
        "Tested: 11 of 12 cases pass, 1 regressed"
    );
    assert_eq!(
        line(&[Passes, NoChecks], &[Fails]).unwrap(),
        "Tested: 1 of 2 cases pass, 1 has no checks; 0 of 1 fork passes, 1 fails"
    );
    assert_eq!([line(&[], &[]), line(&[NoChecks], &[])], [None, None]);
}

#[test]
fn the_line_is_found_again_in_a_comment() {
    let line = "Tested: 11 of 12 cases pass, 1 regressed";
    for words in ["", "Tested: by hand", "Longer returns"] {
        assert_eq!(test_line::split(&test_line::added_to(words, line)), (words, Some(line)));
        assert_eq!(test_line::split(words), (words, None));
    }
    let lines = [line, "Tested: 1 of 1 case passes; 0 of 2 forks pass, 2 regressed", "Tested: 3 pass, 0 regressed"];
    assert_eq!(lines.map(test_line::tells_of_a_regression), [true, true, false]);
}

#[test]
fn a_record_opens_whole_and_is_found_by_its_revision() {
    let records: TestRecords = opened_unchanged(include_str!("../../fixtures/test-records-v1.json"));
    assert_eq!(
        records.of_revision(7, &[])[0].sentence().unwrap(),
        "In this browser: 11 of 12 cases pass, 1 regressed; 1 of 1 fork passes. The cases were compared with revision 6."
    );
    assert_eq!(records.of_revision(8, &[Digest(1)]), []);
}

#[test]
fn only_a_later_run_that_is_whole_makes_a_regression_forgotten() {
    let mut records = TestRecords::default();
    let mut is_regressed_after = |run: CasesRecord| {
        records.note_cases(Digest(1), run);
        records.of_revision(7, &[Digest(1)])[0].has_a_regression()
    };
    assert!(is_regressed_after(run(&[Regressed, Passes], 2)));
    assert!(is_regressed_after(run(&[Passes, Passes], 1)));
    assert!(is_regressed_after(run(&[Incomplete, Passes], 3)));
    assert!(!is_regressed_after(run(&[Passes, Passes], 4)));
}

#[test]
fn an_unfinished_run_hides_no_regression_from_the_comment() {
    let mut records = TestRecords::default();
    records.note_cases(Digest(1), run(&[Regressed, Passes], 1));
    let line = |own: Option<&[Standing]>| {
        let record = records.of_draft(Digest(1)).unwrap();
        let (cases, forks) = record.completing(own.map(Summary::of_standings), Summary::default());
        test_line::line(cases.as_ref(), &forks, None).unwrap()
    };
    assert_eq!([line(None), line(Some(&[Incomplete; 2]))], ["Tested: 1 of 2 cases pass, 1 regressed"; 2]);
    assert_eq!(line(Some(&[Regressed; 2])), "Tested: 0 of 2 cases pass, 2 regressed");
}

#[test]
fn only_tests_of_the_revisions_very_text_count() {
    let revision = payload("New", "Shorter");
    let is_known = |tested: &Payload, draft: Option<&Payload>| {
        let mut records = TestRecords::default();
        records.note_fork(Digest::of(tested.tree()), MessageId(4), Some(Regressed));
        RevisionTests::gather(7, Some(&revision), &[], draft, &records).has_a_regression()
    };
    let [same_text, other_text] = [payload("New", "Inherited"), payload("Newer", "Shorter")];
    assert!(is_known(&revision, None) && is_known(&same_text, Some(&same_text)));
    assert!(!is_known(&other_text, Some(&other_text)) && !is_known(&other_text, Some(&same_text)));
}

#[test]
fn a_comment_that_an_earlier_revision_has_too_may_be_inherited() {
    let comment = "Fix · Tested: 2 of 2 cases pass";
    let listed: Vec<Revision> =
        [7, 8].map(|number| wire(json!({ "agentRevision": number, "comment": comment }))).into();
    let known = |revision| RevisionTests::gather(revision, None, &listed, None, &TestRecords::default());
    assert_eq!([7, 8].map(|revision| known(revision).same_comment_as), [None, Some(7)]);
    assert!(known(7).line.is_some() && known(9).is_empty());
}

#[test]
fn publishing_ties_the_drafts_tests_to_its_revision() {
    let world = World::with_draft("first");
    let engine = &world.page.tab.engine;
    let draft = world.proposal().unwrap().draft.digest;
    engine::test_records::change(engine, &agent(), |records| records.note_cases(draft, run(&[Regressed], 1)));
    world.publish("Shorter");
    assert!(engine::test_records::read(engine, &agent()).of_revision(7, &[])[0].has_a_regression());
}

#[test]
fn who_deployed_is_told_as_far_as_the_api_does() {
    let who = |by, actor| {
        who_deployed(&wire(json!({ "targetRevision": 2, "createdAt": 1, "createdBy": by, "actor": actor })))
    };
    assert_eq!(who(json!("3f2a-b1"), json!("retake")).unwrap(), "By user 3f2a-b1, with retake.");
    assert_eq!(who(json!("ida@shop.example"), json!(null)).unwrap(), "By ida@shop.example.");
    assert_eq!(who(json!({ "id": 4 }), json!(" ")), None);
}
