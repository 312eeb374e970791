//! What the editor keeps in browser storage.

use api::{drafts::DraftVersion, ids::Id};
use model::authoring::{
    tested::{Test, TestLog},
    unsaved::UnsavedPrompts,
};

use crate::stored::opened_whole;

#[test]
fn unsaved_text_opens_whole_and_belongs_to_one_agent_of_one_workspace() {
    let mut unsaved: UnsavedPrompts = opened_whole(include_str!("../../fixtures/unsaved-prompts-v1.json"));
    let [workspace, agent] = ["demo", "order-support"].map(Id::from);
    assert_eq!(unsaved.get(&workspace, &agent).unwrap().text, "Be kind.\nReturns: 30 days.");
    assert_eq!(unsaved.get(&"other".into(), &agent), None);
    unsaved.set(&workspace, &agent, None);
    assert_eq!(unsaved.agents(), ["billing-help".into()]);
}

#[test]
fn a_test_counts_for_its_own_version_only_and_not_after_a_discard() {
    let mut log: TestLog = opened_whole(include_str!("../../fixtures/draft-tests-v1.json"));
    let [workspace, agent] = ["demo", "order-support"].map(Id::from);
    let version = DraftVersion { base: 6, version: 2 };
    let again = Test { summary: "Again".into(), ..log.of(&workspace, &agent, version).remove(0) };
    log.record(&workspace, &agent, again.clone());
    assert_eq!(log.of(&workspace, &agent, version), [again]);
    assert_eq!(log.of(&workspace, &agent, DraftVersion { base: 6, version: 3 }), []);
    assert_eq!(log.of(&workspace, &agent, DraftVersion { base: 7, version: 2 }), []);
    log.forget_draft(&workspace, &agent, 6);
    assert_eq!(log, TestLog::default());
}
