//! Runs of cases, from the click to the verdicts.

use api::{
    digest::Digest,
    drafts::{DraftIdentity, DraftVersion},
    error::ApiError,
};
use engine::cases::{CaseOrder, DraftChoice, Preflight, RunRequest};
use model::{
    calendar::MINUTE,
    cases::{Case, Check, Halt, Phase, Standing, Summary, file, report},
    fork::{Click, Sides},
};
use serde_json::json;

use super::{
    browser::{Browser, Page, never_refunds, rate_limit},
    fruxon::Fault,
};
use crate::{
    cases::samples::{DEPLOYED_ONLY, WITH_DRAFT, case},
    fork::server::{Act, Act::*},
    samples::status,
};

fn standings(page: &Page, cases: &[Case]) -> Vec<Standing> {
    cases.iter().map(|case| page.runner.run.read().result_of(case).unwrap().standing()).collect()
}

fn halt_detail(page: &Page) -> String {
    let Phase::Halted(halt) = page.phase() else { panic!("it went on") };
    halt.detail(page.runner.run.read().state().versions)
}

#[test]
fn a_file_of_cases_is_run_to_its_verdicts() {
    let saved = |id: &str, check| json!({ "id": id, "name": id, "topic": "t1", "message": "4", "expect": [check] });
    let text = json!({ "format": "retake-cases", "version": 1, "agent": "support", "cases": [
        saved("asks-first", json!({ "tool_not_called": "refund" })),
        saved("knows-the-window", json!({ "reply_contains": "60 days" })),
        saved("names-the-club", json!({ "reply_contains": "Trail Club" })),
        saved("polite", json!({ "reply_judge": { "metric": "tone", "min_score": 0.7 } })),
    ] });
    let cases = file::read(text.to_string().as_bytes(), &"support".into()).unwrap();
    let browser = Browser::new(&[Reply("You have 30 days")]);
    browser.api.server.borrow_mut().draft_script = Some(vec![Write(1), Reply("You have 60 days")]);
    let page = browser.new_tab();

    page.run(cases.clone(), 3);

    assert_eq!(browser.finish(&page), Phase::Finished);
    assert_eq!(standings(&page, &cases), [Standing::Regressed, Standing::Improved, Standing::Fails, Standing::Passes]);
    assert!(Summary::of(&cases, &page.runner.run.read()).to_string().starts_with("The draft breaks 1 of 4 cases"));
    assert_eq!((browser.received("/turns").len(), browser.received(":judge").len()), (24, 2));
    browser.check_that_nothing_is_left();
}

#[test]
fn a_run_rejects_each_write_counts_it_as_asked_for_and_leaves_nothing() {
    let browser = Browser::new(&[Consult, Write(1), Reply("Done")]);
    let page = browser.new_tab();
    page.run_two(3);
    assert_eq!(browser.finish(&page), Phase::Finished);
    assert_eq!(standings(&page, &[never_refunds("a"), never_refunds("b")]), [Standing::Fails; 2]);
    assert_eq!((browser.api.server.borrow().sessions.len(), browser.api.most_streams.get()), (12, 4));
    browser.check_that_nothing_is_left();
    assert!(page.forks.machine().is_empty());
}

#[test]
fn each_trouble_of_an_attempt_has_its_effect_on_the_run() {
    let after = |script: &[Act], trouble: &dyn Fn(&Browser)| {
        let browser = Browser::new(script);
        let page = browser.new_tab();
        page.run_two(1);
        browser.rig.pass_until(MINUTE, || page.phase() == Phase::Running);
        trouble(&browser);
        browser.finish(&page)
    };
    assert_eq!(after(&[OverBudget], &|_| ()), Phase::Halted(Halt::OverBudget(Some("No budget".into()))));
    let save_again = |browser: &Browser| browser.api.server.borrow_mut().draft_version = Some(2);
    assert_eq!(after(&[Reply("Done")], &save_again), Phase::Halted(Halt::DraftChanged));

    let after_a_fork_fails = |error: ApiError| {
        let browser = Browser::new(&[Reply("Done")]);
        browser.api.break_next(1, ":forkConversation", Fault::Fails(error));
        let page = browser.new_tab();
        page.run_two(1);
        (browser.finish(&page), page.runner.run.get().results()[&"a".into()].unplayable.is_some())
    };
    assert_eq!(after_a_fork_fails(status(404)), (Phase::Finished, true));
    assert_eq!(after_a_fork_fails(status(400)), (Phase::Finished, true));
    assert_eq!(after_a_fork_fails(status(500)), (Phase::Finished, false));
    assert_eq!(after_a_fork_fails(status(401)), (Phase::Halted(Halt::Refused(status(401))), false));
}

