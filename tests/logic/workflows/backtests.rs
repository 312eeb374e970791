//! A backtest on the engine of cases, from its sample to its verdicts.

use api::error::ApiError;
use engine::cases::{Preflight, RunOrder, RunRequest, TrialRunner};
use model::{
    backtest::{BacktestSummary, TurnTrial},
    calendar::MINUTE,
    cases::{CostLimit, Halt, Phase, Versions},
};

use super::{
    browser::{Browser, Page, rate_limit},
    fruxon::Fault,
};
use crate::{
    backtest::turns::{says, trial},
    fork::server::{Act, Act::*},
    samples::status,
};

/// So many turns in which the deployed revision replied with this many bytes.
#[derive(Clone)]
struct Replies(usize, usize);

impl RunOrder for Replies {
    type Trial = TurnTrial;

    fn obstacle(&self, _: Versions) -> Option<Preflight> {
        None
    }

    async fn trials(self, _: &TrialRunner<Self>, _: Versions) -> Result<Vec<TurnTrial>, ApiError> {
        Ok((0..self.0).map(|place| trial(place, says(&"a".repeat(self.1)), true)).collect())
    }
}

struct Backtesting {
    browser: Browser,
    page: Page,
    runner: TrialRunner<Replies>,
}

impl Backtesting {
    fn with_draft(script: &[Act]) -> Self {
        let browser = Browser::new(&[Reply("Done")]);
        browser.api.server.borrow_mut().draft_script = Some(script.to_vec());
        let page = browser.new_tab();
        Self::on(browser, page)
    }

    fn on(browser: Browser, page: Page) -> Self {
        Self { runner: TrialRunner::open(page.tab.engine.clone(), "support".into()), browser, page }
    }

    fn reloaded(self) -> Self {
        let page = self.browser.reload(self.page);
        Self::on(self.browser, page)
    }

    fn ask(&self, request: RunRequest<Replies>) -> &Self {
        self.runner.request(request, self.page.forks.clone());
        self
    }

    fn start(&self, turns: usize) -> &Self {
        self.ask(RunRequest::Start(Replies(turns, 10), CostLimit::default()))
    }

    fn go_on(&self) -> &Self {
        self.ask(RunRequest::GoOn(CostLimit::default()))
    }

    fn finish(&self) -> Phase {
        let runner = self.runner.clone();
        self.browser.rig.finish(async move { runner.until_idle().await });
        self.browser.wait(1);
        self.runner.run.read().state().phase.clone()
    }

    fn summary(&self) -> BacktestSummary {
        BacktestSummary::of(&self.runner.run.read())
    }

    fn runs(&self) -> usize {
        self.browser.received("/turns").len()
    }
}

const REFUNDS: [Act; 2] = [Write(1), Reply("Done")];

#[test]
fn a_draft_that_changes_no_action_takes_one_run_a_turn() {
    let test = Backtesting::with_draft(&[Consult, Reply("Other words")]);
    assert_eq!((test.start(30).finish(), test.summary().same, test.runs()), (Phase::Finished, 30, 30));
    assert!(test.browser.received("/turns").iter().all(|turn| turn.json()["revisionPolicy"] == "DRAFT"));
    test.browser.check_that_nothing_is_left();
}

#[test]
fn every_write_is_held_and_rejected_and_a_new_backtest_replaces_the_last() {
    let test = Backtesting::with_draft(&REFUNDS);
    test.start(6).finish();
    assert_eq!((test.summary().changed(), test.runs(), test.browser.api.most_streams.get()), (6, 42, 4));
    assert!(test.browser.received(":respond").iter().all(|answer| answer.json()["text"] == "reject"));
    test.browser.check_that_nothing_is_left();
    test.start(2).finish();
    assert_eq!(test.reloaded().summary().total(), 2);
}

#[test]
fn stop_a_reload_and_a_spent_budget_lose_no_result_and_it_goes_on_from_there() {
    for halt in [Halt::Stop, Halt::Reload, Halt::OverBudget(Some("No budget".into()))] {
        let mut test = Backtesting::with_draft(&REFUNDS);
        test.start(8);
        assert!(test.browser.rig.pass_until(MINUTE, || test.summary().changed() >= 3));
        // A sandbox whose fork call a reload cuts off has no known id, and so cannot be closed.
        test.browser.rig.pass(100);
        let changed = test.summary().changed();
        match halt {
            Halt::Stop => test.runner.stop(),
            Halt::Reload => test = test.reloaded(),
            _ => test.browser.api.server.borrow_mut().first_scripts.push_back(vec![OverBudget]),
        }
        test.browser.wait(30);
        assert_eq!(test.finish(), Phase::Halted(halt));
        assert!((changed..8).contains(&test.summary().changed()) && !test.summary().is_whole());
        test.browser.check_that_nothing_is_left();

        let done = test.runner.run.read().attempts_done();
        let runs = test.runs();
        assert_eq!((test.go_on().finish(), test.summary().changed()), (Phase::Finished, 8));
        assert_eq!(test.runs() - runs, 8 * 7 - done);
    }
}

#[test]
fn a_rate_limit_is_waited_out_and_a_cap_is_kept() {
    let test = Backtesting::with_draft(&REFUNDS);
    test.browser.api.run_cost.set(Some(0.01));
    test.browser.api.break_next(2, ":forkConversation", Fault::Fails(rate_limit("2")));
    test.ask(RunRequest::Start(Replies(30, 10), CostLimit { cap: Some(0.3), likely_price: Some(0.01) }));
    assert!(matches!(test.finish(), Phase::Halted(Halt::AtCap { .. })));
    assert_eq!((test.runs(), test.summary().changed(), test.summary().not_known), (30, 4, 0));
}

#[test]
fn a_refused_fork_or_a_gap_is_not_known_and_only_those_turns_are_tried_again() {
    let test = Backtesting::with_draft(&[Status, Status, Status, Reply("Done")]);
    test.browser.api.break_next(1, ":forkConversation", Fault::Fails(status(400)));
    test.start(9);
    test.browser.rig.pass_until(MINUTE, || test.runs() == 4);
    test.browser.rig.pass(300);
    test.browser.api.drop_streams();
    assert_eq!((test.finish(), test.summary().not_known, test.summary().same), (Phase::Finished, 5, 4));
    assert_eq!((test.go_on().finish(), test.summary().same, test.runs()), (Phase::Finished, 9, 13));
    assert!(!test.runner.run.read().can_go_on());
}

#[test]
fn a_draft_that_is_saved_meanwhile_ends_it_for_good() {
    let test = Backtesting::with_draft(&[Reply("Done")]);
    test.start(30).browser.wait(1);
    test.browser.api.server.borrow_mut().draft_version = Some(2);
    assert_eq!((test.finish(), test.runner.run.read().can_go_on()), (Phase::Halted(Halt::DraftChanged), false));
}

#[test]
fn five_hundred_turns_with_long_replies_all_come_back_after_a_reload() {
    let test = Backtesting::with_draft(&[Reply("Done")]);
    test.ask(RunRequest::Start(Replies(500, 4_000), CostLimit::default())).finish();
    assert!(!test.runner.is_not_stored.get());
    assert_eq!(test.reloaded().summary().same, 500);
}
