//! Opening a fork and sending its turns.

use api::{error::ApiError, frames::FrameKind, ids::MessageId};
use model::{
    calendar::SECOND,
    fork::{Click, Command, Opening, Outcome, Sides, Step, TurnState},
};

use super::{
    server::{Act::*, WORDS},
    world::{ANCHOR, FIRST, FORK, Fate, World, anchor, fork_at, sent},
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
    assert!(world.fork().is_holding_on() && world.machine.can_send(FORK) && !world.machine.has_work(FORK));
    assert_eq!(sent!(world, PostTurn { .. }) + sent!(world, OpenStream { .. }), 0);
}

#[test]
fn a_failed_fork_says_why_and_the_same_click_tries_again() {
    let mut world = World::new(&[]);
    world.click(fork_at(1)).serve(0, Fate::Fails(status(400))).wait(30 * SECOND);
    assert_eq!((&world.fork().opening, sent!(world, Fork { .. })), (&Opening::Failed(status(400)), 1));
    world.click(fork_at(1)).settle();
    assert!(world.machine.can_send(world.fork().id) && world.machine.forks().len() == 1);
}

#[test]
fn a_slow_fork_does_not_fill_the_panel_of_a_later_one() {
    let mut world = World::new(&[]);
    world.click(fork_at(1)).click(fork_at(2)).serve(0, Fate::Served).deliver(0);
    assert_eq!(world.fork().opening, Opening::Forking);
}

#[test]
fn a_double_click_on_send_posts_the_words_once_byte_for_byte_and_held() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.send().send().settle().send().run();
    let turns = &world.server.sessions[0].turns();
    assert_eq!((sent!(world, PostTurn { .. }), sent!(world, Fork { .. })), (1, 1));
    assert_eq!((turns[0].text.as_str(), turns[0].hold_writes, turns[0].use_draft), (WORDS, true, false));
}

#[test]
fn the_turn_waits_for_its_stream() {
    let mut world = World::forked(&[]);
    world.send().jump(10 * SECOND);
    assert_eq!(sent!(world, PostTurn { .. }), 0);
    assert_eq!(sent!(world.open_streams(), PostTurn { .. }), 1);
}

#[test]
fn blank_text_is_not_sent() {
    let mut world = World::forked(&[]);
    assert_eq!(sent!(world.click(Click::Edit(FORK, " \n".into())).send().run(), PostTurn { .. }), 0);
}

#[test]
fn replies_silence_and_failure_are_all_results_and_end_the_stream() {
    for (script, state) in [(Reply("Hi"), "Replied"), (Status, "No reply"), (Fail, "Failed")] {
        let world = World::ran(&[script]);
        assert_eq!(world.states(), [state]);
        assert!(world.streams.is_empty() && !world.machine.needs_ticks() && !world.machine.needs_the_tab());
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
    world.hear_frame(FrameKind::Blocked { text: "Mail".into(), target: None }).run();
    assert_eq!(world.turn().steps(), [Step::Blocked { text: "Mail".into(), target: None }]);
    assert_eq!(world.states(), ["No reply"]);
}

#[test]
fn after_a_refused_send_the_fork_and_text_remain_and_a_retry_makes_no_second_fork() {
    for retry in [Click::Retry(FIRST), Click::Send(FORK)] {
        let mut world = World::forked(&[Reply("Hi")]);
        world.click(Click::Edit(FORK, "Mine".into())).send().open_streams();
        world.serve(0, Fate::Fails(status(429))).wait(30 * SECOND);
        assert_eq!(world.turn().state(), &TurnState::SendFailed(status(429)));
        assert_eq!((world.fork().text.as_str(), sent!(world, PostTurn { .. })), ("Mine", 1));
        world.click(retry).run();
        assert_eq!((world.states(), sent!(world, Fork { .. })), (vec!["Replied"], 1));
        assert_eq!(world.server.sessions[0].turns()[0].text, "Mine");
    }
}

#[test]
fn a_stream_that_will_not_open_leaves_the_turn_unsent() {
    let mut world = World::forked(&[]);
    world.send().cut(0).wait(30 * SECOND);
    assert_eq!(
        (world.turn().state(), sent!(world, PostTurn { .. })),
        (&TurnState::NotSent(Some(ApiError::CutShort)), 0)
    );
}

#[test]
fn frames_may_outrun_the_answer_to_the_post() {
    let mut world = World::forked(&[Reply("Hi")]);
    world.send().serve_next_write(Fate::ServedBut(ApiError::Timeout)).run_unseen();
    while !world.streams.is_empty() && world.flow(0) {}
    assert_eq!(world.settle().states(), ["Replied"]);
}

#[test]
fn a_confirmation_unholds_one_turn_only() {
    let mut world = World::forked(&[Write(1)]);
    world.click(Click::ConfirmUnheld(FORK)).send().run();
    assert!(world.fork().is_holding_on());
    world.send().run();
    assert_eq!((world.server.writes, world.cards()), (1, vec!["Held"]));
}

#[test]
fn a_confirmation_survives_neither_a_reload_nor_a_new_fork() {
    let mut world = World::forked(&[]);
    assert!(!world.click(Click::ConfirmUnheld(FORK)).fork().is_holding_on());
    assert!(world.reload().fork().is_holding_on());
    assert!(
        world
            .click(Click::ConfirmUnheld(FORK))
            .click(fork_at(2))
            .machine
            .forks()
            .iter()
            .all(|fork| fork.is_holding_on())
    );
}

#[test]
fn a_follow_up_goes_once_to_the_same_sandbox() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.click(Click::EditFollowUp(FIRST, "And?".into()));
    world.click(Click::SendFollowUp(FIRST)).click(Click::SendFollowUp(FIRST)).run();
    let texts: Vec<&str> = world.server.sessions[0].turns().iter().map(|turn| turn.text.as_str()).collect();
    assert_eq!(texts, [WORDS, "And?"]);
    assert_eq!((world.turn().reply().as_deref(), world.attempt(0).follow_up.as_str()), (Some("Hi"), ""));
}