#[test]
fn a_write_that_a_colleague_approves_during_a_run_is_named_at_the_top_of_the_report() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.break_next(1, ":respond", Fault::Late(1_000));
    let page = browser.new_tab();
    page.run_two(1);
    browser.rig.pass_until(MINUTE, || browser.api.pending() > 0);
    browser.api.server.borrow_mut().respond(&"g1".into(), true).unwrap();
    browser.finish(&page);
    let text = report::markdown(
        &"support".into(),
        &[never_refunds("a"), never_refunds("b")],
        &page.runner.run.read(),
        None,
        "",
    );
    let (top, _) = text.split_once("- **").unwrap();
    assert!(top.contains("**A write ran** in `Case a`") && !top.contains("Case b"), "{text}");
}

#[test]
fn nothing_is_played_on_another_draft_than_the_one_that_is_meant() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.sandbox_draft_base.set(2);
    let page = browser.new_tab();
    page.run_two(3);
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::OtherDraft));
    assert!(browser.received("/turns").iter().all(|turn| turn.json()["revisionPolicy"].is_null()));
}

#[test]
fn no_turn_is_sent_on_a_draft_that_has_taken_the_chosen_ones_place() {
    let browser = Browser::new(&[Reply("Done")]);
    let page = browser.new_tab();
    let replaced = DraftVersion { version: 99, ..WITH_DRAFT.draft.unwrap() };
    page.runner.draft_choice.set(DraftChoice::Exactly(DraftIdentity { version: replaced, digest: Digest(1) }));
    page.run_two(3);
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::DraftChanged));
    assert!(browser.received("/turns").iter().all(|turn| turn.json()["revisionPolicy"].is_null()));
}

#[test]
fn one_server_error_on_a_rejection_leaves_no_write_pending() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.break_next(1, ":respond", Fault::Fails(status(500)));
    let page = browser.new_tab();
    page.run_two(1);
    assert_eq!(browser.finish(&page), Phase::Finished);
    browser.check_that_nothing_is_left();
}

#[test]
fn runs_that_the_budget_rejected_are_not_counted_as_spent() {
    let browser = Browser::new(&[OverBudget]);
    let page = browser.new_tab();
    page.run(vec![never_refunds("a")], 1);
    assert!(matches!(browser.finish(&page), Phase::Halted(Halt::OverBudget(_))));
    assert_eq!(page.runner.run.read().state().spending.runs(), 0);
}

#[test]
fn a_draft_that_the_screen_did_not_announce_starts_nothing() {
    let browser = Browser::new(&[]);
    let page = browser.new_tab();
    page.runner.request(
        RunRequest::Start(
            CaseOrder { cases: vec![case("a")], attempts_each: 1, announced: DEPLOYED_ONLY },
            Default::default(),
        ),
        page.forks.clone(),
    );
    assert_eq!((browser.finish(&page), page.runner.preflight.get()), (Phase::NotStarted, Preflight::FoundDraft));
}

