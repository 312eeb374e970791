//! Counts per side.

use model::{
    calendar::{MINUTE, SECOND},
    compare::summary::{marks, rounds},
    fork::{AttemptId, Click, Mark, Sides},
};

use crate::fork::{
    server::{Act::*, WORDS},
    world::{FIRST, World},
};

#[test]
fn each_outcome_is_counted_and_identical_replies_are_grouped() {
    let mut world = World::forked(&[]);
    world.server.first_scripts =
        [Reply("A"), Reply("B"), Reply("A"), Status, Fail, Write(2)].map(|act| vec![act]).into();
    world.click(Click::SetAttempts(7)).click(Click::Send);
    for (session, seconds) in [1, 1, 7, 0, 0, 0].into_iter().enumerate() {
        world.wait(seconds * SECOND).run_only(session);
    }
    world.wait(2 * MINUTE);
    let round = &rounds(&world.machine)[0];
    let side = &round.sides()[0];
    assert_eq!(
        [side.attempts, side.replied, side.silent, side.failed, side.unknown, side.writes_asked],
        [7, 3, 1, 1, 1, 2]
    );
    assert_eq!(side.median_reply_ms, Some(2 * SECOND));
    let groups: Vec<_> = round.reply_groups().into_iter().map(|(reply, attempts)| (reply, attempts.len())).collect();
    assert_eq!(groups, [("A".into(), 2), ("B".into(), 1)]);
}

#[test]
fn marks_are_counts_that_own_up_to_what_is_not_marked() {
    let mut world = World::forked(&[Reply("A")]);
    world.click(Click::Choose(Sides::Both)).click(Click::SetAttempts(2)).click(Click::Send).run();
    assert_eq!(marks(&rounds(&world.machine)[0].sides()), None);
    for (id, mark) in [(1, Mark::Bad), (2, Mark::Good), (4, Mark::Good)] {
        world.click(Click::Mark(AttemptId(id), Some(mark)));
    }
    assert_eq!(
        marks(&rounds(&world.machine)[0].sides()).unwrap(),
        "draft: 2 of 2 good, deployed: 0 of 2 good (1 not marked)"
    );
}

#[test]
fn an_edited_text_is_its_own_round_and_a_follow_up_is_not_counted() {
    let mut world = World::ran(&[Reply("A")]);
    world.click(Click::EditFollowUp(FIRST, "And?".into())).click(Click::SendFollowUp(FIRST)).run();
    world.click(Click::Edit("Other".into())).click(Click::Send).run();
    let counts: Vec<_> = rounds(&world.machine).iter().map(|round| (round.text, round.sides()[0].replied)).collect();
    assert_eq!(counts, [("Other", 1), (WORDS, 1)]);
}

#[test]
fn an_attempt_that_was_never_sent_is_not_counted() {
    let mut world = World::forked(&[]);
    world.click(Click::SetAttempts(5)).click(Click::Send).settle().click(Click::Stop).run();
    assert_eq!(rounds(&world.machine)[0].sides()[0].attempts, 3);
}

#[test]
fn the_same_text_sent_again_is_counted_apart_since_the_draft_may_have_changed() {
    let mut world = World::ran(&[Reply("A")]);
    world.click(Click::Send).run();
    assert_eq!(rounds(&world.machine).iter().map(|round| round.sides()[0].attempts).collect::<Vec<_>>(), [1, 1]);
}
