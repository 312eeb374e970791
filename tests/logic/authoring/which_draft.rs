//! One rule says which draft is meant. `World::meant` holds the editor, Publish and a run of cases to the same answer.

use api::{digest::Digest, drafts::DraftVersion};
use engine::drafts::ListedDraft;
use model::{
    authoring::{
        editor::Status,
        meant::{DraftPlace, PlayableDraft, may_be_shipped_as},
    },
    cases::Halt,
};
use serde_json::json;

use super::{
    server::{Fate, agent_saying},
    world::World,
};
use crate::samples::wire;

fn on(base: u32, version: u64) -> Option<DraftVersion> {
    Some(DraftVersion { base, version })
}

/// The draft on revision 6 has become revision 7, which is deployed.
fn shipped() -> World {
    let world = World::new();
    world.type_and_save("mine");
    world.publish("Fix");
    assert_eq!(world.meant(), on(6, 1));
    world.deploy(6, 7);
    world
}

#[test]
fn a_draft_that_was_published_and_deployed_is_not_meant_whatever_is_deployed_later() {
    let world = shipped();
    world.server().publish(agent_saying("a colleague's"));
    for deployed in [7, 8, 4, 6] {
        world.server().deploy(deployed);
        assert_eq!(world.meant(), None);
        assert_eq!(world.editor().source().base, deployed);
        assert_eq!(world.playable(None), PlayableDraft::default());
        assert_eq!(world.read(), [ListedDraft { base: 6, shipped_as: Some(7) }]);
    }
}

#[test]
fn after_a_rollback_a_first_save_takes_the_place_of_the_shipped_draft_and_of_no_other() {
    let world = shipped();
    world.server().deploy(6);
    world.read();
    assert_eq!(world.editor().text(), "revision 6");
    assert!(world.type_and_save("second try"));
    assert_eq!(world.meant(), on(6, 2));
    assert_eq!(world.departures.borrow().last().unwrap().asked.header("If-Match"), Some("1"));

    let world = shipped();
    world.server().deploy(6);
    world.read();
    world.console_begins_anew("theirs");
    assert!(!world.type_and_save("second try"));
    assert_eq!(world.editor().status(), Status::Conflict);
}

#[test]
fn a_shipped_draft_is_meant_again_once_it_is_edited_or_picked_and_a_pick_ends_with_the_next_deploy() {
    let mut world = shipped();
    world.read();
    world.page.draft.pick(DraftPlace::Draft(6));
    world.reload();
    assert_eq!(world.meant(), on(6, 1));
    world.server().deploy(6);
    world.server().deploy(7);
    assert_eq!(world.meant(), None);
    world.console_saves(6, "more");
    assert_eq!(world.meant(), on(6, 2));
}

#[test]
fn a_draft_on_base_0_is_meant_only_if_the_operator_picks_it() {
    let world = World::new();
    world.console_saves(0, "the very first");
    assert_eq!(world.meant(), None);
    assert!(!world.playable(None).has_draft);
    assert_eq!(world.read(), [ListedDraft { base: 0, shipped_as: None }]);

    world.page.draft.pick(DraftPlace::Draft(0));
    assert_eq!(world.meant(), on(0, 1));
    assert!(world.playable(None).has_draft);
    assert_eq!(world.proposal().unwrap().began_as, None);
    assert!(world.type_and_save("edited"));
    assert_eq!(world.discard(), Ok(()));
    assert_eq!(world.editor().text(), "revision 6");
}

#[test]
fn publish_knows_that_the_base_of_the_draft_was_rolled_back() {
    let world = World::with_draft("mine");
    assert!(!world.proposal().unwrap().base_was_rolled_back);
    world.server().deploy(4);
    assert_eq!(world.meant(), on(6, 1));
    assert!(world.proposal().unwrap().base_was_rolled_back);
    world.server().deploy(6);
    assert!(!world.proposal().unwrap().base_was_rolled_back);
}

#[test]
fn results_are_for_an_older_text_once_the_console_has_saved() {
    let world = World::with_draft("mine");
    let tested = world.versions();
    assert_eq!(tested.change_to(world.versions()), None);
    world.console_begins_anew("theirs");
    assert_eq!(tested.change_to(world.versions()), Some(Halt::DraftChanged));
    world.console_saves(6, "theirs again");
    assert_eq!(tested.change_to(world.versions()), Some(Halt::DraftChanged));
}

#[test]
fn a_draft_can_start_from_a_colleagues_revision_and_is_then_the_one_that_is_tested() {
    let world = World::new();
    world.server().publish(agent_saying("a colleague's"));
    let start = || {
        let draft = world.page.draft.clone();
        world.rig.finish(async move { draft.start_from(7).await }).unwrap();
    };
    world.next_write(Fate::Dropped(403));
    start();
    assert_eq!(world.meant(), None);
    assert_ne!(world.editor().saving(), &Default::default());

    start();
    start();
    assert_eq!(world.meant(), on(7, 1));
    assert_eq!(world.editor().text(), "a colleague's");
    assert_eq!(world.playable(None).digest, world.versions().draft_digest);
    assert_eq!(world.writes(), ["PUT 7/draft", "PUT 7/draft"]);
}

#[test]
fn a_turn_is_not_offered_while_the_server_would_run_another_draft() {
    let world = World::with_draft("on the deployed one");
    world.console_saves(4, "picked");
    assert_eq!(world.meant(), on(6, 1));
    world.page.draft.pick(DraftPlace::Draft(4));
    assert_eq!(world.meant(), on(4, 1));
    let displaced = PlayableDraft { displaced_by: Some(6), ..PlayableDraft::default() };
    assert_eq!([world.playable(None), world.playable(Some(DraftVersion { base: 4, version: 1 }))], [displaced; 2]);
}

#[test]
fn unsaved_text_stays_with_its_draft_and_so_does_the_work_after_the_save() {
    let world = World::new();
    world.console_saves(4, "older");
    world.read();
    world.page.draft.type_text("older, edited".into());
    world.console_saves(6, "newer");
    assert_eq!(world.meant(), on(4, 1));
    assert!(world.save());
    assert_eq!(world.meant(), on(4, 2));
}

#[test]
fn a_very_old_draft_is_compared_with_a_bounded_number_of_revisions() {
    let deploy = |to: u32| wire(json!({ "createdAt": to, "targetRevision": to, "status": "SUCCESS" }));
    let deploys: Vec<_> = (2..=200).map(deploy).collect();
    assert_eq!(may_be_shipped_as(3, Some(50), &deploys), [4, 5, 6, 7, 8, 200, 199, 198, 197, 196, 50]);
    assert_eq!(may_be_shipped_as(200, Some(200), &deploys), [0; 0]);
}

/// The number is the 64-bit FNV-1a hash of `{"a"[1.10,"é",]"b"true,}`. Stored results depend on it.
#[test]
fn a_digest_never_changes_and_ignores_only_what_the_api_ignores() {
    let digest = |text: &str| Digest::of(&serde_json::from_str(text).unwrap());
    assert_eq!(digest(r#"{ "b": true, "gap": null, "a": [1.10, "\u00e9"] }"#), Digest(12_617_592_215_127_017_538));
    assert_ne!(digest("[9007199254740993]"), digest("[9007199254740992]"));
    assert_ne!(digest("[1, 23]"), digest("[12, 3]"));
}
