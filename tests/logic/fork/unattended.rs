//! Attempts that belong to no fork, as a run of cases plays them.

use api::error::ApiError;
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Answer, Click, Leftover, Outcome, Problem, Side, Unattended},
};

use super::{
    server::{Act, Act::*, WORDS},
    world::{Fate, World, anchor, sent},
};
use crate::samples::status;

pub fn play(ticket: u64, text: Option<&str>) -> Click {
    play_on(ticket, text, &[])
}

pub fn play_on(ticket: u64, text: Option<&str>, then: &[&str]) -> Click {
    let then = then.iter().map(ToString::to_string).collect();
    let text = text.map(Into::into);
    Click::Play { ticket, attempt: Unattended { anchor: anchor(1), text, then, side: Side::Draft, draft: None } }
}

fn playing(script: &[Act]) -> World {
    let mut world = World::new(script);
    world.click(play(7, None));
    world
}

#[test]
fn it_rejects_every_write_declines_every_consult_gives_its_result_and_is_forgotten() {
    let mut world = playing(&[Reply("One moment"), Consult, Write(2), Reply("Done")]);
    let [(7, result)] = world.run().results.as_slice() else { panic!("no result") };
    let observed = &result.observed;
    assert_eq!((observed.sent.as_str(), &result.problem, &observed.outcome), (WORDS, &None, &Some(Outcome::Replied)));
    assert_eq!((observed.replies.len(), observed.rejected_writes, observed.may_lack_steps), (2, 2, false));
    assert_eq!(
        (observed.tools.as_slice(), observed.tested.draft_version),
        (["crm.refund".to_owned(), "crm.refund".into()].as_slice(), Some(1))
    );
    assert_eq!((world.server.writes, &world.server.advice[0].1), (0, &None));
    assert!(
        world.machine.is_empty() && world.server.sessions[0].closed && world.reload().store.texts.borrow().is_empty()
    );
}

#[test]
fn many_share_the_streams_take_no_forks_place_and_send_their_own_text() {
    let mut world = World::new(&[Reply("Done")]);
    for ticket in 0..12 {
        world.click(play(ticket, Some("Mine")));
    }
    assert!(world.settle().streams.len() == 4 && world.machine.forks().is_empty());
    assert_eq!(world.run().results.len(), 12);
    assert_eq!(sent!(world, PostTurn { request, .. } if request.text == "Mine" && request.hold_writes), 12);
}

#[test]
fn a_write_that_was_held_in_a_gap_still_counts_as_asked_for() {
    let mut world = playing(&[Write(1), Reply("Done")]);
    let observed = &world.settle().cut(0).run_unseen().wait(SECOND).run().results[0].1.observed;
    assert_eq!((observed.tools.as_slice(), observed.may_lack_steps), (["crm.refund".to_owned()].as_slice(), true));
}

#[test]
fn each_reason_for_not_running_is_named() {
    let problem = |world: &mut World| world.run().results[0].1.problem.clone().unwrap();
    assert_eq!(problem(playing(&[]).serve(0, Fate::Fails(status(404)))), Problem::MessageGone);
    assert_eq!(problem(playing(&[]).serve(0, Fate::Fails(ApiError::Network))), Problem::Request(ApiError::Network));
    assert_eq!(problem(&mut playing(&[OverBudget])), Problem::OverBudget(Some("No budget".into())));
    assert_eq!(problem(playing(&[Write(1)]).settle().click(Click::StopUnattended)), Problem::Stopped);
}

#[test]
fn a_refused_rejection_is_the_result_at_once_and_the_write_stays_named_and_cannot_be_approved() {
    let mut world = playing(&[Write(1)]);
    world.settle().step(0).serve_next_write(Fate::Fails(status(403))).settle();
    let problem = Problem::NotRejected { tool: "crm.refund".into(), request: "g1".into(), error: Some(status(403)) };
    assert_eq!(world.results[0].1.problem, Some(problem));
    assert!(world.server.sessions[0].closed && matches!(world.leftovers().as_slice(), [Leftover::Pending { .. }]));
    assert_eq!(sent!(world.answer(0, Answer::Approve, true).wait(MINUTE), Respond { .. }), 1);
}

#[test]
fn a_turn_whose_end_stays_unknown_gives_a_result_with_no_outcome() {
    let mut world = playing(&[Reply("Done")]).without_run_records();
    let observed = &world.settle().cut(0).run_unseen().wait(2 * MINUTE).results[0].1.observed;
    assert_eq!((&observed.outcome, observed.replies_uncertain), (&None, true));
}

#[test]
fn a_reload_cleans_up_what_was_under_way_and_starts_nothing() {
    let mut world = World::new(&[Write(1)]);
    for ticket in 0..6 {
        world.click(play(ticket, None));
    }
    world.settle().reload().wait(SECOND).run();
    assert_eq!((world.results.len(), sent!(world, PostTurn { .. }), world.server.pending().len()), (0, 4, 0));
    assert!(world.machine.is_empty() && world.server.sessions.iter().all(|session| session.closed));
}

#[test]
fn further_turns_go_to_the_same_sandbox_with_their_writes_held_and_rejected() {
    let mut world = World::new(&[Write(1), Reply("Done")]);
    world.server.first_scripts.push_back(vec![Reply("Shall I?")]);
    let [(7, result)] = world.click(play_on(7, None, &["Yes", "Again"])).run().results.as_slice() else {
        panic!("no result")
    };
    let turns = result.earlier.iter().chain([&result.observed]).map(|turn| (turn.sent.as_str(), turn.rejected_writes));
    assert_eq!(turns.collect::<Vec<_>>(), [(WORDS, 0), ("Yes", 1), ("Again", 1)]);
    assert_eq!(sent!(world, PostTurn { request, .. } if request.hold_writes), 3);
    assert_eq!((world.server.sessions.len(), world.server.writes, world.machine.is_empty()), (1, 0, true));
}

#[test]
fn no_further_turn_follows_a_failure_a_stop_or_a_reload() {
    let turns_after = |script: &[Act], trouble: fn(&mut World) -> &mut World| {
        let mut world = World::new(script);
        trouble(world.click(play_on(7, None, &["Yes"])).settle()).wait(SECOND).run();
        assert!(world.machine.is_empty());
        sent!(world, PostTurn { .. })
    };
    assert_eq!(turns_after(&[Fail], |world| world), 1);
    assert_eq!(turns_after(&[Reply("Hi")], |world| world.click(Click::StopUnattended)), 1);
    assert_eq!(turns_after(&[Reply("Hi")], |world| world.reload()), 1);
}

#[test]
fn writes_that_are_held_together_are_told_from_one_that_follows_their_rejection() {
    let mut world = playing(&[Write(2), Write(1), Reply("Done")]);
    let held = &world.run().results[0].1.observed.held;
    assert_eq!(
        held.iter().map(|call| (call.place, call.follows_a_write)).collect::<Vec<_>>(),
        [(0, false), (1, false), (2, true)]
    );
}
