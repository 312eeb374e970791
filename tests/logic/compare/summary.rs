//! Counts and merged attempts for each side.

use model::{
    calendar::{MINUTE, SECOND},
    compare::summary::{SideSummary, group_name, merged, rounds},
    fork::{Answer, Click, Mark, Sides},
};

use crate::fork::{
    server::{Act::*, WORDS},
    world::{FIRST, FORK, World},
};

/// Those of the latest Send.
fn sides(world: &World) -> Vec<SideSummary> {
    rounds(world.attempts())[0].sides().iter().map(|(side, attempts)| SideSummary::new(*side, attempts)).collect()
}

fn groups(world: &World) -> Vec<String> {
    merged(&rounds(world.attempts())[0].attempts).iter().map(|group| group_name(group)).collect()
}

#[test]
fn each_outcome_is_counted() {
    let mut world = World::forked(&[]).without_run_records();
    world.server.first_scripts =
        [Reply("A"), Reply("B"), Reply("A"), Status, Fail, Write(2)].map(|act| vec![Status, act]).into();
    world.click(Click::SetAttempts(FORK, 7)).send();
    for (session, seconds) in [1, 2, 7, 0, 0, 0].into_iter().enumerate() {
        world.settle().step(session).wait(seconds * SECOND).run_only(session);
    }
    let side = &sides(world.wait(2 * MINUTE))[0];
    assert_eq!(side.outcomes(), "3 of 7 replied, 1 silent, 1 failed, 1 unknown, 1 unfinished");
    assert_eq!((side.writes_held, side.median_reply_ms, side.versions().as_str()), (2, Some(2 * SECOND), "revision 6"));
}

#[test]
fn attempts_merge_only_with_the_same_reply_tools_and_caveats() {
    let mut world = World::forked(&[Reply("A")]);
    world.server.first_scripts =
        [vec![Reply("A")], vec![Reply("A")], vec![Reply("B")], vec![SlowTool, Reply("A")]].into();
    world.click(Click::SetAttempts(FORK, 6)).send().settle().cut(1).run_only(1).run().wait(10 * SECOND);
    assert_eq!(groups(&world), ["Deployed 1, 5 and 6", "Deployed 2", "Deployed 3", "Deployed 4"]);
    assert_eq!(groups(world.follow_up(FIRST, "And?").run())[0], "Deployed 1");
}

#[test]
fn attempts_whose_writes_were_answered_differently_or_not_yet_stand_apart() {
    let mut world = World::forked(&[Write(1), Reply("Done")]);
    assert_eq!(groups(world.click(Click::SetAttempts(FORK, 3)).send().run()).len(), 3);
    world.answer(0, Answer::Approve, false).click(Click::RejectAll(FORK)).run();
    assert_eq!(groups(&world), ["Deployed 1", "Deployed 2 and 3"]);
}

#[test]
fn marks_are_counts_that_own_up_to_what_is_not_marked() {
    let mut world = World::forked(&[Reply("A")]);
    world.click(Click::Choose(FORK, Sides::Both)).click(Click::SetAttempts(FORK, 2)).send().run();
    assert_eq!(sides(&world)[0].marks(), None);
    for (index, mark) in [(0, Mark::Bad), (1, Mark::Good), (3, Mark::Good)] {
        world.click(Click::Mark(world.attempt(index).id, Some(mark)));
    }
    let marks: Vec<_> = sides(&world).iter().filter_map(SideSummary::marks).collect();
    assert_eq!(marks, ["0 of 2 good (1 not marked)", "2 of 2 good"]);
}

#[test]
fn each_send_is_its_own_round_and_a_follow_up_counts_only_for_its_writes() {
    let mut world = World::ran(&[Reply("A")]);
    world.server.script = vec![Write(1)];
    let side = &sides(world.follow_up(FIRST, "And?").run())[0];
    assert_eq!((side.outcomes().as_str(), side.writes_held), ("1 of 1 replied", 1));
    world.send().run().click(Click::Edit(FORK, "Other".into())).send().run();
    assert_eq!(rounds(world.attempts()).iter().map(|round| round.text).collect::<Vec<_>>(), ["Other", WORDS, WORDS]);
}

#[test]
fn an_attempt_that_was_never_sent_is_counted_apart() {
    let mut world = World::forked(&[Reply("A")]);
    world.click(Click::SetAttempts(FORK, 5)).send().settle().click(Click::Stop(FORK)).run();
    assert_eq!(sides(&world)[0].outcomes(), "4 of 4 replied, 1 unsent");
}