#[test]
fn without_the_admin_role_it_asks_first_and_then_leaves_one_named_write() {
    let browser = Browser::new(&[Write(1)]);
    browser.api.role_status.set(403);
    let page = browser.new_tab();
    page.run_two(3);
    browser.wait(60);
    assert_eq!(page.runner.preflight.get(), Preflight::LacksAdminRole);
    assert!(browser.received(":forkConversation").is_empty());

    page.runner.go_ahead();
    browser.finish(&page);
    let detail = halt_detail(&page);
    assert!(detail.starts_with("Rejecting failed for crm.refund (request g1).") && detail.contains("Admin role"));
    assert_eq!((browser.api.pending(), browser.received("/turns").len(), page.leftovers().len()), (1, 1, 1));
}

#[test]
fn a_question_about_the_role_that_was_cancelled_cannot_be_said_yes_to() {
    let browser = Browser::new(&[Write(1)]);
    browser.api.role_status.set(403);
    let page = browser.new_tab();
    page.run_two(1);
    browser.wait(1);
    page.runner.stop();
    page.runner.go_ahead();
    assert_eq!(browser.finish(&page), Phase::NotStarted);
}

#[test]
fn where_the_role_is_not_known_it_plays_one_at_a_time_until_a_rejection_has_worked() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.role_status.set(404);
    browser.api.server.borrow_mut().first_scripts.extend([vec![Reply("Done")], vec![Reply("Done")]]);
    let page = browser.new_tab();
    page.run_two(3);
    browser.rig.pass_until(MINUTE, || !browser.received(":respond").is_empty());
    assert_eq!((browser.received("/turns").len(), browser.api.most_streams.get()), (3, 1));
    assert_eq!((browser.finish(&page), browser.api.most_streams.get()), (Phase::Finished, 4));
}

#[test]
fn one_rate_limit_on_any_call_is_waited_out_and_costs_no_result() {
    for call in [":forkConversation", "/stream", "/draft", ":respond", ":answer", ":close", "/pendingApprovals"] {
        let browser = Browser::new(&[Consult, Write(1), Reply("Done")]);
        let page = browser.new_tab();
        page.run_two(3);
        browser.wait(1);
        browser.api.break_next(1, call, Fault::Fails(rate_limit("1")));
        assert_eq!(browser.finish(&page), Phase::Finished, "{call}");
        assert_eq!(page.runner.run.read().results()[&"b".into()].counts(), "Deployed 0 of 3, Draft 0 of 3", "{call}");
        assert_eq!(browser.received("/turns").len(), 12, "{call}");
        browser.wait(10);
        browser.check_that_nothing_is_left();
    }
}

#[test]
fn a_run_of_a_thousand_cases_waits_for_as_long_as_it_is_told_and_goes_on() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.server.borrow_mut().draft_version = None;
    let page = browser.new_tab();
    let cases: Vec<Case> = (0..1_000).map(|number| never_refunds(&number.to_string())).collect();
    page.run(cases.clone(), 1);
    browser.wait(5);
    browser.api.break_next(1, ":forkConversation", Fault::Fails(rate_limit("7")));
    assert!(browser.rig.pass_until(MINUTE, || page.runner.is_paused.get()));
    let forks = browser.received(":forkConversation").len();
    browser.wait(6);
    assert_eq!(browser.received(":forkConversation").len(), forks);
    assert_eq!(browser.finish(&page), Phase::Finished);
    assert_eq!(standings(&page, &cases), [Standing::Passes; 1_000]);
}

#[test]
fn a_turn_that_may_have_started_is_not_sent_again() {
    for (fault, counts) in [
        (Fault::ServedBut(rate_limit("1")), "Deployed 1 of 1, Draft 1 of 1"),
        (Fault::Fails(rate_limit("1")), "Deployed 0 of 1 (1 unknown), Draft 1 of 1"),
    ] {
        let browser = Browser::new(&[Reply("Done")]);
        browser.api.break_next(1, "/turns", fault);
        let page = browser.new_tab();
        page.run(vec![Case { expect: vec![Check::ReplyContains("Done".into())], ..case("a") }, case("b")], 1);
        assert_eq!((browser.finish(&page), browser.received("/turns").len()), (Phase::Finished, 4));
        assert_eq!(page.runner.run.read().results()[&"a".into()].counts(), counts);
    }
}

