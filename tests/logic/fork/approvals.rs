//! Held writes and consults.

use api::{approvals::ApprovalStatus, error::ApiError};
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Answer, Click, ForkStatus, GateState, Setback, Subject},
};

use super::{
    server::Act::*,
    world::{FIRST, FORK, Fate, World, sent},
};
use crate::samples::status;

#[test]
fn a_held_write_shows_its_arguments_digit_for_digit_and_gives_up_the_stream() {
    let world = World::ran(&[Write(1)]);
    let Subject::Write { tool, arguments, .. } = &world.gates()[0].1.subject else { panic!("no write") };
    assert_eq!((tool.as_str(), arguments.as_deref()), ("crm.refund", Some("{\n  \"order\": 9007199254740993\n}")));
    assert_eq!((world.states(), world.server.writes, world.streams.len()), (vec!["Waiting for you"], 0, 0));
    assert!(world.machine.needs_the_tab());
    assert_eq!(world.machine.status(world.fork()), ForkStatus::Waiting { writes: 1, consults: 0 });
}

#[test]
fn a_double_click_on_approve_is_one_request_sent_once_the_stream_is_open_again() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer(0, Answer::Approve, false).answer(0, Answer::Approve, false);
    assert_eq!(sent!(world, Respond { .. }), 0);
    world.open_streams().answer(0, Answer::Approve, false).run().answer(0, Answer::Approve, false).run();
    assert_eq!((sent!(world, Respond { .. }), world.server.writes, world.states()), (1, 1, vec!["Replied"]));
}

#[test]
fn two_calls_of_one_tool_are_two_cards_and_one_approval_is_one_write() {
    let mut world = World::ran(&[Write(2), Reply("Done")]);
    world.answer(0, Answer::Approve, false).run().wait(MINUTE).answer(1, Answer::Reject, false).run();
    assert_eq!((world.cards(), world.server.writes), (vec!["Approved", "Rejected"], 1));
    assert_eq!((world.turn().tool_names().len(), world.states()), (2, vec!["Replied"]));
}

#[test]
fn a_write_cannot_be_approved_until_its_arguments_are_at_hand() {
    let mut world = World::posted(&[Write(1)]);
    world.step(0);
    while !world.streams.is_empty() && world.flow(0) {}
    world.serve(0, Fate::Fails(status(500))).settle().answer(0, Answer::Approve, true).run();
    assert_eq!(world.server.writes, 0);
    world.click(Click::CheckAgain(FIRST)).settle().answer(0, Answer::Approve, true).run();
    assert_eq!(world.server.writes, 1);
}

#[test]
fn a_write_approved_in_one_attempt_is_held_again_in_the_next_and_needs_a_confirmation() {
    let mut world = World::ran(&[Write(1)]);
    world.answer(0, Answer::Approve, false).run().send().run().answer(1, Answer::Approve, false).run();
    assert_eq!((world.cards(), world.server.writes), (vec!["Approved", "Held"], 1));
    assert_eq!(world.answer(1, Answer::Approve, true).run().server.writes, 2);
}

#[test]
fn a_tool_that_an_earlier_turn_of_the_attempt_ran_needs_a_confirmation() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer(0, Answer::Approve, false).run().follow_up(FIRST, "Again").run();
    assert_eq!(world.answer(1, Answer::Approve, false).run().server.writes, 1);
    assert_eq!(world.answer(1, Answer::Approve, true).run().server.writes, 2);
}

#[test]
fn an_approval_that_is_still_on_its_way_already_counts_as_a_write() {
    let mut world = World::forked(&[Write(1)]);
    world.click(Click::SetAttempts(FORK, 2)).send().run();
    assert_eq!(world.answer(0, Answer::Approve, false).answer(1, Answer::Approve, false).run().server.writes, 1);
}

#[test]
fn after_a_403_the_card_stays_with_the_reason_and_nothing_is_repeated() {
    let mut world = World::ran(&[Write(1)]);
    world.answer(0, Answer::Approve, false).serve_next_write(Fate::Fails(status(403))).wait(MINUTE);
    assert_eq!(world.gates()[0].1.state(), &GateState::Open(Some(Setback::NotTaken(status(403)))));
    assert_eq!((sent!(world, Respond { .. }), world.streams.len()), (1, 0));
    assert!(!world.attempt(0).ran("crm.refund"));
}

#[test]
fn an_approval_with_no_answer_is_looked_up_and_not_repeated() {
    for (fate, card) in [(Fate::ServedBut(ApiError::Network), "Approved"), (Fate::Fails(ApiError::Network), "Held")] {
        let mut world = World::ran(&[Write(1)]);
        world.answer(0, Answer::Approve, false).serve_next_write(fate).run().wait(MINUTE);
        assert_eq!((world.cards(), sent!(world, Respond { .. })), (vec![card], 1));
    }
}

#[test]
fn when_the_stream_will_not_open_a_rejection_leaves_and_an_approval_does_not() {
    for (answer, card) in [(Answer::Approve, "Held"), (Answer::Reject, "Rejected")] {
        let mut world = World::ran(&[Write(1)]);
        assert_eq!(world.answer(0, answer, false).cut(0).wait(MINUTE).cards(), [card]);
    }
}

#[test]
fn a_write_answered_in_the_console_is_noticed_with_the_reply_that_followed() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    world.answer_in_console("g1", true).run().wait(MINUTE);
    assert_eq!((world.cards(), world.states()), (vec!["Approved"], vec!["Replied"]));
    assert!(world.gates()[0].1.was_approved_elsewhere() && world.turn().gap.is_some());
}

