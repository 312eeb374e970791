//! Runs of cases that check writes, go on for several turns, or have a cap.

use api::error::ApiError;
use engine::cases::RunRequest;
use model::{
    calendar::MINUTE,
    cases::{Case, Check, CostLimit, FurtherTurn, Halt, Phase, Standing},
};
use serde_json::json;

use super::{
    browser::{Browser, Page, never_refunds, rate_limit},
    fruxon::Fault,
};
use crate::{
    cases::samples::{case, check},
    fork::server::Act::*,
    samples::status,
};

fn refunds(order: u64) -> Check {
    check(json!({ "write": { "tool": "refund", "args": { "/order": order } } }))
}

fn expecting(id: &str, check: Check) -> Case {
    Case { expect: vec![check], ..case(id) }
}

fn standings(browser: &Browser, page: &Page, cases: &[Case]) -> Vec<Standing> {
    assert_eq!(browser.finish(page), Phase::Finished);
    browser.check_that_nothing_is_left();
    cases.iter().map(|case| page.runner.run.read().result_of(case).unwrap().standing()).collect()
}

fn run(browser: &Browser, cases: &[Case]) -> Vec<Standing> {
    let page = browser.new_tab();
    page.run(cases.to_vec(), 1);
    standings(browser, &page, cases)
}

#[test]
fn the_arguments_are_read_before_the_write_is_rejected_even_if_that_read_is_slow() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.break_next(1, "/pendingApprovals/g1", Fault::Late(3_000));
    let cases = [expecting("a", refunds(9_007_199_254_740_993)), expecting("b", refunds(9_007_199_254_740_992))];
    assert_eq!(run(&browser, &cases), [Standing::Passes, Standing::Fails]);
}

#[test]
fn a_write_whose_arguments_cannot_be_read_is_rejected_all_the_same() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.break_all("/pendingApprovals/g1", Fault::Fails(status(500)));
    assert_eq!(run(&browser, &[expecting("a", refunds(9_007_199_254_740_993))]), [Standing::Incomplete]);
}

#[test]
fn stop_rejects_a_write_without_waiting_for_its_arguments() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.break_all("/pendingApprovals/g1", Fault::Late(15_000));
    let page = browser.new_tab();
    page.run_two(1);
    browser.wait(2);
    assert_eq!(browser.api.pending(), 1);
    page.runner.stop();
    browser.wait(1);
    assert_eq!(browser.api.pending(), 0);
}

#[test]
fn a_simulated_write_counts_with_unknown_arguments_and_its_list_is_read_once() {
    let browser = Browser::new(&[SlowTool, Reply("Done")]);
    browser.api.server.borrow_mut().draft_script = Some(vec![SimulatedWrite, Reply("Done")]);
    let cases = [expecting("a", Check::NO_WRITE), expecting("b", refunds(1))];
    assert_eq!(run(&browser, &cases), [Standing::Regressed, Standing::Incomplete]);
    assert_eq!(browser.received("/tools").len(), 1);

    browser.api.break_all("/tools", Fault::Fails(status(500)));
    assert_eq!(run(&browser, &cases[..1]), [Standing::Incomplete]);
}

fn asks_first() -> Case {
    let then = vec![FurtherTurn { text: "Yes".into(), expect: vec![refunds(9_007_199_254_740_993)] }];
    Case { then, ..expecting("a", Check::NO_WRITE) }
}

fn asking_first() -> Browser {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    browser.api.server.borrow_mut().first_scripts = vec![vec![Reply("Shall I?")]; 2].into();
    browser
}

#[test]
fn asks_first_hears_yes_and_then_refunds_is_one_case() {
    let browser = asking_first();
    assert_eq!(run(&browser, &[asks_first()]), [Standing::Passes]);
    assert_eq!((browser.received(":forkConversation").len(), browser.received("/turns").len()), (2, 4));
}

#[test]
fn a_further_turn_that_meets_an_error_is_not_sent_again_and_never_passes() {
    for error in [status(409), status(404), status(500), rate_limit("1"), ApiError::Network] {
        let browser = asking_first();
        let page = browser.new_tab();
        page.run(vec![asks_first()], 1);
        browser.rig.pass_until(MINUTE, || browser.received("/turns").len() == 2);
        browser.api.break_next(1, "/turns", Fault::Fails(error.clone()));
        browser.finish(&page);
        browser.wait(180);
        let standing = page.runner.run.read().result_of(&asks_first()).unwrap().standing();
        assert_eq!(
            (standing, browser.received("/turns").len(), browser.api.pending()),
            (Standing::Incomplete, 4, 0),
            "{error:?}"
        );
    }
}

#[test]
fn a_draft_that_is_saved_between_two_turns_ends_the_run() {
    let browser = asking_first();
    let page = browser.new_tab();
    page.run(vec![asks_first()], 1);
    browser.rig.pass_until(MINUTE, || browser.received("/turns").len() == 2);
    browser.api.server.borrow_mut().draft_version = Some(2);
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::DraftChanged));
}

#[test]
fn a_cap_stops_a_run_by_what_it_really_costs_and_a_higher_one_lets_it_finish() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.run_cost.set(Some(0.125));
    let page = browser.new_tab();
    let cases = [never_refunds("a")];
    page.run_within(cases.to_vec(), 10, CostLimit { cap: Some(0.8), likely_price: Some(0.01) });
    assert_eq!(browser.finish(&page), Phase::Halted(Halt::AtCap { cap: 0.8, spent: Some(0.75) }));
    assert_eq!((browser.received("/turns").len(), page.runner.run.read().attempts_done()), (6, 6));

    let page = browser.reload(page);
    page.runner.request(RunRequest::GoOn(CostLimit { cap: Some(2.5), likely_price: None }), page.forks.clone());
    assert_eq!(standings(&browser, &page, &cases), [Standing::Passes]);
    assert_eq!(page.runner.run.read().state().spending.so_far(), Some(2.5));
}