#[test]
fn a_follow_up_cannot_pass_a_held_write_and_keeps_its_text() {
    let mut world = World::ran(&[Write(1)]);
    world.follow_up(FIRST, "And?").run();
    assert_eq!((sent!(world, PostTurn { .. }), world.attempt(0).follow_up.as_str()), (1, "And?"));
}

#[test]
fn a_sandbox_that_a_turn_may_have_reached_takes_no_other_text_or_side() {
    for change in [Click::Edit(FORK, "Other".into()), Click::Choose(FORK, Sides::Draft)] {
        let mut world = World::forked(&[Reply("Hi")]);
        world.send().serve_next_write(Fate::Fails(status(500))).settle();
        world.click(change).send().run();
        let turns: Vec<usize> = world.server.sessions.iter().map(|session| session.turns().len()).collect();
        assert_eq!(turns, [0, 1]);
    }
}

#[test]
fn among_several_attempts_a_follow_up_is_held_whatever_was_confirmed() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.send().run().server.script = vec![Write(1)];
    world.click(Click::ConfirmUnheld(FORK)).click(Click::EditFollowUp(FIRST, "And?".into()));
    world.click(Click::SendFollowUp(FIRST)).run();
    assert_eq!((world.cards(), world.server.writes), (vec!["Held"], 0));
}

#[test]
fn typed_text_is_work_to_lose_whether_or_not_it_was_sent() {
    let mut world = World::forked(&[Reply("Hi")]);
    let original = world.fork().text.clone();
    assert!(world.click(Click::Edit(FORK, "Mine".into())).machine.has_work(FORK));
    assert!(world.send().run().click(Click::Edit(FORK, original)).machine.has_work(FORK));

    let mut world = World::ran(&[Reply("Hi")]);
    assert!(!world.machine.has_work(FORK));
    assert!(world.click(Click::EditFollowUp(FIRST, "And?".into())).machine.has_work(FORK));
}

#[test]
fn a_fork_can_open_with_given_text_which_never_replaces_an_edit() {
    let with_text =
        |text: &str| Click::Open { anchor: anchor(1), original: Default::default(), text: Some(text.into()) };
    let mut world = World::new(&[]);
    world.click(with_text("Given")).settle();
    assert_eq!((world.fork().text.as_str(), world.fork().customer_words()), ("Given", Some(WORDS)));
    assert_eq!(world.click(with_text("Another")).fork().text, "Given");
}

#[test]
fn a_refused_follow_up_is_back_in_its_box() {
    let mut world = World::ran(&[Reply("Hi")]);
    world.follow_up(FIRST, "And?").serve_next_write(Fate::Fails(status(400))).settle();
    let attempt = world.attempt(0);
    assert_eq!((attempt.follow_up.as_str(), &attempt.follow_up_error), ("And?", &Some(status(400))));
    assert!(attempt.can_continue() && attempt.turns.len() == 1);
}

#[test]
fn an_expired_sandbox_says_so_and_send_makes_a_fresh_fork_with_the_same_text() {
    for again in [Click::Send(FORK), Click::Retry(FIRST)] {
        let mut world = World::forked(&[Reply("Hi")]);
        world.click(Click::Edit(FORK, "Mine".into())).expire(0).send().run();
        assert!(world.attempt(0).is_expired() && world.turn().explanation().unwrap().contains("expired"));
        assert_eq!(world.click(again).run().states(), ["Replied"]);
        assert_eq!(world.server.sessions[1].turns()[0].text, "Mine");
    }
}

#[test]
fn a_run_that_the_platform_rejects_never_ran() {
    let world = World::ran(&[OverBudget]);
    assert_eq!(world.turn().outcome(), Some(&Outcome::NeverRan { reason: Some("No budget".into()) }));
}
