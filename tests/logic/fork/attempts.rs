//! Several attempts at once, and Stop.

use api::digest::Digest;
use model::fork::{Answer, Attempt, Click, Sides, Tested};

use super::{
    server::Act::{self, *},
    world::{FIRST, FORK, Fate, World, sent},
};
use crate::samples::status;

fn both_times_three(script: &[Act]) -> World {
    let mut world = World::forked(script);
    world.click(Click::Choose(FORK, Sides::Both)).click(Click::SetAttempts(FORK, 3)).send();
    world
}

#[test]
fn both_with_three_attempts_makes_six_forks_and_six_turns_three_of_them_with_the_draft() {
    let mut world = both_times_three(&[Reply("Hi")]);
    assert_eq!(world.settle().streams.len(), 4);
    assert_eq!(world.run().states(), ["Replied"; 6]);
    assert_eq!((sent!(world, Fork { .. }), sent!(world, PostTurn { request, .. } if request.use_draft)), (6, 3));
    assert!(world.server.sessions.iter().all(|session| session.runs.len() == 1));
    let names: Vec<String> = world.attempts().map(Attempt::name).collect();
    assert_eq!(names, ["Deployed 1", "Draft 1", "Deployed 2", "Draft 2", "Deployed 3", "Draft 3"]);
}

#[test]
fn attempts_that_wait_at_a_gate_let_the_others_start() {
    let mut world = both_times_three(&[Write(1)]);
    assert_eq!(world.run().cards(), ["Held"; 6]);
    for card in 0..6 {
        world.answer(card, Answer::Reject, false);
    }
    assert_eq!(world.run().states(), ["No reply"; 6]);
}

#[test]
fn one_failed_attempt_leaves_the_others_alone() {
    let mut world = both_times_three(&[Reply("Hi")]);
    world.serve_next_write(Fate::Fails(status(500))).run();
    assert_eq!(world.states(), ["Replied", "Not sent", "Replied", "Replied", "Replied", "Replied"]);
}

#[test]
fn without_a_draft_only_the_deployed_revision_can_be_chosen() {
    let mut world = World::forked(&[]);
    world.click(Click::Choose(FORK, Sides::Draft)).server.draft_version = None;
    assert_eq!(world.click(Click::DraftChanged("support".into())).settle().fork().sides, Sides::Deployed);
    assert_eq!(world.click(Click::Choose(FORK, Sides::Both)).fork().sides, Sides::Deployed);
}

#[test]
fn attempts_number_from_one_to_ten() {
    let mut world = World::forked(&[]);
    assert_eq!([0, 7, 200].map(|asked| world.click(Click::SetAttempts(FORK, asked)).fork().runs()), [1, 7, 10]);
}

#[test]
fn several_attempts_cannot_run_unheld() {
    let mut world = World::forked(&[]);
    assert!(world.click(Click::ConfirmUnheld(FORK)).click(Click::SetAttempts(FORK, 2)).fork().is_holding_on());
    assert!(world.click(Click::ConfirmUnheld(FORK)).fork().is_holding_on());
}

#[test]
fn running_again_with_an_edit_keeps_the_earlier_result() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::Edit(FORK, "Other".into())).send().run();
    assert_eq!((world.states(), world.attempt(1).turns[0].text.as_str()), (vec!["Replied"; 2], "Other"));
}

#[test]
fn stop_starts_no_more_and_rejects_the_writes_that_come() {
    let mut world = both_times_three(&[Write(1)]);
    world.settle().click(Click::Stop(FORK)).run();
    assert_eq!(world.states(), ["No reply", "No reply", "No reply", "No reply", "Not sent", "Not sent"]);
    assert_eq!((world.cards(), sent!(world, Fork { .. })), (vec!["Rejected"; 4], 4));
}

#[test]
fn stop_takes_back_an_approval_that_has_not_left() {
    let mut world = World::ran(&[Write(1)]);
    assert_eq!(world.answer(0, Answer::Approve, false).click(Click::Stop(FORK)).run().cards(), ["Rejected"]);
}

#[test]
fn a_double_click_on_stop_rejects_once() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Stop(FORK)).click(Click::Stop(FORK)).open_streams().click(Click::Stop(FORK)).run();
    assert_eq!((world.cards(), sent!(world, Respond { .. })), (vec!["Rejected"], 1));
}

#[test]
fn a_turn_sent_after_stop_has_its_writes_held_again() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Stop(FORK)).run().click(Click::EditFollowUp(FIRST, "And?".into()));
    assert_eq!(world.click(Click::SendFollowUp(FIRST)).run().cards(), ["Rejected", "Held"]);
}

#[test]
fn each_attempt_remembers_what_it_tested_and_is_marked_once_the_draft_changes() {
    let changed =
        |world: &World| world.attempts().map(|attempt| world.fork().draft_changed_since(attempt)).collect::<Vec<_>>();
    let mut world = World::forked(&[Reply("Hi")]);
    world.click(Click::Choose(FORK, Sides::Both)).send().run();
    assert_eq!(changed(&world), [false, false]);

    // The console saves the draft, and only the next Send finds out.
    world.server.draft_version = Some(2);
    world.click(Click::Choose(FORK, Sides::Draft)).send().run();
    let tested: Vec<Tested> = world.attempts().map(Attempt::tested).collect();
    assert_eq!(
        tested,
        [None, Some(1), Some(2)].map(|draft_version| Tested { revision: Some(6), draft_version, draft_digest: None })
    );
    assert_eq!(changed(&world), [false, true, false]);
    assert_eq!(world.machine.tested_on(&"support".into(), tested[2].draft().unwrap()).len(), 1);

    // A new draft counts its versions from 1 again.
    for version in [None, Some(2)] {
        world.server.draft_version = version;
        assert_eq!(changed(world.click(Click::DraftChanged("support".into())).settle()), [false, true, true]);
    }
}

#[test]
fn no_turn_is_sent_where_the_server_would_not_run_the_draft_that_is_meant() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.click(Click::Choose(FORK, Sides::Both));
    world.server.draft_version = None;
    world.send().run();
    let states: Vec<_> = world.attempts().map(|attempt| attempt.turns[0].state_label()).collect();
    assert_eq!(states, ["Replied", "Not sent"]);
    assert_eq!(world.fork().sides, Sides::Deployed);
}

#[test]
fn an_attempt_is_marked_once_its_version_of_the_draft_holds_another_text() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.server.draft_digest = Some(Digest(1));
    world.click(Click::Choose(FORK, Sides::Draft)).send().run();
    let has_changed = |world: &World| world.attempts().any(|attempt| world.fork().draft_changed_since(attempt));
    assert!(!has_changed(&world));
    world.server.draft_digest = Some(Digest(2));
    assert!(has_changed(world.click(Click::DraftChanged("support".into())).settle()));
}
