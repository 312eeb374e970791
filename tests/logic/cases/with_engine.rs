//! A run of cases on the real fork machine, against its simulated server.

use std::cell::Cell;

use api::{drafts::DraftVersion, error::ApiError};
use model::{
    cases::{
        Case, Check, Command, Event, ForkChecks, Halt, Phase, Played, Run, Scores, Standing, Ticket, Verdict, Versions,
        report,
    },
    fork::{Click, Side, Sides},
};
use proptest::{collection::vec, prelude::*, test_runner::TestRunner};

use super::samples::{case, start};
use crate::{
    fork::{
        properties::{Move, check_that_discarding_leaves_nothing_unnamed, network, play, scripts},
        server::{Act, Act::*, DEPLOYED_REVISION},
        world::{FORK, Fate, World, sent},
    },
    samples::status,
    seeded,
};

const VERSIONS: Versions = Versions {
    deployed: Some(DEPLOYED_REVISION),
    draft: Some(DraftVersion { base: DEPLOYED_REVISION, version: 1 }),
    draft_hash: None,
};

/// Joins the two machines as the app's runner does.
struct Tab {
    world: World,
    run: Run,
    playing: Vec<(Ticket, Side)>,
}

fn never_refunds(id: &str) -> Case {
    Case { expect: vec![Check::ToolNotCalled("refund".into())], ..case(id) }
}

impl Tab {
    fn started(script: &[Act], attempts: u8) -> Self {
        let mut tab = Self { world: World::new(script), run: Run::default(), playing: Vec::new() };
        tab.tell(start(&[never_refunds("a"), never_refunds("b")], attempts, VERSIONS));
        tab
    }

    fn tell(&mut self, event: Event) {
        for command in self.run.update(event) {
            match command {
                Command::Play { ticket, case, side } => {
                    self.playing.push((ticket, side));
                    self.world.click(Click::Play { ticket: ticket.0, attempt: case.attempt("support".into(), side) });
                }
                Command::StopPlaying => drop(self.world.click(Click::StopUnattended)),
                Command::Judge(_) | Command::SaveResult(_) | Command::ForgetResults => {}
            }
        }
    }

    /// Says whether there were any.
    fn take_results(&mut self) -> bool {
        let results = std::mem::take(&mut self.world.results);
        for (number, result) in results.clone() {
            let (ticket, side) = self.playing.remove(self.playing.iter().position(|(own, _)| own.0 == number).unwrap());
            self.tell(Event::Played(ticket, Played::new(side, result)));
        }
        !results.is_empty()
    }

    fn finish(&mut self) -> &Phase {
        self.world.run();
        while self.take_results() {
            self.world.run();
        }
        &self.run.state().phase
    }

    fn reload(&mut self) {
        self.world.reload().results.clear();
        self.playing.clear();
        self.run = Run::restored(self.run.state().clone(), self.run.results().values().cloned().collect());
    }
}

#[test]
fn a_run_rejects_each_write_counts_it_as_asked_for_and_leaves_nothing() {
    let mut tab = Tab::started(&[Consult, Write(1), Reply("Done")], 3);
    assert_eq!(tab.finish(), &Phase::Finished);
    assert!(tab.run.results().values().all(|result| result.standing() == Standing::Fails));
    let server = &tab.world.server;
    assert_eq!((server.sessions.len(), server.writes, server.pending().len()), (12, 0, 0));
    assert!(server.sessions.iter().all(|session| session.closed) && tab.world.machine.is_empty());
}

