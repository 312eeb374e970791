//! Dropped streams, POSTs with no answer, and reloads.

use api::{error::ApiError, frames::FrameKind};
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Answer, Click, Mark, Opening, ReadState},
};

use super::{
    server::{Act::*, WORDS},
    world::{FIRST, FORK, Fate, World, fork_at, sent},
};
use crate::samples::status;

#[test]
fn a_reply_that_came_during_a_gap_shows_once_with_a_warning_and_no_time() {
    let mut world = World::posted(&[Reply("Hi")]);
    world.cut(0).run_unseen().wait(2 * MINUTE);
    assert_eq!((world.turn().reply().as_deref(), world.states()), (Some("Hi"), vec!["Replied"]));
    assert!(world.turn().gap.is_some() && world.turn().reply_ms.is_none());
    assert_eq!(sent!(world, PostTurn { .. }), 1);
}

#[test]
fn a_reply_in_both_the_record_and_the_stream_shows_once_whichever_comes_first() {
    for record_first in [true, false] {
        let mut world = World::posted(&[Reply("Hi")]);
        world.cut(0).settle().jump(SECOND).open_streams().step(0).serve(0, Fate::Served);
        if record_first {
            world.deliver(0);
        }
        assert!(world.flow(0));
        assert_eq!(world.run().wait(MINUTE).turn().reply().as_deref(), Some("Hi"));
    }
}

#[test]
fn the_echo_of_the_customers_text_is_never_a_reply() {
    let mut world = World::posted(&[]);
    assert_eq!(world.cut(0).wait(MINUTE).turn().reply(), None);
}

#[test]
fn the_echo_of_a_send_that_seemed_to_fail_is_no_reply_to_the_next() {
    let mut world = World::forked(&[]);
    world.send().serve_next_write(Fate::ServedBut(status(500))).deliver(0).run_unseen();
    world.serve(0, Fate::Fails(status(500))).deliver(0).click(Click::Edit(FORK, "Other".into())).send();
    world.serve_next_write(Fate::Fails(ApiError::Timeout)).wait(MINUTE);
    assert!(world.attempts().all(|attempt| attempt.observed().replies.is_empty()));
}

#[test]
fn a_reply_that_repeats_the_customers_text_is_still_a_reply() {
    let mut world = World::posted(&[Reply(WORDS)]);
    assert_eq!(world.cut(0).run_unseen().wait(MINUTE).turn().reply().as_deref(), Some(WORDS));
}

#[test]
fn an_earlier_turns_reply_is_not_credited_to_a_follow_up() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.follow_up(FIRST, "And?").settle();
    assert_eq!(world.cut(0).wait(10 * SECOND).turn().reply(), None);
    assert_eq!(world.run_unseen().cut(0).wait(MINUTE).turn().reply().as_deref(), Some("Hi"));
}

#[test]
fn a_write_held_during_a_gap_shows_once_and_productions_never_does() {
    let mut world = World::posted(&[Write(1), Reply("Done")]);
    assert_eq!(world.cut(0).run_unseen().wait(2 * MINUTE).cards(), ["Held"]);
    assert_eq!(world.gates()[0].1.id.as_str(), "g1");
    assert_eq!(world.answer(0, Answer::Approve, false).run().states(), ["Replied"]);
}

#[test]
fn an_unreadable_frame_sends_the_machine_to_the_record() {
    let mut world = World::posted(&[]);
    assert_eq!(sent!(world.hear_frame(FrameKind::Unreadable), ReadRecord { .. }), 1);
}

#[test]
fn reconnecting_backs_off_and_goes_on() {
    let mut world = World::posted(&[]).without_run_records();
    for _ in 0..1_200 {
        world.settle().jump(100);
        if !world.streams.is_empty() {
            world.cut(0);
        }
    }
    assert!((15..25).contains(&sent!(world, OpenStream { .. })));
    assert_eq!(world.states(), ["May still be running"]);
}

#[test]
fn a_post_with_no_answer_is_not_repeated_and_its_outcome_is_unknown() {
    for error in [ApiError::Network, ApiError::Timeout, status(502)] {
        let mut world = World::forked(&[]);
        world.send().serve_next_write(Fate::Fails(error)).settle();
        assert_eq!((world.states(), sent!(world, ReadRecord { .. })), (vec!["Outcome unknown"], 1));
        world.click(Click::Retry(FIRST)).wait(5 * MINUTE).click(Click::CheckAgain(FIRST)).wait(MINUTE);
        assert_eq!((world.states(), sent!(world, PostTurn { .. })), (vec!["Outcome unknown"], 1));
        assert_eq!(sent!(world.send().run(), Fork { .. }), 2);
    }
}

#[test]
fn a_post_that_arrived_despite_its_error_goes_on_to_its_reply() {
    for error in [ApiError::Network, status(500)] {
        let mut world = World::forked(&[Reply("Hi")]);
        world.send().serve_next_write(Fate::ServedBut(error)).run();
        assert_eq!(world.states(), ["Replied"]);
    }
}

#[test]
fn a_reload_keeps_text_results_and_marks() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::Edit(FORK, "Mine".into())).click(Click::Mark(FIRST, Some(Mark::Good))).reload().run();
    assert_eq!((world.fork().text.as_str(), world.attempt(0).mark), ("Mine", Some(Mark::Good)));
    assert_eq!((world.turn().reply().as_deref(), sent!(world, PostTurn { .. })), (Some("Hi"), 1));
}

#[test]
fn a_reload_during_a_held_write_brings_the_card_back_and_writes_nothing() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer(0, Answer::Approve, false).reload().run().wait(MINUTE);
    assert_eq!((world.cards(), world.server.writes), (vec!["Held"], 0));
    assert_eq!(world.answer(0, Answer::Approve, false).run().states(), ["Replied"]);
}

#[test]
fn a_reload_while_an_approval_is_out_finds_what_became_of_it() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer(0, Answer::Approve, false).serve_next_write(Fate::Served).run_unseen().reload().wait(MINUTE);
    assert_eq!((world.cards(), world.states(), world.server.writes), (vec!["Approved"], vec!["Replied"], 1));
}

#[test]
fn a_reload_reads_again_the_arguments_of_a_write_that_was_rejected_before_they_came() {
    let mut world = World::posted(&[Write(1)]);
    world.click(Click::Stop(FORK)).step(0);
    while world.flow(0) {}
    world.serve(0, Fate::Served).deliver(0).reload().settle();
    assert_eq!((world.cards(), &world.gates()[0].1.reading), (vec!["Rejected"], &ReadState::Done));
}

#[test]
fn a_reload_starts_none_of_the_runs_that_were_waiting() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.click(Click::SetAttempts(FORK, 5)).send().settle().reload().run().wait(MINUTE);
    assert_eq!(world.states(), ["Replied", "Replied", "Replied", "Replied", "Not sent"]);
}

#[test]
fn a_reload_during_the_fork_call_says_so() {
    assert_eq!(World::new(&[]).click(fork_at(1)).reload().fork().opening, Opening::Failed(ApiError::Interrupted));
}
