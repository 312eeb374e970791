//! The machine that runs cases.

use api::{digest::Digest, drafts::DraftVersion, error::ApiError, judge::Judgement};
use model::{
    cases::{
        Case, CaseRun, Check, CostLimit, Evidence, Halt, MOST_AT_ONCE, PendingWrite, Phase, Played, RunCommand,
        RunEvent, Standing, Ticket, Trial, Versions,
    },
    fork::Side,
};
use proptest::prelude::*;

use super::samples::{DEPLOYED_ONLY, WITH_DRAFT, by_its_id, case, done, play_out, replied, start};
use crate::seeded;

const SAVED_AGAIN: Versions = Versions { draft: Some(DraftVersion { base: 6, version: 4 }), ..WITH_DRAFT };

fn tickets(commands: &[RunCommand]) -> Vec<Ticket> {
    commands
        .iter()
        .filter_map(|command| if let RunCommand::Play { ticket, .. } = command { Some(*ticket) } else { None })
        .collect()
}

fn costs_money(command: &RunCommand) -> bool {
    matches!(command, RunCommand::Play { .. } | RunCommand::Judge(_))
}

fn counts(run: &CaseRun, id: &str) -> String {
    run.results()[&id.into()].counts()
}

fn judged(id: &str) -> Case {
    Case { expect: vec![Check::ReplyJudge { metric: "tone".into(), min_score: 0.5 }], ..case(id) }
}

#[test]
fn each_case_is_played_on_both_sides_or_on_deployed_alone() {
    for (versions, expected) in [(WITH_DRAFT, "Deployed 3 of 3, Draft 0 of 3"), (DEPLOYED_ONLY, "Deployed 3 of 3")] {
        let mut run = CaseRun::default();
        play_out(&mut run, start(&[case("rw")], 3, versions), by_its_id);
        assert_eq!((counts(&run, "rw").as_str(), &run.state().phase), (expected, &Phase::Finished));
        assert!(run.results()[&"rw".into()].samples.iter().all(|sample| sample.attempts == 3));
    }
}

#[test]
fn a_second_start_during_a_run_does_nothing() {
    let mut run = CaseRun::default();
    assert_eq!(tickets(&run.update(start(&[case("a")], 10, WITH_DRAFT))).len(), 4);
    assert_eq!(run.update(start(&[case("a")], 10, WITH_DRAFT)), []);
}

#[test]
fn stop_drops_what_is_under_way_and_going_on_makes_it_up() {
    let mut run = CaseRun::default();
    let under_way = tickets(&run.update(start(&[case("rr")], 3, WITH_DRAFT)));
    assert_eq!(run.update(RunEvent::Stop), [RunCommand::StopPlaying]);
    for ticket in under_way {
        assert!(run.is_busy() && !run.can_go_on());
        assert_eq!(run.update(RunEvent::Played(ticket, done(replied("wrong")))), []);
    }
    assert_eq!(run.results()[&"rr".into()].standing(), Standing::Incomplete);
    play_out(&mut run, RunEvent::GoOn(WITH_DRAFT, CostLimit::default()), by_its_id);
    assert_eq!(counts(&run, "rr"), "Deployed 3 of 3, Draft 3 of 3");
}

#[test]
fn a_draft_that_is_saved_again_ends_the_run_for_good() {
    let (mut run, mut played) = (CaseRun::default(), 0);
    play_out(&mut run, start(&[case("a")], 5, WITH_DRAFT), |_, _| {
        played += 1;
        Played::Done { turns: vec![replied("right")], ran_on: if played > 2 { SAVED_AGAIN } else { WITH_DRAFT } }
    });
    assert_eq!(counts(&run, "a"), "Deployed 1 of 5 (4 not finished), Draft 1 of 5 (4 not finished)");
    assert_eq!((&run.state().phase, run.can_go_on()), (&Phase::Halted(Halt::DraftChanged), false));
    let detail = Halt::DraftChanged.detail(run.state().versions);
    assert_eq!(detail, "Its results are for draft version 3 and deployed revision 6.");
}