#[test]
fn each_trouble_of_the_engine_has_its_effect_on_the_run() {
    assert_eq!(Tab::started(&[OverBudget], 3).finish(), &Phase::Halted(Halt::OverBudget(Some("No budget".into()))));

    let mut saved_again = Tab::started(&[Reply("Done")], 3);
    saved_again.world.server.draft_version = Some(2);
    assert_eq!(saved_again.finish(), &Phase::Halted(Halt::DraftChanged));

    let after_a_fork_fails = |error: ApiError| {
        let mut tab = Tab::started(&[Reply("Done")], 1);
        tab.world.serve(0, Fate::Fails(error));
        (tab.finish().clone(), tab.run.results()[&"a".into()].unplayable.is_some())
    };
    assert_eq!(after_a_fork_fails(status(404)), (Phase::Finished, true));
    assert_eq!(after_a_fork_fails(status(400)), (Phase::Finished, true));
    assert_eq!(after_a_fork_fails(status(500)), (Phase::Finished, false));
    assert_eq!(after_a_fork_fails(status(401)), (Phase::Halted(Halt::Refused(status(401))), false));

    let mut no_admin = Tab::started(&[Write(1)], 3);
    no_admin.world.settle().step(0).serve_next_write(Fate::Fails(status(403))).settle();
    let Phase::Halted(halt) = no_admin.finish() else { panic!("it went on") };
    assert!(halt.detail(VERSIONS).starts_with("Rejecting failed for crm.refund (request g1)."), "{halt:?}");
}

#[test]
fn a_write_that_a_colleague_approves_during_a_run_is_named_at_the_top_of_the_report() {
    let mut tab = Tab::started(&[Write(1), Reply("Done")], 1);
    tab.world.settle().step(0).answer_in_console("g1", true);
    tab.finish();
    let text = report::markdown(&"support".into(), &[never_refunds("a"), never_refunds("b")], &tab.run, "");
    let (top, _) = text.split_once("- **").unwrap();
    assert!(top.contains("**A write ran** in `Case a`") && !top.contains("Case b"), "{text}");
}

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

#[test]
fn under_any_order_of_frames_drops_reloads_and_stop_no_write_runs_and_no_pass_is_false() {
    #[derive(Clone, Debug)]
    enum Step {
        Network(Move),
        Stop,
        GoOn,
        RunAgain,
    }
    let steps = prop_oneof![
        40 => network().prop_map(Step::Network),
        1 => Just(Step::Stop),
        6 => Just(Step::GoOn),
        1 => Just(Step::RunAgain),
    ];
    let (with_rejections, with_verdicts) = (Cell::new(0), Cell::new(0));
    let worlds = (scripts(), any::<bool>(), vec(steps, 0..140));
    let outcome = TestRunner::new(seeded::cases(150)).run(&worlds, |(script, hides_runs, steps)| {
        let mut tab = Tab::started(&script, 2);
        tab.world.server.hides_runs = hides_runs;
        let asks_for_a_refund = script.iter().any(|act| matches!(act, Write(_)));
        let impossible = if asks_for_a_refund { Verdict::Pass } else { Verdict::Fail };
        for step in steps {
            let (forks_before, was_running) = (sent!(tab.world, Fork { .. }), tab.run.state().phase == Phase::Running);
            let is_a_click = !matches!(step, Step::Network(_));
            match step {
                Step::Network(Move::Reload) => tab.reload(),
                Step::Network(next) => drop(play(&mut tab.world, next)),
                Step::Stop => tab.tell(Event::Stop),
                Step::GoOn => tab.tell(Event::GoOn(VERSIONS)),
                Step::RunAgain => tab.tell(start(&[never_refunds("a")], 1, VERSIONS)),
            }
            while tab.take_results() {}
            prop_assert!(
                was_running || is_a_click || sent!(tab.world, Fork { .. }) == forks_before,
                "a halted run forked"
            );
            let mut samples = tab.run.results().values().flat_map(|result| &result.samples);
            prop_assert!(samples.all(|sample| sample.verdict() != impossible), "a verdict is false");
        }
        with_rejections.update(|count| count + usize::from(sent!(tab.world, Respond { .. }) > 0));
        with_verdicts.update(|count| count + usize::from(tab.run.attempts_done() > 0));
        tab.tell(Event::Stop);
        check_that_discarding_leaves_nothing_unnamed(&mut tab.world);
        prop_assert_eq!(tab.world.server.writes, 0);
        prop_assert!(tab.world.server.advice.iter().all(|(_, text)| text.is_none()));
        Ok(())
    });
    outcome.unwrap();
    // A generator that never got this far would prove nothing.
    assert!(with_rejections.get() >= 30 && with_verdicts.get() >= 30, "{with_rejections:?}, {with_verdicts:?}");
}
