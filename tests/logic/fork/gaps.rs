//! A turn across a gap. Only `TURN_COMPLETE`, or the run's record, says that it has ended.

use api::frames::FrameKind;
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Answer, BLIND_WAIT, Caveat, Click, Doubt, Event, QUIET_WAIT, Response, Step, TurnState},
};
use serde_json::json;

use super::{
    server::Act::*,
    world::{FIRST, FORK, Fate, World},
};
use crate::samples::wire;

const GAPS: [fn(&mut World) -> &mut World; 2] = [|world| world.cut(0), World::reload];

#[test]
fn a_first_reply_ends_nothing_and_the_gates_after_a_gap_both_show() {
    for (gap, hides_runs) in GAPS.into_iter().flat_map(|gap| [(gap, false), (gap, true)]) {
        let mut world = World::posted(&[Reply("One moment"), SlowTool, Consult, SlowTool, Write(1), Reply("Done")]);
        world.server.hides_runs = hides_runs;
        gap(world.step(0).step(0).settle());
        let stays_running = |world: &mut World, seconds: i64| {
            (0..seconds).for_each(|_| assert_eq!(world.wait(SECOND).states(), ["Running"]));
        };
        stays_running(&mut world, 7);
        world.step(0).settle().answer(0, Answer::Advise("Yes".into()), false).settle().step(0);
        stays_running(&mut world, 60);
        world.step(0).settle().answer(1, Answer::Approve, false).run();
        assert_eq!((world.cards(), world.states()), (vec!["Answered", "Approved"], vec!["Replied"]));
        assert_eq!(world.turn().reply().unwrap(), "One moment\n\nDone");
    }
}

#[test]
fn a_run_that_its_record_shows_going_is_running_however_long_it_is_quiet() {
    let mut world = World::posted(&[SlowTool]);
    world.step(0).settle().cut(0);
    (0..600).for_each(|_| assert_eq!(world.wait(SECOND).states(), ["Running"]));
    assert!(world.streams.len() == 1 && !world.attempt(0).is_catching_up());
}

#[test]
fn a_turn_that_ended_in_the_gap_has_the_outcome_in_its_record() {
    for (act, state) in [(Reply("Done"), "Replied"), (Status, "No reply"), (Fail, "Failed"), (OverBudget, "Never ran")]
    {
        for gap in GAPS {
            let mut world = World::posted(&[act]);
            assert_eq!(gap(&mut world).run_unseen().wait(SECOND).states(), [state]);
            assert!(world.streams.is_empty() && !world.machine.needs_ticks());
        }
    }
}

#[test]
fn without_a_record_it_may_still_be_running_and_the_operator_can_go_on() {
    let mut world = World::posted(&[Reply("Done")]).without_run_records();
    assert_eq!(world.cut(0).run_unseen().wait(BLIND_WAIT).states(), ["May still be running"]);
    world.wait(10 * MINUTE);
    assert_eq!((world.turn().reply().as_deref(), world.streams.len()), (Some("Done"), 1));
    assert!(world.machine.can_send(FORK));
    assert_eq!(world.follow_up(FIRST, "And?").run().states(), ["Replied"]);
    assert_eq!(world.turn().caveats(), [Caveat::MayOverlap]);
}

#[test]
fn a_follow_up_that_is_refused_because_the_run_is_going_loses_none_of_that_runs_steps() {
    let mut world = World::posted(&[Reply("Done")]).without_run_records();
    world.wait(QUIET_WAIT).follow_up(FIRST, "And?").serve_next_write(Fate::Served).step(0).flow(0);
    assert_eq!(world.run().states(), ["Replied"]);
    assert_eq!((world.attempt(0).turns.len(), world.attempt(0).follow_up.as_str()), (1, "And?"));
    assert_eq!(world.turn().reply().as_deref(), Some("Done"));
}

#[test]
fn turns_that_may_still_be_running_give_their_streams_to_new_ones() {
    let mut world = World::forked(&[]).without_run_records();
    world.click(Click::SetAttempts(FORK, 4)).send().wait(QUIET_WAIT).send().settle();
    assert_eq!(world.states(), [["May still be running"; 4], ["Running"; 4]].concat());
    assert!(world.turn().gap.is_some());
}