#[test]
fn a_halted_run_does_not_go_on_with_other_versions() {
    for (now, halt) in [
        (SAVED_AGAIN, Halt::DraftChanged),
        (Versions { draft_digest: Some(Digest(2)), ..WITH_DRAFT }, Halt::DraftChanged),
        (Versions { deployed: Some(7), ..WITH_DRAFT }, Halt::DeployChanged),
    ] {
        let mut run = CaseRun::default();
        play_out(&mut run, start(&[case("a")], 3, WITH_DRAFT), |_, _| Played::Halted(Halt::OverBudget(None)));
        assert_eq!((run.attempts_done(), run.attempts_left(), run.can_go_on()), (0, 6, true));
        assert_eq!(
            (run.update(RunEvent::GoOn(now, CostLimit::default())), &run.state().phase),
            (vec![], &Phase::Halted(halt))
        );
    }
}

#[test]
fn an_attempt_on_another_draft_does_not_count() {
    let (mut run, guessed) =
        (CaseRun::default(), Versions { draft: Some(DraftVersion { base: 2, version: 9 }), ..WITH_DRAFT });
    play_out(&mut run, start(&[case("rr")], 3, guessed), by_its_id);
    assert_eq!((run.state().versions, &run.state().phase), (guessed, &Phase::Halted(Halt::DraftChanged)));
}

#[test]
fn an_attempt_on_a_draft_of_unknown_version_proves_nothing() {
    let mut run = CaseRun::default();
    let unread = |_: &Case, _: Side| Played::Done { turns: vec![replied("right")], ran_on: Versions::default() };
    play_out(&mut run, start(&[case("a")], 1, WITH_DRAFT), unread);
    assert_eq!(counts(&run, "a"), "Deployed 1 of 1, Draft 0 of 1 (1 unknown)");
}

#[test]
fn every_write_that_stays_pending_is_named_even_after_stop() {
    let mut run = CaseRun::default();
    let under_way = tickets(&run.update(start(&[case("a")], 1, WITH_DRAFT)));
    run.update(RunEvent::Stop);
    for ticket in under_way {
        let error = Some(ApiError::from_status(403, b"", None, None));
        let write = PendingWrite { tool: "crm.refund".into(), request: format!("r{}", ticket.0), error };
        run.update(RunEvent::Played(ticket, Played::Halted(Halt::NotRejected(vec![write]))));
    }
    let Phase::Halted(halt) = &run.state().phase else { panic!() };
    assert!(halt.detail(WITH_DRAFT).contains("crm.refund (request r1), crm.refund (request r2)"));
}

#[test]
fn a_case_whose_message_is_gone_says_so_and_the_others_run() {
    let (mut run, mut tries) = (CaseRun::default(), 0);
    play_out(&mut run, start(&[case("gone"), case("rr")], 10, WITH_DRAFT), |case, side| match case.id.as_str() {
        "gone" => {
            tries += 1;
            Played::Unplayable("Gone".into())
        }
        _ => by_its_id(case, side),
    });
    assert_eq!(run.results()[&"gone".into()].unplayable.as_deref(), Some("Gone"));
    assert_eq!((tries, run.attempts_done(), counts(&run, "rr").as_str()), (4, 40, "Deployed 10 of 10, Draft 10 of 10"));
}

#[test]
fn a_run_whose_attempts_never_start_gives_up() {
    let mut run = CaseRun::default();
    let down = |_: &Case, _: Side| done(Evidence::never_ran("Down"));
    play_out(&mut run, start(&[case("a"), case("b")], 10, WITH_DRAFT), down);
    assert_eq!((&run.state().phase, run.attempts_done()), (&Phase::Halted(Halt::KeepsFailing("Down".into())), 8));
}

#[test]
fn the_judge_is_asked_once_for_each_different_reply() {
    let mut run = CaseRun::default();
    let mut commands = play_out(&mut run, start(&[judged("rw")], 5, WITH_DRAFT), by_its_id);
    assert!(run.progress().ends_with("Waiting for the judge…"));
    let mut asked = Vec::new();
    while let Some(command) = commands.pop() {
        let RunCommand::Judge(question) = command else { continue };
        asked.push(question.reply.clone());
        let answer =
            if question.reply == "right" { Ok(Judgement { aggregate: 1.0, summary: None }) } else { Err("No".into()) };
        commands.extend(play_out(&mut run, RunEvent::Scored(question, answer), by_its_id));
    }
    assert_eq!(asked, ["wrong", "right"]);
    assert_eq!(counts(&run, "rw"), "Deployed 5 of 5, Draft 0 of 5 (5 unknown)");
}

