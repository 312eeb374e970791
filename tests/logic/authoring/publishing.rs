//! Publishing, through the engine.

use model::{
    authoring::{
        LONGEST_DELAY,
        publish::{PublishOutcome::*, Sighting},
    },
    calendar::MINUTE,
};
use serde_json::json;

use super::{
    server::{Fate, agent_saying, prompt_of},
    world::World,
};
use crate::samples::status;

/// The prompt and the comment of each revision after 6.
fn published(world: &World) -> Vec<String> {
    let revisions = world.server().revisions.split_at(6).1.to_vec();
    revisions.iter().map(|it| format!("{}: {}", prompt_of(it), it["comment"].as_str().unwrap_or_default())).collect()
}

fn sightings(world: &World) -> Vec<Sighting> {
    world.page.publisher.state.read().lost.iter().map(|sent| sent.sighting).collect()
}

/// A publish of "first" has got a 504, and lands a minute later.
fn late() -> World {
    let world = World::with_draft("first");
    assert_eq!(world.next_write(Fate::Late(60_000)).publish("One"), Some(Unknown));
    world
}

#[test]
fn a_publish_whose_answer_is_lost_is_settled_by_reading() {
    for code in [0, 408, 429, 500, 504] {
        let world = World::with_draft("mine");
        assert_eq!(world.next_write(Fate::Lost(code)).publish("Fix"), Some(Published(7)));
        assert_eq!(world.writes(), ["POST"]);
    }
}

#[test]
fn a_refusal_publishes_nothing_and_leaves_no_doubt() {
    let world = World::with_draft("mine");
    assert_eq!(world.next_write(Fate::Dropped(400)).publish("Fix"), Some(Failed(status(400))));
    assert_eq!(sightings(&world), []);
}

#[test]
fn it_publishes_what_the_dialog_showed_unless_another_revision_was_deployed() {
    let world = World::with_draft("shown");
    let shown = world.proposal().unwrap();
    world.console_saves(6, "saved later");
    world.server().deploy(5);
    assert_eq!(world.publish_as_shown(shown.clone(), "Fix"), Some(Overtaken));
    world.server().deploy(6);
    assert_eq!(world.publish_as_shown(shown, " Fix "), Some(Published(7)));
    assert_eq!(published(&world), ["shown: Fix"]);
}

#[test]
fn new_text_is_published_with_its_comment_whether_or_not_the_lost_publish_has_landed() {
    for (wait, revision) in [(0, 7), (2 * MINUTE, 8)] {
        let world = late();
        world.page.publisher.acknowledge();
        world.rig.pass(wait);
        world.type_and_save("second");
        assert_eq!(world.publish("Two"), Some(Published(revision)));
        assert_eq!(published(&world).last().unwrap(), "second: Two");
    }
}

#[test]
fn a_second_click_makes_no_second_revision_after_a_dismissal_a_look_or_a_reload() {
    let in_between: [fn(&mut World); 4] = [
        |_| (),
        |world| world.page.publisher.dismiss(),
        |world| {
            world.page.publisher.acknowledge();
            world.look_again();
            world.page.publisher.dismiss();
        },
        World::reload,
    ];
    for step in in_between {
        let mut world = late();
        world.rig.pass(2 * MINUTE);
        step(&mut world);
        assert_eq!(world.publish("One"), Some(Published(7)));
        assert_eq!(world.writes(), ["POST"]);
    }
}

#[test]
fn the_same_text_with_another_comment_is_held_back_once() {
    let world = late();
    world.rig.pass(2 * MINUTE);
    assert_eq!(world.publish("Reworded"), Some(HeldBack));
    assert_eq!(sightings(&world), [Sighting::Became(7)]);
    assert_eq!(world.publish("Reworded"), Some(Published(8)));
}

#[test]
fn nothing_is_sent_while_the_revisions_cannot_be_read() {
    let world = late();
    let shown = world.proposal().unwrap();
    world.server().reads_fail = true;
    world.look_again();
    assert_eq!(sightings(&world), [Sighting::Unread]);
    assert_eq!(world.publish_as_shown(shown, "One"), Some(Failed(status(500))));
    assert_eq!(world.writes(), ["POST"]);
}

#[test]
fn a_lost_publish_is_found_only_as_a_new_revision_with_all_that_it_sent() {
    let revision = |prompt: &str, comment: &str, key: &str, value: &str| {
        let mut payload = agent_saying(prompt);
        payload["comment"] = json!(comment);
        payload["definition"][key] = json!(value);
        payload
    };
    let world = World::with_draft("mine");
    world.server().publish(revision("mine", "Fix", "model", "small"));
    world.next_write(Fate::Dropped(0)).publish("Fix");
    for (prompt, comment, model) in [("theirs", "Fix", "small"), ("mine", "Other", "small"), ("mine", "Fix", "large")] {
        world.server().publish(revision(prompt, comment, "model", model));
    }
    world.look_again();
    assert_eq!(sightings(&world), [Sighting::NotListed]);
    world.server().publish(revision("mine", "Fix", "aDefault", "filled in"));
    world.look_again();
    assert_eq!(world.page.publisher.state.get().outcome, Some(Published(11)));
}

#[test]
fn a_lost_publish_is_found_even_if_the_server_rewrote_its_numbers() {
    let with = |numbers: &str| {
        let mut payload = agent_saying("mine");
        payload["comment"] = json!("Fix");
        payload["definition"]["numbers"] = serde_json::from_str(numbers).unwrap();
        payload
    };
    let world = World::new();
    world.server().save(6, with("[0.70, 9007199254740993]"));
    world.next_write(Fate::Dropped(504)).publish("Fix");
    world.server().publish(with("[0.7, 9007199254740992]"));
    assert_eq!(world.publish("Fix"), Some(Published(7)));
    assert_eq!(world.writes(), ["POST"]);
}

#[test]
fn no_second_request_leaves_while_the_first_is_on_its_way_and_a_reload_leaves_it_unknown() {
    let mut world = World::with_draft("mine");
    let publisher = world.next_write(Fate::Slow(10_000)).page.publisher.clone();
    let shown = world.proposal().unwrap();
    world.start(async move { publisher.publish(&shown, "Fix").await });
    assert_eq!(world.publish("Fix"), None);
    world.reload();
    assert_eq!(sightings(&world), [Sighting::Unread]);
    world.rig.pass(MINUTE);
    world.look_again();
    assert_eq!(sightings(&world), [Sighting::Became(7)]);
    assert_eq!(world.writes(), ["POST"]);
}

#[test]
fn a_publish_that_never_arrives_is_given_up_in_the_end() {
    let world = World::with_draft("mine");
    world.next_write(Fate::Dropped(0)).publish("Fix");
    world.rig.pass(LONGEST_DELAY);
    world.look_again();
    assert_eq!(world.page.publisher.state.get().outcome, Some(NeverArrived));
    assert_eq!(world.page.tab.store.bytes(), 0);
}
