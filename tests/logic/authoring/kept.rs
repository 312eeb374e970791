//! What the editor keeps in browser storage.

use api::{
    digest::Digest,
    drafts::{DraftIdentity, DraftVersion},
    ids::Id,
};
use model::{
    authoring::{
        by_agent::ByAgent,
        deploy::SentDeploy,
        meant::{DraftPick, DraftPlace},
        publish::SentPublish,
        tested::{Test, TestLog},
        unsaved::UnsavedPrompts,
    },
    cases::Standing,
    stored::decode,
};

use crate::stored::{opened_unchanged, opened_whole};

#[test]
fn unsaved_text_opens_whole_and_belongs_to_one_agent_of_one_workspace() {
    let mut unsaved: UnsavedPrompts = opened_whole(include_str!("../../fixtures/unsaved-prompts-v1.json"));
    let [workspace, agent] = ["demo", "order-support"].map(Id::from);
    assert_eq!(unsaved.get(&workspace, &agent).unwrap().text, "Be kind.\nReturns: 30 days.");
    assert_eq!(unsaved.get(&"other".into(), &agent), None);
    unsaved.set(&workspace, &agent, None);
    assert_eq!(unsaved.agents(), ["billing-help".into()]);
}

fn draft(base: u32, version: u64, digest: u64) -> DraftIdentity {
    DraftIdentity { version: DraftVersion { base, version }, digest: Digest(digest) }
}

#[test]
fn a_test_counts_for_its_own_version_and_content_only() {
    let mut log: TestLog = opened_unchanged(include_str!("../../fixtures/draft-tests-v2.json"));
    let [workspace, agent] = ["demo", "order-support"].map(Id::from);
    let tested = draft(6, 2, u64::MAX);
    let again = Test { summary: "Again".into(), ..log.of(&workspace, &agent, tested).remove(0) };
    log.record(&workspace, &agent, again.clone());
    assert_eq!(log.of(&workspace, &agent, tested), [again]);
    for other in [draft(6, 3, u64::MAX), draft(7, 2, u64::MAX), draft(6, 2, 1)] {
        assert_eq!(log.of(&workspace, &agent, other), []);
    }
}

#[test]
fn a_test_of_version_3_has_its_standing() {
    let log: TestLog = opened_whole(include_str!("../../fixtures/draft-tests-v3.json"));
    assert_eq!(
        log.of(&"demo".into(), &"order-support".into(), draft(6, 2, u64::MAX))[0].standing,
        Some(Standing::Regressed)
    );
}

#[test]
fn a_test_of_version_1_is_listed_without_its_content() {
    let log: TestLog = decode(include_str!("../../fixtures/draft-tests-v1.json")).unwrap();
    assert_eq!(log.of(&"demo".into(), &"order-support".into(), draft(6, 2, 1))[0].digest, None);
}

#[test]
fn picks_and_lost_writes_open_whole() {
    let [workspace, agent] = ["demo", "order-support"].map(Id::from);
    let mut picks: ByAgent<DraftPick> = opened_whole(include_str!("../../fixtures/draft-picks-v1.json"));
    assert_eq!(picks.take(&"other".into(), &agent), None);
    assert_eq!(picks.take(&workspace, &agent).unwrap().place, DraftPlace::Draft(4));
    let mut publishes: ByAgent<Vec<SentPublish>> = opened_whole(include_str!("../../fixtures/lost-publishes-v1.json"));
    assert_eq!(publishes.take(&workspace, &agent).unwrap()[0].revision(), Some(7));
    let mut deploys: ByAgent<Vec<SentDeploy>> = opened_whole(include_str!("../../fixtures/lost-deploys-v1.json"));
    assert_eq!(deploys.take(&workspace, &agent).unwrap()[0].plan.to, 7);
}
