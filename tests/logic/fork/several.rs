//! Several open forks.

use model::{
    calendar::SECOND,
    fork::{Answer, Click, ForkStatus, MOST_FORKS, MOST_STREAMS},
};

use super::{
    server::Act::*,
    world::{FORK, World, anchor, fork_at, sent},
};

#[test]
fn forking_a_second_row_keeps_the_first_fork_and_its_held_write() {
    let mut world = World::ran(&[Write(1)]);
    world.click(fork_at(2)).run();
    let statuses: Vec<_> = world.machine.forks().iter().map(|fork| world.machine.status(fork)).collect();
    assert_eq!(statuses, [ForkStatus::Waiting { writes: 1, consults: 0 }, ForkStatus::NothingSent]);
    assert_eq!((world.server.pending().len(), world.machine.selected()), (1, Some(world.fork().id)));
}

#[test]
fn the_eleventh_fork_is_refused_and_an_open_row_is_only_selected() {
    let mut world = World::new(&[]);
    for row in 1..=11 {
        world.click(fork_at(row)).settle();
    }
    assert_eq!((world.machine.forks().len(), sent!(world, Fork { .. })), (MOST_FORKS, MOST_FORKS));
    assert!(!world.machine.has_room_for(&anchor(11)) && world.machine.has_room_for(&anchor(1)));
    assert_eq!(world.click(fork_at(1)).machine.selected(), Some(FORK));
}

#[test]
fn all_forks_share_four_streams_and_discarding_all_leaves_nothing() {
    let mut world = World::new(&[Write(1), Reply("Done")]);
    for row in 1..=10 {
        world.click(fork_at(row)).settle().send();
    }
    assert_eq!(world.settle().streams.len(), MOST_STREAMS);
    assert_eq!((world.run().server.pending().len(), world.streams.len()), (10, 0));
    world.click(Click::DiscardAll).run();
    assert!(world.machine.is_empty() && world.server.pending().is_empty());
    assert!(world.server.sessions.iter().all(|session| session.closed));
}

#[test]
fn a_write_in_one_fork_makes_another_fork_of_that_conversation_ask_first() {
    let mut world = World::ran(&[Write(1)]);
    world.answer(0, Answer::Approve, false).run().click(fork_at(2)).settle().send().run();
    assert_eq!(world.answer(1, Answer::Approve, false).run().server.writes, 1);
}

#[test]
fn new_turns_leave_a_stream_for_the_answer_to_an_open_gate() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::SetAttempts(FORK, 5)).send().settle();
    assert_eq!(world.streams.len(), MOST_STREAMS - 1);
    assert_eq!(world.answer(0, Answer::Approve, false).settle().server.writes, 1);
}

#[test]
fn an_answer_that_gets_no_stream_leaves_without_one_and_says_that_steps_may_be_missing() {
    let mut world = World::forked(&[SlowTool]);
    world.server.first_scripts = vec![vec![Write(1), SlowTool]; 5].into();
    world.click(Click::SetAttempts(FORK, 5)).send().run().click(Click::RejectAll(FORK)).settle();
    assert_eq!(world.server.pending().len(), 1);
    assert!(world.wait(10 * SECOND).server.pending().is_empty() && world.attempt(4).turns[0].gap.is_some());
}