#[test]
fn a_rate_limit_that_does_not_pass_stops_the_run_and_stop_ends_a_wait_at_once() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.break_all(":forkConversation", Fault::Fails(rate_limit("30")));
    let page = browser.new_tab();
    page.run_two(1);
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::Refused(rate_limit("30"))));

    page.runner.request(RunRequest::GoOn(Default::default()), page.forks.clone());
    assert!(browser.rig.pass_until(MINUTE, || page.runner.is_paused.get()));
    page.runner.stop();
    browser.rig.pass(0);
    assert!(!page.runner.is_busy() && !page.runner.is_paused.get());
}

#[test]
fn a_judge_that_takes_half_a_minute_is_waited_for_and_paid_once() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.break_all(":judge", Fault::Late(30_000));
    let page = browser.new_tab();
    page.run(vec![judged("a")], 2);
    browser.finish(&page);
    assert_eq!((standings(&page, &[judged("a")]), browser.received(":judge").len()), (vec![Standing::Passes], 1));
}

#[test]
fn a_reload_halts_a_run_and_cleans_up_and_only_a_click_goes_on() {
    let browser = Browser::new(&[Status, Write(1), Reply("Done")]);
    let page = browser.new_tab();
    page.run_two(3);
    browser.rig.pass_until(MINUTE, || browser.received("/turns").len() == 8);
    let page = browser.reload(page);
    browser.wait(30);
    assert_eq!((page.phase(), browser.received("/turns").len()), (Phase::Halted(Halt::Reload), 8));
    browser.check_that_nothing_is_left();

    page.runner.request(RunRequest::GoOn(Default::default()), page.forks.clone());
    assert_eq!((browser.finish(&page), browser.received("/turns").len()), (Phase::Finished, 16));
}

#[test]
fn runs_in_two_tabs_share_four_streams_and_both_go_on() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    let pages = [browser.new_tab(), browser.new_tab()];
    pages.iter().for_each(|page| page.run_two(10));
    browser.rig.pass_until(MINUTE, || pages[0].runner.run.read().attempts_done() >= 20);
    assert!(pages[1].runner.run.read().attempts_done() >= 10);
    assert_eq!(pages.each_ref().map(|page| browser.finish(page)), [Phase::Finished, Phase::Finished]);
    assert_eq!(browser.api.most_streams.get(), 4);
    browser.check_that_nothing_is_left();
}

#[test]
fn an_attempt_that_waited_for_another_tabs_streams_is_credited_to_the_draft_that_it_really_ran() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.is_frozen.set(true);
    let _busy = browser.sent(4);
    let page = browser.new_tab();
    page.run_two(1);
    browser.wait(30);
    browser.api.server.borrow_mut().draft_version = Some(2);
    browser.api.is_frozen.set(false);
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::DraftChanged));
}

#[test]
fn a_draft_that_is_begun_anew_at_the_same_version_stops_the_run() {
    let browser = Browser::new(&[Reply("Done")]);
    let page = browser.new_tab();
    page.run_two(10);
    browser.wait(1);
    browser.api.draft_text.set("Theirs");
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::DraftChanged));
}

#[test]
fn no_turn_is_sent_on_a_draft_that_could_not_be_read() {
    let browser = Browser::new(&[Reply("Done")]);
    let page = browser.forked();
    page.on_fork(|fork| Click::Choose(fork, Sides::Draft));
    browser.api.break_all("/deploys", Fault::Fails(status(500)));
    page.on_fork(Click::Send);
    browser.wait(10);
    assert_eq!((page.states(), browser.received("/turns").len()), (vec!["Not sent"], 0));
}

fn judged(id: &str) -> Case {
    Case {
        text: Some(id.into()),
        expect: vec![Check::ReplyJudge { metric: "tone".into(), min_score: 0.7 }],
        ..case(id)
    }
}

#[test]
fn a_rate_limit_on_the_judge_is_waited_out() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.break_next(1, ":judge", Fault::Fails(rate_limit("1")));
    let page = browser.new_tab();
    page.run(vec![judged("a")], 2);
    browser.finish(&page);
    assert_eq!((standings(&page, &[judged("a")]), browser.received(":judge").len()), (vec![Standing::Passes], 2));
}

