//! Checks on the attempts of a fork.

use model::{
    cases::{Check, ForkChecks, FurtherTurn, Scores, Standing, Verdict},
    fork::{Attempt, Click, Mark, Side, Sides},
};

use crate::{
    fork::{
        server::Act::*,
        world::{FIRST, FORK, Fate, World},
    },
    samples::{crm_kinds, status},
};

#[test]
fn an_attempt_that_was_refused_counts_as_unknown() {
    let mut world = World::forked(&[Reply("You have 60 days")]);
    world.click(Click::SetAttempts(FORK, 2)).send().serve_next_write(Fate::Fails(status(400))).run();
    let (checks, scores) = ([Check::ReplyContains("60 days".into())], Scores::default());
    let kinds = crm_kinds();
    let counts = ForkChecks { checks: &checks, then: &[], scores: &scores, kinds: &kinds }.counts(world.attempts());
    assert_eq!(counts.unwrap(), "Deployed 1 of 2 (1 unknown)");
}

#[test]
fn a_check_that_is_added_to_a_fork_later_applies_to_its_finished_attempts() {
    let mut world = World::forked(&[Reply("You have **60** days")]);
    world.server.first_scripts.push_back(vec![Reply("You have 30 days")]);
    world.click(Click::Choose(FORK, Sides::Both)).click(Click::SetAttempts(FORK, 2)).send().settle();
    let (checks, scores) = ([Check::ReplyContains("60 days".into())], Scores::default());
    let kinds = crm_kinds();
    let fork_checks = ForkChecks { checks: &checks, then: &[], scores: &scores, kinds: &kinds };
    let unfinished = "Deployed 0 of 2 (2 not finished), Draft 0 of 2 (2 not finished)";
    assert_eq!(fork_checks.counts(world.attempts()).unwrap(), unfinished);

    world.run().click(Click::SetChecks(FORK, checks.to_vec())).reload();
    assert_eq!(world.fork().checks, checks);
    assert_eq!(fork_checks.counts(world.attempts()).unwrap(), "Deployed 1 of 2, Draft 2 of 2");
    assert!(fork_checks.report(world.attempts()).contains(&"Draft 1 and 2: **Pass**".to_owned()));
    assert_eq!(ForkChecks { checks: &[], ..fork_checks }.counts(world.attempts()), None);

    let judged = [Check::ReplyJudge { metric: "tone".into(), min_score: 0.5 }];
    assert_eq!(ForkChecks { checks: &judged, ..fork_checks }.open_questions(world.attempts(), None).len(), 2);
}

#[test]
fn a_continued_attempt_gives_the_further_turns_and_passes_only_once_they_are_played() {
    let mut world = World::ran(&[Reply("Shall I?")]);
    let checks = [Check::NO_WRITE];
    let then = [FurtherTurn { text: "Yes".into(), expect: vec![Check::ReplyContains("done".into())] }];
    let fork_checks = ForkChecks { checks: &checks, then: &then, scores: &Scores::default(), kinds: &crm_kinds() };
    let verdict = |world: &World| fork_checks.verdict(world.attempts().next().unwrap());
    assert_eq!((verdict(&world), FurtherTurn::of_fork(world.attempts(), &then)), (None, then.to_vec()));

    for text in ["Yes ", "Thanks"] {
        world.server.first_scripts.push_back(vec![Reply("Done")]);
        world.click(Click::EditFollowUp(FIRST, text.into())).click(Click::SendFollowUp(FIRST)).run();
    }
    assert_eq!(verdict(&world), Some(Verdict::Pass));
    let saved = FurtherTurn::of_fork(world.attempts(), &then);
    assert_eq!(
        saved.iter().map(|turn| (turn.text.as_str(), turn.expect.len())).collect::<Vec<_>>(),
        [("Yes ", 1), ("Thanks", 0)]
    );
}

#[test]
fn a_draft_that_fails_its_check_is_recorded_as_that_and_not_as_having_replied() {
    let mut world = World::forked(&[Reply("You have 60 days")]);
    world.server.draft_script = Some(vec![Reply("You have 30 days")]);
    world.click(Click::Choose(FORK, Sides::Both)).send().run();
    let record = |world: &World, checks: &[Check]| {
        let all: Vec<&Attempt> = world.attempts().collect();
        let draft: Vec<&Attempt> = all.iter().copied().filter(|attempt| attempt.side == Side::Draft).collect();
        ForkChecks { checks, then: &[], scores: &Scores::default(), kinds: &crm_kinds() }.of_the_draft(&draft, &all)
    };
    let failed = "the draft passes the checks in 0 of 1, and the deployed revision in 1 of 1";
    assert_eq!(record(&world, &[Check::ReplyContains("60 days".into())]), (failed.into(), Some(Standing::Regressed)));
    assert_eq!(record(&world, &[]), ("1 of 1 replied, with no checks".into(), None));
    let draft = world.attempts().find(|attempt| attempt.side == Side::Draft).unwrap().id;
    assert_eq!(record(world.click(Click::Mark(draft, Some(Mark::Bad))), &[]).1, Some(Standing::Fails));
}

#[test]
fn a_draft_with_an_attempt_that_still_holds_a_write_is_not_recorded_as_passing() {
    let mut world = World::forked(&[Reply("Shall I?")]);
    world.server.first_scripts.push_back(vec![Write(1)]);
    world.click(Click::Choose(FORK, Sides::Draft)).click(Click::SetAttempts(FORK, 2)).send().run();
    let all: Vec<&Attempt> = world.attempts().collect();
    let ended: Vec<&Attempt> = all.iter().copied().filter(|attempt| !attempt.is_unfinished()).collect();
    let checks = ForkChecks { checks: &[Check::NO_WRITE], then: &[], scores: &Scores::default(), kinds: &crm_kinds() };
    let words = "the draft passes the checks in 1 of 2 (1 not finished)";
    assert_eq!(checks.of_the_draft(&ended, &all), (words.into(), Some(Standing::Incomplete)));
}
