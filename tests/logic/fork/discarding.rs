//! Nobody else should find a fork's held write in the approval queue.

use api::error::ApiError;
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Anchor, Answer, Click, Command, DISCARD_WATCH, Event, Leftover, Response},
};

use super::{
    server::Act::*,
    world::{FIRST, FORK, Fate, World, anchor, fork_at, sent},
};
use crate::samples::status;

#[track_caller]
fn check_nothing_is_left(world: &mut World) {
    world.run().wait(30 * SECOND).run().wait(DISCARD_WATCH);
    assert_eq!((world.server.pending().len(), world.server.writes), (0, 0));
    assert!(world.server.sessions.iter().all(|session| session.closed));
    assert!(world.machine.is_empty() && world.streams.is_empty());
}

#[test]
fn a_fork_that_is_finished_or_unused_closes_at_once() {
    for mut world in [World::forked(&[]), World::ran(&[Reply("Hi")])] {
        assert!(world.click(Click::Discard(FORK)).settle().machine.is_empty() && world.server.sessions[0].closed);
    }
}

#[test]
fn a_write_held_a_moment_after_discard_is_rejected() {
    let mut world = World::forked(&[Write(1), Write(2)]);
    world.send().open_streams().click(Click::Discard(FORK));
    check_nothing_is_left(&mut world);
    assert_eq!(sent!(world, Respond { approve: false, .. }), 3);
}

#[test]
fn a_turn_that_has_not_left_never_does() {
    let mut world = World::forked(&[Write(1)]);
    check_nothing_is_left(world.send().click(Click::Discard(FORK)));
    assert_eq!(sent!(world, PostTurn { .. }), 0);
}

#[test]
fn a_consult_is_declined_so_that_the_write_behind_it_can_be_rejected() {
    check_nothing_is_left(World::ran(&[Consult, Write(1)]).click(Click::Discard(FORK)));
}

#[test]
fn a_turn_that_outlasts_the_watch_is_closed_and_named_and_its_late_write_is_still_rejected() {
    let mut world = World::posted(&[Write(1)]);
    assert!(!world.click(Click::Discard(FORK)).wait(DISCARD_WATCH - SECOND).server.sessions[0].closed);
    assert!(world.wait(SECOND).server.sessions[0].closed);
    assert_eq!(world.leftovers(), [Leftover::StillRunning]);
    check_nothing_is_left(&mut world);
}

#[test]
fn a_run_that_may_outlive_its_sandbox_is_named_at_discard() {
    let mut world = World::posted(&[SlowTool, Write(1)]).without_run_records();
    world.step(0).settle().expire(0).wait(10 * MINUTE).click(Click::Discard(FORK)).wait(DISCARD_WATCH + SECOND);
    assert_eq!(world.leftovers(), [Leftover::StillRunning]);
}

#[test]
fn discard_right_after_stop_still_rejects() {
    check_nothing_is_left(World::ran(&[Write(1)]).click(Click::Stop(FORK)).click(Click::Discard(FORK)));
}

#[test]
fn discard_rejects_a_write_that_stop_could_not() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Stop(FORK)).serve_next_write(Fate::Fails(status(429))).settle();
    check_nothing_is_left(world.click(Click::Discard(FORK)));
}

#[test]
fn a_turn_of_unknown_outcome_is_watched_again_even_long_after_stop() {
    let mut world = World::posted(&[Write(1)]);
    check_nothing_is_left(world.click(Click::Stop(FORK)).wait(10 * MINUTE).click(Click::Discard(FORK)));
}

#[test]
fn a_turn_that_replied_before_a_gap_is_still_watched() {
    let mut world = World::posted(&[Reply("One moment"), Write(1)]).without_run_records();
    assert_eq!(world.step(0).settle().cut(0).wait(10 * MINUTE).states(), ["May still be running"]);
    check_nothing_is_left(world.click(Click::Discard(FORK)));
}

#[test]
fn the_watch_lasts_its_whole_time_after_a_gap() {
    let mut world = World::posted(&[Write(1)]);
    check_nothing_is_left(world.cut(0).click(Click::Discard(FORK)).wait(DISCARD_WATCH - 15 * SECOND));
}

#[test]
fn the_end_of_an_earlier_run_does_not_end_the_watch_over_a_later_one() {
    let mut world = World::posted(&[Reply("One moment")]).without_run_records();
    world.step(0).settle().cut(0).wait(20 * SECOND).server.script = vec![Write(1)];
    world.follow_up(FIRST, "And?").open_streams().step(0).flow(0);
    check_nothing_is_left(world.click(Click::Discard(FORK)));
}

#[test]
fn the_watch_goes_on_after_a_reload() {
    let mut world = World::posted(&[Write(1)]);
    check_nothing_is_left(world.click(Click::Discard(FORK)).run_unseen().reload());
}

#[test]
fn a_write_that_could_not_be_rejected_stays_in_sight_and_cannot_be_approved() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Discard(FORK)).serve_next_write(Fate::Fails(status(403))).wait(2 * DISCARD_WATCH);
    world.answer(0, Answer::Approve, true).run();
    assert_eq!((world.cards(), sent!(world, Respond { .. })), (vec!["Held"], 1));
    assert!(world.click(Click::Dismiss(FIRST)).machine.is_empty());
}