#[test]
fn a_consult_asked_in_the_gap_is_said_to_be_beyond_recovery() {
    let mut world = World::posted(&[Consult]);
    assert_eq!(world.cut(0).run_unseen().wait(MINUTE).turn().state(), &TurnState::Unknown(Doubt::HiddenGate));
    assert!(world.turn().explanation().unwrap().contains("waiting for an answer that cannot be recovered"));
}

#[test]
fn a_message_from_the_record_takes_its_place_in_order_and_may_be_a_blocked_send() {
    let mut world = World::posted(&[Blocked("Mail"), Reply("Done")]);
    world.cut(0).step(0).requests.clear();
    world.jump(SECOND).open_streams().run();
    world.reload().settle();
    assert_eq!(world.turn().steps(), [Step::Recovered("Mail".into()), Step::Reply("Done".into())]);
    assert!(world.turn().caveats().contains(&Caveat::MayBeBlockedSend) && world.turn().observed().replies_uncertain);
}

#[test]
fn what_a_silent_run_left_in_the_record_is_no_reply() {
    let mut world = World::posted(&[Blocked("Mail")]);
    world.cut(0).step(0).wait(10 * SECOND).run();
    assert_eq!((world.states(), world.turn().reply()), (vec!["No reply"], None));
}

#[test]
fn a_stream_that_died_unnoticed_hides_neither_a_write_nor_the_end() {
    let mut world = World::posted(&[Write(1), Reply("Done")]);
    let step_unheard = |world: &mut World| {
        while let Some(session) = world.server.runnable().pop() {
            world.server.step(session);
        }
        world.server.outbox.clear();
    };
    step_unheard(&mut world);
    assert_eq!(world.wait(5 * SECOND).cards(), ["Held"]);
    step_unheard(world.answer(0, Answer::Reject, false).settle());
    assert_eq!(world.wait(30 * SECOND).states(), ["Replied"]);
    assert!(world.turn().gap.is_some());
}

#[test]
fn a_list_of_runs_that_does_not_fit_what_was_sent_ends_nothing() {
    let completed = |customer: &str| {
        wire(json!({ "id": "r", "status": "COMPLETED", "destinations": [{ "participantId": customer }] }))
    };
    for runs in [vec![completed("ida"), completed("ida")], vec![completed("somebody else")]] {
        let mut world = World::posted(&[]);
        let Some(Event::Response(_, Response::Record(record))) =
            world.cut(0).serve(0, Fate::Served).responses.last_mut()
        else {
            panic!("the record was not read");
        };
        record.history.as_mut().unwrap().runs = Ok(runs);
        assert_eq!(world.deliver(0).states(), ["Running"]);
    }
}

#[test]
fn an_end_word_that_is_new_leaves_the_outcome_unknown() {
    let mut world = World::posted(&[]).without_run_records();
    assert_eq!(world.hear_frame(FrameKind::TurnComplete(None)).settle().states(), ["May still be running"]);
}

#[test]
fn a_sandbox_that_expires_during_a_turn_says_so_and_its_write_can_still_be_rejected() {
    let mut world = World::ran(&[Write(1)]);
    assert_eq!(world.expire(0).wait(MINUTE).turn().state(), &TurnState::Unknown(Doubt::SandboxExpired));
    assert!(world.answer(0, Answer::Reject, false).settle().server.pending().is_empty());
}

#[test]
fn the_time_to_reply_comes_from_the_frames_own_stamps_or_not_at_all() {
    let mut world = World::posted(&[Status, Reply("Done")]);
    world.step(0).server.now += 3 * SECOND;
    // The page is busy, and reads the frames late.
    world.run_unseen().now += 25 * SECOND;
    assert_eq!(world.settle().turn().reply_ms, Some(3 * SECOND));

    let mut world = World::posted(&[Status, Reply("Done")]);
    assert_eq!(world.step(0).settle().cut(0).wait(25 * SECOND).run().turn().reply_ms, None);
}