#[test]
fn other_results_stay_only_while_they_are_for_the_same_versions() {
    let mut run = CaseRun::default();
    play_out(&mut run, start(&[case("rr"), case("rw")], 1, WITH_DRAFT), by_its_id);
    play_out(&mut run, start(&[case("rw")], 2, WITH_DRAFT), by_its_id);
    assert_eq!(
        [counts(&run, "rr"), counts(&run, "rw")],
        ["Deployed 1 of 1, Draft 1 of 1", "Deployed 2 of 2, Draft 0 of 2"]
    );
    assert!(run.update(start(&[case("rw")], 1, SAVED_AGAIN)).contains(&RunCommand::ForgetResults));
    assert_eq!(run.result_of(&case("rr")), None);
}

#[test]
fn a_deleted_case_starts_no_more_attempts() {
    let mut run = CaseRun::default();
    run.update(start(&[case("a"), case("b")], 5, WITH_DRAFT));
    run.update(RunEvent::KeepOnly(["a".into()].into()));
    assert_eq!(run.attempts_left(), 10);
}

#[test]
fn a_result_without_its_replies_keeps_its_counts() {
    let (mut run, mut played) = (CaseRun::default(), 0);
    play_out(&mut run, start(&[case("a")], 3, WITH_DRAFT), |_, _| {
        played += 1;
        done(replied(&format!("right {played}")))
    });
    let small = run.results()[&"a".into()].shrunk();
    assert_eq!((small.samples.len(), small.counts()), (2, counts(&run, "a")));
}

proptest! {
    #![proptest_config(seeded::cases(256))]

    #[test]
    fn in_any_order_each_attempt_counts_once_and_only_a_click_starts_any(
        steps in prop::collection::vec((0..10u8, any::<prop::sample::Index>()), 0..60),
    ) {
        let mut run = CaseRun::default();
        let mut waiting = run.update(start(&[case("rw"), judged("rr")], 3, WITH_DRAFT));
        let mut may_start = true;
        // After the given steps it goes on and answers everything, so that the run has to finish.
        let to_the_end = (0..60).map(|step| (if step % 2 == 0 { 2 } else { 9 }, None));
        for (step, index) in steps.into_iter().map(|(step, index)| (step, Some(index))).chain(to_the_end) {
            waiting.retain(costs_money);
            prop_assert!(tickets(&waiting).len() <= MOST_AT_ONCE);
            prop_assert_eq!(run.attempts_done() + run.attempts_left(), 12);
            let event = match step {
                0 => RunEvent::Stop,
                1 => {
                    run = CaseRun::restored(run.state().clone(), run.results().values().cloned().collect());
                    waiting.clear();
                    may_start = false;
                    RunEvent::KeepOnly(["rw".into(), "rr".into()].into())
                }
                2 => RunEvent::GoOn(WITH_DRAFT, CostLimit::default()),
                _ if waiting.is_empty() => continue,
                _ => match waiting.remove(index.map_or(0, |index| index.index(waiting.len()))) {
                    RunCommand::Play { ticket, case, side } => RunEvent::Played(ticket, by_its_id(&case, side)),
                    RunCommand::Judge(question) => RunEvent::Scored(question, Ok(Judgement { aggregate: 1.0, summary: None })),
                    _ => unreachable!(),
                },
            };
            may_start = step == 2 || (may_start && step != 0);
            let commands = run.update(event);
            prop_assert!(may_start || !commands.iter().any(costs_money));
            waiting.extend(commands);
        }
        prop_assert_eq!([counts(&run, "rw"), counts(&run, "rr")], ["Deployed 3 of 3, Draft 0 of 3", "Deployed 3 of 3, Draft 3 of 3"]);
    }
}
