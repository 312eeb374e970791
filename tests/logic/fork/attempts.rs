//! Several attempts at once, and Stop.

use model::fork::{Answer, Attempt, Click, Sides};

use super::{
    server::Act::{self, *},
    world::{FIRST, Fate, World, sent},
};
use crate::samples::status;

fn both_times_three(script: &[Act]) -> World {
    let mut world = World::forked(script);
    world.click(Click::Choose(Sides::Both)).click(Click::SetAttempts(3)).click(Click::Send);
    world
}

#[test]
fn both_with_three_attempts_makes_six_forks_and_six_turns_three_of_them_with_the_draft() {
    let mut world = both_times_three(&[Reply("Hi")]);
    assert_eq!(world.settle().streams.len(), 3);
    assert_eq!(world.run().states(), ["Replied"; 6]);
    assert_eq!((sent!(world, Fork { .. }), sent!(world, PostTurn { request, .. } if request.use_draft)), (6, 3));
    assert!(world.server.sessions.iter().all(|session| session.turns.len() == 1));
    let names: Vec<String> = world.machine.results().map(Attempt::name).collect();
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
    world.serve(0, Fate::Fails(status(500))).run();
    assert_eq!(world.states(), ["Replied", "Not sent", "Replied", "Replied", "Replied", "Replied"]);
}

#[test]
fn without_a_draft_only_the_deployed_revision_can_be_chosen() {
    let mut world = World::forked(&[]);
    world.click(Click::Choose(Sides::Draft)).server.lacks_draft = true;
    assert_eq!(world.click(Click::CheckDraft).settle().fork().sides, Sides::Deployed);
    assert_eq!(world.click(Click::Choose(Sides::Both)).fork().sides, Sides::Deployed);
}

#[test]
fn attempts_number_from_one_to_ten() {
    let mut world = World::forked(&[]);
    assert_eq!([0, 7, 200].map(|asked| world.click(Click::SetAttempts(asked)).fork().runs()), [1, 7, 10]);
}

#[test]
fn several_attempts_cannot_run_unheld() {
    let mut world = World::forked(&[]);
    assert!(world.click(Click::ConfirmUnheld).click(Click::SetAttempts(2)).fork().holds_writes());
    assert!(world.click(Click::ConfirmUnheld).fork().holds_writes());
}

#[test]
fn running_again_with_an_edit_keeps_the_earlier_result() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::Edit("Other".into())).click(Click::Send).run();
    assert_eq!((world.states(), world.attempt(1).turns[0].text.as_str()), (vec!["Replied"; 2], "Other"));
}

#[test]
fn stop_starts_no_more_and_rejects_the_writes_that_come() {
    let mut world = both_times_three(&[Write(1)]);
    world.settle().click(Click::Stop).run();
    assert_eq!(world.states(), ["No reply", "No reply", "No reply", "Not sent", "Not sent", "Not sent"]);
    assert_eq!((world.cards(), sent!(world, Fork { .. })), (vec!["Rejected"; 3], 3));
}

#[test]
fn stop_takes_back_an_approval_that_has_not_left() {
    let mut world = World::ran(&[Write(1)]);
    assert_eq!(world.answer(0, Answer::Approve, false).click(Click::Stop).run().cards(), ["Rejected"]);
}

#[test]
fn a_double_click_on_stop_rejects_once() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Stop).click(Click::Stop).open_streams().click(Click::Stop).run();
    assert_eq!((world.cards(), sent!(world, Respond { .. })), (vec!["Rejected"], 1));
}

#[test]
fn a_turn_sent_after_stop_has_its_writes_held_again() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Stop).run().click(Click::EditFollowUp(FIRST, "And?".into()));
    assert_eq!(world.click(Click::SendFollowUp(FIRST)).run().cards(), ["Rejected", "Held"]);
}