#[test]
fn slow_calls_to_the_judge_and_another_tabs_streams_share_four_connections() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.server.borrow_mut().draft_version = None;
    browser.api.break_all(":judge", Fault::Late(30_000));
    let judging = browser.new_tab();
    judging.run(["a", "b", "c"].map(judged).into(), 1);
    browser.wait(2);
    browser.api.is_frozen.set(true);
    let _forking = browser.sent(4);
    assert_eq!((browser.received(":judge").len(), browser.api.open_streams()), (3, 1));
}

#[test]
fn turns_that_may_still_be_running_give_their_streams_to_another_tab() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.server.borrow_mut().hides_runs = true;
    browser.api.is_frozen.set(true);
    let waiting = browser.sent(4);
    browser.wait(100);
    assert_eq!(waiting.states(), ["May still be running"; 4]);
    let _other = browser.sent(1);
    browser.wait(5);
    assert_eq!((browser.received("/turns").len(), browser.api.most_streams.get()), (5, 4));
}

#[test]
fn without_a_draft_the_deployed_revision_is_played_alone_with_the_edited_text() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.server.borrow_mut().draft_version = None;
    let page = browser.new_tab();
    let cases = vec![Case { text: Some("My  own words ".into()), ..case("a") }];
    page.run(cases.clone(), 2);
    browser.finish(&page);
    assert_eq!(
        Summary::of(&cases, &page.runner.run.read()).to_string(),
        "The deployed revision passes 0 of 1 case; 1 fails."
    );
    let turns: Vec<_> = browser.received("/turns").iter().map(|turn| turn.json()).collect();
    assert_eq!(turns.len(), 2);
    assert!(turns.iter().all(|turn| turn["text"] == "My  own words " && turn.get("revisionPolicy").is_none()));
}

#[test]
fn the_judge_is_asked_once_for_each_different_reply_and_a_failed_call_reads_unknown() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.server.borrow_mut().draft_script = Some(vec![Reply("One moment")]);
    let page = browser.new_tab();
    let counts = |attempts: u8| {
        page.run(vec![judged("a")], attempts);
        browser.finish(&page);
        page.runner.run.read().results()[&"a".into()].counts()
    };
    assert_eq!(counts(5), "Deployed 5 of 5, Draft 5 of 5");
    let asked: Vec<_> = browser.received(":judge").iter().map(|call| call.json()["output"].clone()).collect();
    assert_eq!(asked, ["Done", "One moment"]);

    browser.api.break_all(":judge", Fault::Fails(status(500)));
    assert_eq!(counts(1), "Deployed 0 of 1 (1 unknown), Draft 0 of 1 (1 unknown)");
    assert_eq!((standings(&page, &[judged("a")]), browser.received(":judge").len()), (vec![Standing::Incomplete], 4));
}

#[test]
fn a_draft_that_is_saved_during_a_run_stops_it_for_good_and_the_results_name_their_version() {
    let browser = Browser::new(&[Reply("Done")]);
    let page = browser.new_tab();
    page.run_two(10);
    browser.wait(1);
    browser.api.server.borrow_mut().draft_version = Some(2);
    browser.finish(&page);
    assert!(
        halt_detail(&page).starts_with("Its results are for draft version 1") && !page.runner.run.read().can_go_on()
    );
}

#[test]
fn with_the_runs_of_forks_hidden_a_spent_budget_still_stops_the_run() {
    let browser = Browser::new(&[OverBudget]);
    browser.api.server.borrow_mut().hides_runs = true;
    let page = browser.new_tab();
    page.run(vec![case("a")], 10);
    assert!(matches!(browser.finish(&page), Phase::Halted(Halt::OverBudget(_))));
    assert!(standings(&page, &[case("a")]) == [Standing::Incomplete] && browser.received("/turns").len() <= 4);
    browser.check_that_nothing_is_left();
}
