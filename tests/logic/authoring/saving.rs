//! Saving and discarding a draft, through the engine.

use api::{drafts::DraftVersion, error::ApiError};
use engine::drafts::NotDiscarded;
use futures::FutureExt;
use model::{
    authoring::{
        editor::{Saving, Status},
        tested::Test,
    },
    calendar::MINUTE,
};

use super::{
    server::{Fate, agent_saying, prompt_of},
    world::{World, agent},
};
use crate::samples::status;

fn saved(version: u64) -> Status {
    Status::Saved(DraftVersion { base: 6, version })
}

fn on_the_server(world: &World) -> String {
    prompt_of(&world.server().draft(6).unwrap().payload).to_owned()
}

#[test]
fn a_save_whose_answer_is_lost_is_settled_by_reading() {
    for code in [0, 408, 429, 500, 504] {
        let world = World::with_draft("old");
        assert!(world.next_write(Fate::Lost(code)).type_and_save("mine"));
        assert_eq!(world.editor().status(), saved(2));
        world.save();
        assert_eq!(world.writes(), ["PUT 6/draft"]);
    }
}

#[test]
fn a_save_that_lands_late_is_no_conflict_with_the_text_typed_since() {
    let world = World::with_draft("old");
    assert!(!world.next_write(Fate::Late(5_000)).type_and_save("mine"));
    assert_eq!(world.editor().saving(), &Saving::Unknown(status(504)));
    world.rig.pass(MINUTE);
    assert!(world.type_and_save("mine, and more"));
    assert_eq!(world.editor().status(), saved(3));
}

#[test]
fn a_second_save_that_fails_does_not_deny_the_first() {
    let world = World::with_draft("old");
    world.next_write(Fate::Late(60_000)).type_and_save("mine");
    world.next_write(Fate::Dropped(401)).save();
    assert_eq!(world.editor().saving(), &Saving::Unknown(status(401)));
}

#[test]
fn no_save_leaves_unless_the_draft_could_be_read_just_before() {
    let world = World::with_draft("old");
    world.server().reads_fail = true;
    assert!(!world.type_and_save("mine"));
    assert_eq!(world.editor().saving(), &Saving::Failed(status(500)));
    assert!(world.writes().is_empty());
}

#[test]
fn save_does_not_destroy_a_draft_that_was_begun_anew_at_the_same_version() {
    let world = World::with_draft("old");
    world.console_begins_anew("theirs");
    assert!(!world.type_and_save("mine"));
    assert_eq!(world.editor().status(), Status::Conflict);
    assert_eq!(on_the_server(&world), "theirs");

    world.page.draft.keep_mine();
    assert!(world.save());
    assert_eq!(on_the_server(&world), "mine");
}

#[test]
fn save_keeps_the_other_settings_of_a_draft_that_was_begun_anew_with_the_same_prompt() {
    let world = World::with_draft("old");
    let mut theirs = agent_saying("old");
    theirs["definition"]["model"] = "large".into();
    world.server().discard(6);
    world.server().save(6, theirs);
    assert!(world.type_and_save("mine"));
    assert_eq!(world.server().draft(6).unwrap().payload["definition"]["model"], "large");
}

#[test]
fn discard_does_not_destroy_a_draft_that_was_begun_anew_at_the_same_version() {
    let world = World::with_draft("old");
    world.console_begins_anew("theirs");
    assert_eq!(world.discard(), Err(NotDiscarded::ChangedMeanwhile));
    assert!(world.writes().is_empty());
}

#[test]
fn tests_of_the_old_text_are_not_listed_for_a_draft_that_was_begun_anew() {
    let world = World::with_draft("old");
    let old = world.proposal().unwrap().draft;
    let run = world.versions();
    let test = Test {
        version: old.version,
        digest: Some(old.digest),
        key: "a".into(),
        summary: "b".into(),
        standing: None,
        link: "c".into(),
    };
    world.page.store.record_test(&agent(), test);
    world.console_begins_anew("theirs");
    let new = world.proposal().unwrap().draft;
    assert_eq!(new.version, old.version);
    let listed = [old, new].map(|draft| world.page.store.tests.read().of(&"acme".into(), &agent(), draft).len());
    assert_eq!(listed, [1, 0]);
    assert_eq!([old, new].map(|draft| run.are_of(draft)), [true, false]);
}

#[test]
fn neither_a_first_save_nor_a_discard_destroys_what_the_console_saved_unseen() {
    let world = World::new();
    world.console_saves(6, "theirs");
    assert!(!world.type_and_save("mine"));
    assert_eq!(world.editor().status(), Status::Conflict);
    world.page.draft.revert();
    assert_eq!(world.editor().text(), "theirs");

    world.console_saves(6, "theirs again");
    assert_eq!(world.discard(), Err(NotDiscarded::ChangedMeanwhile));
    world.read();
    assert_eq!(world.editor().text(), "theirs again");
    assert!(world.writes().is_empty());
}

#[test]
fn a_discard_whose_answer_is_lost_is_settled_by_reading() {
    let world = World::with_draft("old");
    assert_eq!(world.next_write(Fate::Dropped(403)).discard(), Err(NotDiscarded::Failed(status(403))));
    assert_eq!(world.next_write(Fate::Dropped(0)).discard(), Err(NotDiscarded::Unknown(ApiError::Network)));
    assert_eq!(world.next_write(Fate::Lost(429)).discard(), Ok(()));
    assert_eq!(world.editor().status(), Status::NoDraft);
}

#[test]
fn a_second_click_during_a_save_sends_nothing_and_a_reload_keeps_the_text() {
    let mut world = World::with_draft("old");
    world.next_write(Fate::Slow(5_000));
    world.page.draft.type_text("mine".into());
    let draft = world.page.draft.clone();
    world.start(async move { draft.save().map(drop).await });
    assert!(!world.save());
    assert_eq!(world.discard(), Err(NotDiscarded::Busy));

    world.reload();
    world.read();
    assert_eq!(world.editor().text(), "mine");
    world.rig.pass(MINUTE);
    world.read();
    assert_eq!(world.editor().status(), saved(2));
    assert_eq!(world.writes(), ["PUT 6/draft"]);
}

#[test]
fn nothing_is_stored_after_disconnect() {
    let world = World::with_draft("old");
    world.page.store.close();
    world.type_and_save("mine");
    world.next_write(Fate::Dropped(0)).publish("Fix");
    assert_eq!(world.page.tab.store.bytes(), 0);
}