#[test]
fn a_fork_discarded_offline_stays_in_sight_until_its_record_is_read() {
    let mut world = World::posted(&[Write(1)]);
    world.cut(0).run_unseen().click(Click::Discard(FORK));
    for _ in 0..=DISCARD_WATCH / SECOND {
        world.jump(SECOND).lose_everything();
    }
    assert_eq!(world.leftovers(), [Leftover::Unchecked(ApiError::Network), Leftover::NotClosed(ApiError::Network)]);
    world.click(Click::CleanUpAgain(FIRST)).run().wait(10 * SECOND).run().wait(10 * SECOND);
    assert!(world.server.pending().is_empty() && world.machine.is_empty());
}

#[test]
fn a_write_is_remembered_for_the_next_fork_of_that_conversation() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer(0, Answer::Approve, false).run().click(Click::Discard(FORK)).run().reload();
    assert!(world.machine.is_empty() && world.store.texts.borrow().len() == 1);

    world.reload().click(fork_at(7)).settle().send().run();
    assert_eq!(world.answer(0, Answer::Approve, false).run().server.writes, 1);
    assert_eq!(world.answer(0, Answer::Approve, true).run().server.writes, 2);

    let anchor = Anchor { topic: "another".into(), ..anchor(8) };
    world.click(Click::Open { anchor, original: Default::default(), text: None });
    assert!(world.machine.earlier_writes(world.fork().id, None, None).is_empty());
}

#[test]
fn a_turn_that_is_discarded_while_it_runs_may_write_only_if_it_was_unheld() {
    for (choice, unheld) in [(Click::ConfirmUnheld(FORK), true), (Click::HoldWrites(FORK), false)] {
        let mut world = World::forked(&[Write(1), Reply("Done")]);
        world.click(choice).send().settle().click(Click::Discard(FORK)).click(fork_at(7)).run();
        assert_eq!(world.machine.earlier_writes(world.fork().id, None, None).len(), usize::from(unheld));
    }
}

#[test]
fn a_write_that_a_colleague_approved_just_before_discard_is_named_and_the_next_fork_asks_first() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer_in_console("g1", true).run().click(Click::Discard(FORK)).wait(10 * SECOND);
    assert_eq!(
        world.leftovers(),
        [Leftover::Ran { tool: "crm.refund".into(), request: "g1".into(), was_approved: true }]
    );
    assert!(world.click(Click::Dismiss(FIRST)).settle().machine.is_empty());
    world.click(fork_at(7)).settle().send().run().answer(0, Answer::Approve, false).run();
    assert_eq!((world.cards(), world.server.writes), (vec!["Held"], 1));
}

#[test]
fn a_close_that_fails_is_named_and_can_be_tried_again() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::Discard(FORK)).serve_next_write(Fate::Fails(status(500))).wait(MINUTE);
    assert_eq!((world.leftovers(), sent!(world, CloseSandbox { .. })), (vec![Leftover::NotClosed(status(500))], 1));
    check_nothing_is_left(world.click(Click::CleanUpAgain(FIRST)));
}

#[test]
fn a_turn_that_started_although_it_got_a_429_leaves_nothing_pending() {
    let mut world = World::forked(&[SlowTool, Write(1)]).without_run_records();
    world.server.hides_turns = true;
    world.send().serve_next_write(Fate::ServedBut(status(429))).wait(5 * MINUTE);
    check_nothing_is_left(world.click(Click::Discard(FORK)).wait(MINUTE));
}

#[test]
fn a_rejection_that_seemed_to_be_taken_and_was_not_is_named() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::Discard(FORK)).open_streams().requests.clear();
    world.hear(Event::Response(FIRST, Response::Answered("g1".into(), Ok(())))).wait(2 * DISCARD_WATCH);
    assert!(matches!(world.leftovers().as_slice(), [Leftover::Pending { error: None, .. }]));
    check_nothing_is_left(world.click(Click::CleanUpAgain(FIRST)));
}

#[test]
fn after_a_server_error_and_a_good_retry_discard_closes_at_once() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.send().serve_next_write(Fate::Fails(status(500))).settle().click(Click::Retry(FIRST)).run();
    assert_eq!((world.states(), world.turn().caveats()), (vec!["Replied"], vec![]));
    assert!(world.click(Click::Discard(FORK)).settle().machine.is_empty());
}

#[test]
fn the_pending_approvals_are_read_once_more_before_a_sandbox_is_closed() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.log.clear();
    world.click(Click::Discard(FORK)).settle();
    assert!(matches!(world.log.as_slice(), [Command::ReadRecord { .. }, Command::CloseSandbox { .. }]));
}

#[test]
fn a_clock_that_leaps_past_the_deadline_loses_no_late_write() {
    let mut world = World::posted(&[SlowTool, Write(1)]);
    check_nothing_is_left(world.step(0).click(Click::Discard(FORK)).settle().jump(180 * MINUTE).settle());
}
