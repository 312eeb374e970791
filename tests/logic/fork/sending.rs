//! Opening a fork and sending its turns.

use api::{error::ApiError, frames::Frame, ids::MessageId};
use model::{
    calendar::SECOND,
    fork::{Click, Command, Opening, Phase, Response, Sides, Step},
};

use super::{
    server::{Act::*, WORDS},
    world::{ANCHOR, FIRST, Fate, World, fork_at, sent},
};
use crate::samples::status;

#[test]
fn a_double_click_on_fork_here_makes_one_fork_at_the_exact_row() {
    let mut world = World::new(&[]);
    world.click(fork_at(ANCHOR)).click(fork_at(ANCHOR));
    assert_eq!(world.log, [Command::Fork { attempt: FIRST, agent: "support".into(), anchor: MessageId(ANCHOR) }]);
}

#[test]
fn a_fork_offers_the_customers_own_words_and_sends_nothing() {
    let world = World::forked(&[]);
    assert_eq!(world.fork().text, WORDS);
    assert!(world.fork().holds_writes() && world.machine.can_send() && !world.machine.has_work());
    assert_eq!(sent!(world, PostTurn { .. }) + sent!(world, OpenStream { .. }), 0);
}

#[test]
fn a_failed_fork_says_why_and_the_same_click_tries_again() {
    let mut world = World::new(&[]);
    world.click(fork_at(1)).serve(0, Fate::Fails(status(400))).wait(30 * SECOND);
    assert_eq!((&world.fork().opening, sent!(world, Fork { .. })), (&Opening::Failed(status(400)), 1));
    assert!(world.click(fork_at(1)).settle().machine.can_send());
}

#[test]
fn a_slow_fork_does_not_fill_the_panel_of_a_later_one() {
    let mut world = World::new(&[]);
    world.click(fork_at(1)).click(fork_at(2)).serve(0, Fate::Served).deliver(0);
    assert_eq!(world.fork().opening, Opening::Forking);
    assert!(world.settle().server.sessions[0].closed);
}

#[test]
fn a_double_click_on_send_posts_the_words_once_byte_for_byte_and_held() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.click(Click::Send).click(Click::Send).settle().click(Click::Send).run();
    let turns = &world.server.sessions[0].turns;
    assert_eq!((sent!(world, PostTurn { .. }), sent!(world, Fork { .. })), (1, 1));
    assert_eq!((turns[0].text.as_str(), turns[0].hold_writes, turns[0].use_draft), (WORDS, true, false));
}

#[test]
fn the_turn_waits_for_its_stream() {
    let mut world = World::forked(&[]);
    world.click(Click::Send).jump(10 * SECOND);
    assert_eq!(sent!(world, PostTurn { .. }), 0);
    assert_eq!(sent!(world.open_streams(), PostTurn { .. }), 1);
}

#[test]
fn blank_text_is_not_sent() {
    let mut world = World::forked(&[]);
    assert_eq!(sent!(world.click(Click::Edit(" \n".into())).click(Click::Send).run(), PostTurn { .. }), 0);
}

#[test]
fn replies_silence_and_failure_are_all_results_and_end_the_stream() {
    for (script, state) in [(Reply("Hi"), "Replied"), (Status, "No reply"), (Fail, "Failed")] {
        let world = World::ran(&[script]);
        assert_eq!(world.states(), [state]);
        assert!(
            world.streams.is_empty()
                && !world.machine.needs_ticks(world.now)
                && !world.machine.needs_the_tab(world.now)
        );
    }
}

#[test]
fn a_status_is_shown_and_is_no_reply() {
    let mut world = World::posted(&[Status]);
    world.step(0).settle();
    assert_eq!((world.turn().status.as_deref(), world.turn().reply()), (Some("Thinking"), None));
}

#[test]
fn a_blocked_send_is_shown_and_is_no_reply() {
    let mut world = World::posted(&[]);
    world.hear(FIRST, Response::Frame(Frame::Blocked { text: "Mail".into(), target: None })).run();
    assert_eq!(world.turn().steps, [Step::Blocked { text: "Mail".into(), target: None }]);
    assert_eq!(world.states(), ["No reply"]);
}

