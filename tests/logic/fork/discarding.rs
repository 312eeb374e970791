//! Nobody else should find a fork's held write in the approval queue.

use api::{error::ApiError, frames::Frame};
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Anchor, Answer, Click, DISCARD_WATCH, Response},
};

use super::{
    server::Act::*,
    world::{FIRST, Fate, World, fork_at, sent},
};
use crate::samples::status;

#[track_caller]
fn check_nothing_is_left(world: &mut World) {
    world.run().wait(10 * SECOND).run().wait(DISCARD_WATCH);
    assert_eq!((world.server.pending().len(), world.server.writes), (0, 0));
    assert!(world.server.sessions.iter().all(|session| session.closed));
    assert!(world.machine.is_empty() && world.streams.is_empty());
}

#[test]
fn a_fork_that_is_finished_or_unused_closes_at_once() {
    for mut world in [World::forked(&[]), World::ran(&[Reply("Hi")])] {
        assert!(world.click(Click::Discard).settle().machine.is_empty() && world.server.sessions[0].closed);
    }
}

#[test]
fn a_write_held_a_moment_after_discard_is_rejected() {
    let mut world = World::forked(&[Write(1), Write(2)]);
    world.click(Click::Send).open_streams().click(Click::Discard);
    check_nothing_is_left(&mut world);
    assert_eq!(sent!(world, Respond { approve: false, .. }), 3);
}

#[test]
fn a_turn_that_has_not_left_never_does() {
    let mut world = World::forked(&[Write(1)]);
    check_nothing_is_left(world.click(Click::Send).click(Click::Discard));
    assert_eq!(sent!(world, PostTurn { .. }), 0);
}

#[test]
fn forking_elsewhere_discards_the_fork_before() {
    let mut world = World::ran(&[Write(1)]);
    world.click(fork_at(2)).run();
    assert!(world.server.pending().is_empty() && world.server.sessions[0].closed && !world.server.sessions[1].closed);
}

#[test]
fn a_consult_is_declined_so_that_the_write_behind_it_can_be_rejected() {
    check_nothing_is_left(World::ran(&[Consult, Write(1)]).click(Click::Discard));
}

#[test]
fn a_turn_that_never_ends_is_closed_after_the_stated_time() {
    let mut world = World::posted(&[]);
    assert!(!world.click(Click::Discard).wait(DISCARD_WATCH - SECOND).server.sessions[0].closed);
    assert!(world.wait(SECOND).server.sessions[0].closed);
}

#[test]
fn discard_right_after_stop_still_rejects() {
    check_nothing_is_left(World::ran(&[Write(1)]).click(Click::Stop).click(Click::Discard));
}

#[test]
fn discard_rejects_a_write_that_stop_could_not() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Stop).open_streams().serve(0, Fate::Fails(status(429))).settle();
    check_nothing_is_left(world.click(Click::Discard));
}

#[test]
fn a_turn_of_unknown_outcome_is_watched_again_even_long_after_stop() {
    let mut world = World::posted(&[Write(1)]);
    check_nothing_is_left(world.click(Click::Stop).wait(10 * MINUTE).click(Click::Discard));
}

#[test]
fn a_turn_that_only_seemed_to_have_ended_is_watched_again() {
    let mut world = World::posted(&[Reply("One moment"), Write(1)]);
    assert_eq!(world.step(0).settle().cut(0).wait(10 * MINUTE).states(), ["Replied"]);
    check_nothing_is_left(world.click(Click::Discard));
}

#[test]
fn the_watch_lasts_its_whole_time_after_a_gap() {
    let mut world = World::posted(&[Write(1)]);
    check_nothing_is_left(world.cut(0).click(Click::Discard).wait(DISCARD_WATCH - 15 * SECOND));
}

#[test]
fn the_end_of_an_earlier_run_does_not_end_the_watch_over_a_later_one() {
    let mut world = World::posted(&[Reply("One moment")]);
    world.step(0).settle().cut(0).wait(10 * SECOND).server.script = vec![Write(1)];
    world.click(Click::EditFollowUp(FIRST, "And?".into())).click(Click::SendFollowUp(FIRST)).open_streams();
    world.hear(FIRST, Response::Frame(Frame::Reply("Done".into())));
    world.step(0).flow(0);
    check_nothing_is_left(world.click(Click::Discard));
}

#[test]
fn the_watch_goes_on_after_a_reload_however_late() {
    for away in [SECOND, 10 * MINUTE] {
        let mut world = World::posted(&[Write(1)]);
        world.click(Click::Discard).run_unseen().now += away;
        check_nothing_is_left(world.reload());
    }
}

#[test]
fn a_write_that_could_not_be_rejected_stays_in_sight_and_cannot_be_approved() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Discard).open_streams().serve(0, Fate::Fails(status(403))).wait(2 * DISCARD_WATCH);
    world.answer(0, Answer::Approve, true).run();
    assert_eq!((world.cards(), sent!(world, Respond { .. })), (vec!["Held"], 1));
    assert!(world.click(Click::Dismiss(FIRST)).machine.is_empty());
}

#[test]
fn a_fork_discarded_offline_stays_in_sight_until_its_record_is_read() {
    let mut world = World::posted(&[Write(1)]);
    world.cut(0).run_unseen().click(Click::Discard);
    for _ in 0..=DISCARD_WATCH / SECOND {
        world.jump(SECOND).lose_everything();
    }
    assert_eq!(world.machine.discarded().next().unwrap().unchecked_because(), Some(&ApiError::Network));
    world.click(Click::CheckAgain(FIRST)).run();
    assert!(world.server.pending().is_empty() && world.machine.is_empty());
}

#[test]
fn a_write_is_remembered_for_the_next_fork_of_that_conversation() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer(0, Answer::Approve, false).run().click(Click::Discard).run();
    assert!(world.machine.is_empty() && world.machine.is_worth_storing());

    world.reload().click(fork_at(7)).settle().click(Click::Send).run();
    assert_eq!(world.answer(0, Answer::Approve, false).run().server.writes, 1);
    assert_eq!(world.answer(0, Answer::Approve, true).run().server.writes, 2);

    let Click::Fork(anchor, production) = fork_at(8) else { unreachable!() };
    world.click(Click::Fork(Anchor { topic: "another".into(), ..anchor }, production));
    assert!(world.machine.earlier_writes(None, None).is_empty());
}

#[test]
fn a_turn_that_is_discarded_while_it_runs_may_write_only_if_it_was_unheld() {
    for (choice, unheld) in [(Click::ConfirmUnheld, true), (Click::HoldWrites, false)] {
        let mut world = World::forked(&[Write(1), Reply("Done")]);
        world.click(choice).click(Click::Send).settle().click(fork_at(7)).run();
        assert_eq!(world.machine.earlier_writes(None, None).len(), usize::from(unheld));
    }
}