#[test]
fn a_write_that_expires_says_so() {
    let mut world = World::ran(&[Write(1)]);
    world.server.approvals[1].status = ApprovalStatus::Expired;
    assert_eq!(world.wait(MINUTE).cards(), ["Expired"]);
}

#[test]
fn the_time_to_reply_leaves_out_the_wait_for_approval() {
    let mut world = World::posted(&[Status, Write(1), Reply("Done")]);
    world.step(0).wait(2 * SECOND).run().wait(5 * MINUTE).answer(0, Answer::Approve, false).wait(SECOND).run();
    assert_eq!(world.turn().reply_ms, Some(3 * SECOND));
}

#[test]
fn a_consult_is_answered_or_declined_and_never_approved() {
    let mut world = World::ran(&[Consult, Consult, Reply("Done")]);
    world.answer(0, Answer::Approve, true).answer(0, Answer::Advise(" ".into()), false).run();
    assert_eq!(world.cards(), ["Waiting for you"]);
    world.answer(0, Answer::Advise("Yes".into()), false).run().answer(1, Answer::Reject, false).run();
    assert_eq!((world.cards(), world.states()), (vec!["Answered", "Declined"], vec!["Replied"]));
    assert_eq!(sent!(world, AnswerConsult { answer: Some(text), .. } if text == "Yes"), 1);
    assert_eq!(sent!(world, AnswerConsult { answer: None, .. }), 1);
}

#[test]
fn free_text_never_answers_a_write() {
    let mut world = World::ran(&[Write(1)]);
    assert_eq!(sent!(world.answer(0, Answer::Advise("approve".into()), true).run(), Respond { .. }), 0);
}

#[test]
fn an_unheld_turn_that_was_not_seen_whole_may_have_written() {
    let mut world = World::forked(&[Write(1), Reply("Done")]);
    world.click(Click::ConfirmUnheld(FORK)).send().settle().cut(0).run_unseen().wait(MINUTE);
    world.send().run().answer(0, Answer::Approve, false).run();
    assert_eq!((world.cards(), world.server.writes), (vec!["Held"], 1));
}

#[test]
fn the_other_held_writes_are_read_just_before_an_approval_leaves() {
    let mut world = World::forked(&[Write(1)]);
    world.click(Click::SetAttempts(FORK, 2)).send().run().answer_in_console("g2", true);
    world.answer(0, Answer::Approve, false).run();
    assert_eq!(world.gates()[0].1.state(), &GateState::Open(Some(Setback::NeedsConfirmation { unread: false })));
    assert_eq!((world.cards(), world.server.writes), (vec!["Held", "Approved"], 1));
    assert_eq!(world.answer(0, Answer::Approve, true).run().server.writes, 2);
}

#[test]
fn another_write_that_cannot_be_read_makes_an_approval_ask_first() {
    let mut world = World::forked(&[Write(1)]);
    world.click(Click::SetAttempts(FORK, 2)).send().run().answer(0, Answer::Approve, false);
    while world.requests.is_empty() && world.flow(0) {}
    world.serve(0, Fate::Fails(status(500))).run();
    assert_eq!(world.gates()[0].1.state(), &GateState::Open(Some(Setback::NeedsConfirmation { unread: true })));
    assert_eq!(world.server.writes, 0);
}

#[test]
fn an_approval_that_never_arrived_is_no_earlier_write_once_its_write_is_rejected() {
    let mut world = World::ran(&[Write(1)]);
    world.answer(0, Answer::Approve, false).serve_next_write(Fate::Fails(ApiError::Network)).settle();
    assert_eq!(world.machine.earlier_writes(FORK, None, Some("crm.refund")), ["Deployed 1 may have made a write."]);
    world.answer(0, Answer::Reject, false).run().send().run();
    assert!(world.machine.earlier_writes(FORK, None, Some("crm.refund")).is_empty());
}

#[test]
fn a_lost_answer_reads_unknown_until_the_run_moves_on() {
    for (act, answer, card) in
        [(Write(1), Answer::Approve, "Approved"), (Consult, Answer::Advise("Yes".into()), "Answered")]
    {
        let mut world = World::ran(&[act, Reply("Done")]);
        world.answer(0, answer, false).serve_next_write(Fate::ServedBut(ApiError::Network)).deliver(0);
        assert_eq!(world.cards(), ["Outcome unknown"]);
        // The write's own record never comes.
        world.requests.clear();
        world.run();
        assert_eq!((world.cards(), world.states()), (vec![card], vec!["Replied"]));
    }
}

#[test]
fn reject_all_answers_every_held_write_of_the_fork_and_no_consult() {
    let mut world = World::forked(&[Write(2), Write(1)]);
    world.server.first_scripts = [vec![Consult]].into();
    world.click(Click::SetAttempts(FORK, 2)).send().run().click(Click::RejectAll(FORK)).run();
    assert_eq!(world.cards(), ["Waiting for you", "Rejected", "Rejected", "Held"]);
}

#[test]
fn a_click_on_approve_is_not_lost_while_the_write_is_read_again() {
    let mut world = World::ran(&[Write(1)]);
    assert_eq!(world.click(Click::CheckAll).answer(0, Answer::Approve, false).run().server.writes, 1);
}