#[test]
fn after_a_refused_send_the_fork_and_text_remain_and_a_retry_makes_no_second_fork() {
    for retry in [Click::Retry(FIRST), Click::Send] {
        let mut world = World::forked(&[Reply("Hi")]);
        world.click(Click::Edit("Mine".into())).click(Click::Send).open_streams();
        world.serve(0, Fate::Fails(status(429))).wait(30 * SECOND);
        assert_eq!(world.turn().phase, Phase::NotSent(Some(status(429))));
        assert_eq!((world.fork().text.as_str(), sent!(world, PostTurn { .. })), ("Mine", 1));
        world.click(retry).run();
        assert_eq!((world.states(), sent!(world, Fork { .. })), (vec!["Replied"], 1));
        assert_eq!(world.server.sessions[0].turns[0].text, "Mine");
    }
}

#[test]
fn a_stream_that_will_not_open_leaves_the_turn_unsent() {
    let mut world = World::forked(&[]);
    world.click(Click::Send).cut(0).wait(30 * SECOND);
    assert_eq!((&world.turn().phase, sent!(world, PostTurn { .. })), (&Phase::NotSent(Some(ApiError::CutShort)), 0));
}

#[test]
fn frames_may_outrun_the_answer_to_the_post() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.click(Click::Send).open_streams().serve(0, Fate::ServedBut(ApiError::Timeout)).run_unseen();
    while !world.streams.is_empty() && world.flow(0) {}
    assert_eq!(world.settle().states(), ["Replied"]);
}

#[test]
fn a_confirmation_unholds_one_turn_only() {
    let mut world = World::forked(&[Write(1)]);
    world.click(Click::ConfirmUnheld).click(Click::Send).run();
    assert!(world.fork().holds_writes());
    world.click(Click::Send).run();
    assert_eq!((world.server.writes, world.cards()), (1, vec!["Held"]));
}

#[test]
fn a_confirmation_survives_neither_a_reload_nor_a_new_fork() {
    let mut world = World::forked(&[]);
    assert!(!world.click(Click::ConfirmUnheld).fork().holds_writes());
    assert!(world.reload().fork().holds_writes());
    assert!(world.click(Click::ConfirmUnheld).click(fork_at(2)).fork().holds_writes());
}

#[test]
fn a_follow_up_goes_once_to_the_same_sandbox() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::EditFollowUp(FIRST, "And?".into()));
    world.click(Click::SendFollowUp(FIRST)).click(Click::SendFollowUp(FIRST)).run();
    let texts: Vec<&str> = world.server.sessions[0].turns.iter().map(|turn| turn.text.as_str()).collect();
    assert_eq!(texts, [WORDS, "And?"]);
    assert_eq!((world.turn().reply().as_deref(), world.attempt(0).follow_up.as_str()), (Some("Hi"), ""));
}

#[test]
fn a_follow_up_cannot_pass_a_held_write_and_keeps_its_text() {
    let mut world = World::ran(&[Write(1)]);
    world.click(Click::EditFollowUp(FIRST, "And?".into())).click(Click::SendFollowUp(FIRST)).run();
    assert_eq!((sent!(world, PostTurn { .. }), world.attempt(0).follow_up.as_str()), (1, "And?"));
}

#[test]
fn a_sandbox_that_a_turn_may_have_reached_takes_no_other_text_or_side() {
    for change in [Click::Edit("Other".into()), Click::Choose(Sides::Draft)] {
        let mut world = World::forked(&[Reply("Hi")]);
        world.click(Click::Send).open_streams().serve(0, Fate::Fails(status(500))).settle();
        world.click(change).click(Click::Send).run();
        let turns: Vec<usize> = world.server.sessions.iter().map(|session| session.turns.len()).collect();
        assert_eq!(turns, [0, 1]);
    }
}

#[test]
fn among_several_attempts_a_follow_up_is_held_whatever_was_confirmed() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::Send).run().server.script = vec![Write(1)];
    world.click(Click::ConfirmUnheld).click(Click::EditFollowUp(FIRST, "And?".into()));
    world.click(Click::SendFollowUp(FIRST)).run();
    assert_eq!((world.cards(), world.server.writes), (vec!["Held"], 0));
}

#[test]
fn typed_text_is_work_to_lose_whether_or_not_it_was_sent() {
    let mut world = World::forked(&[Reply("Hi")]);
    let original = world.fork().text.clone();
    assert!(world.click(Click::Edit("Mine".into())).machine.has_work());
    assert!(world.click(Click::Send).run().click(Click::Edit(original)).machine.has_work());

    let mut world = World::ran(&[Reply("Hi")]);
    assert!(!world.machine.has_work());
    assert!(world.click(Click::EditFollowUp(FIRST, "And?".into())).machine.has_work());
}
