//! Checks on the attempts of a fork.

use model::{
    cases::{Check, ForkChecks, Scores},
    fork::{Click, Sides},
};

use crate::{
    fork::{
        server::Act::*,
        world::{FORK, Fate, World},
    },
    samples::status,
};

#[test]
fn an_attempt_that_was_refused_counts_as_unknown() {
    let mut world = World::forked(&[Reply("You have 60 days")]);
    world.click(Click::SetAttempts(FORK, 2)).send().serve_next_write(Fate::Fails(status(400))).run();
    let (checks, scores) = ([Check::ReplyContains("60 days".into())], Scores::default());
    let counts = ForkChecks { checks: &checks, scores: &scores }.counts(world.attempts());
    assert_eq!(counts.unwrap(), "Deployed 1 of 2 (1 unknown)");
}

#[test]
fn a_check_that_is_added_to_a_fork_later_applies_to_its_finished_attempts() {
    let mut world = World::forked(&[Reply("You have **60** days")]);
    world.server.first_scripts.push_back(vec![Reply("You have 30 days")]);
    world.click(Click::Choose(FORK, Sides::Both)).click(Click::SetAttempts(FORK, 2)).send().settle();
    let (checks, scores) = ([Check::ReplyContains("60 days".into())], Scores::default());
    let fork_checks = ForkChecks { checks: &checks, scores: &scores };
    let unfinished = "Deployed 0 of 2 (2 not finished), Draft 0 of 2 (2 not finished)";
    assert_eq!(fork_checks.counts(world.attempts()).unwrap(), unfinished);

    world.run().click(Click::SetChecks(FORK, checks.to_vec())).reload();
    assert_eq!(world.fork().checks, checks);
    assert_eq!(fork_checks.counts(world.attempts()).unwrap(), "Deployed 1 of 2, Draft 2 of 2");
    assert!(fork_checks.report(world.attempts()).contains(&"Draft 1 and 2: **Pass**".to_owned()));
    assert_eq!(ForkChecks { checks: &[], ..fork_checks }.counts(world.attempts()), None);

    let judged = [Check::ReplyJudge { metric: "tone".into(), min_score: 0.5 }];
    assert_eq!(ForkChecks { checks: &judged, ..fork_checks }.open_questions(world.attempts()).len(), 2);
}
