//! Performs the commands of one agent's run of cases or backtest, with the fork driver and the judge.

use std::{
    cell::{Cell, RefCell},
    ops::Deref,
    rc::Rc,
};

use api::{clock::within, error::ApiError, health, ids::Id, judge::Judgement};
use futures::future::RemoteHandle;
use model::{
    actions::kinds::ToolKinds,
    cases::{Case, Check, Halt, JudgeQuestion, Played, RunCommand, RunEvent, TrialRun, cost},
    fork::{Problem, Side, UnattendedResult},
};

use super::{
    CaseOrder, DraftChoice, Judge, Preflight, RunOrder, RunRequest, judge::NoScore, price::read_attempt_cost,
    run_store::RunStore, sandboxes::Sandboxes,
};
use crate::{Engine, reader::pace::Pace, tools::ToolLists, watched::Watched};

pub type CaseRunner = TrialRunner<CaseOrder>;

/// Its clones are the same runner.
#[derive(Clone)]
pub struct TrialRunner<O: RunOrder>(Rc<SharedRun<O>>);

pub struct SharedRun<O: RunOrder> {
    pub agent: Id,
    /// A reader gets it without a copy of all the results.
    pub run: Watched<Rc<TrialRun<O::Trial>>>,
    pub preflight: Watched<Preflight>,
    /// While a backtest's sample is drawn: how many turns it has so far.
    pub trials_found: Watched<Option<usize>>,
    /// Whether the run is waiting for a rate limit to pass.
    pub is_paused: Watched<bool>,
    /// Whether a reload would lose results.
    pub is_not_stored: Watched<bool>,
    pub draft_choice: Cell<DraftChoice>,
    pub judge: Judge,
    pub(crate) engine: Engine,
    /// The request that waits for the answer about the Admin role.
    pub(super) questioned: RefCell<Option<RunRequest<O>>>,
    pub(super) reading: RefCell<Option<RemoteHandle<()>>>,
    pub(crate) tool_lists: ToolLists,
    pace: RefCell<Pace>,
    /// They come with the first request.
    pub(super) sandboxes: RefCell<Option<Rc<dyn Sandboxes>>>,
    /// `None` after Disconnect, when nothing more is stored.
    store: RefCell<Option<RunStore<O::Trial>>>,
}

impl<O: RunOrder> Deref for TrialRunner<O> {
    type Target = SharedRun<O>;

    fn deref(&self) -> &SharedRun<O> {
        &self.0
    }
}

impl CaseRunner {
    /// No more money is spent on a case that is not among `saved` as it was when the run began.
    pub fn keep_only<'a>(&self, saved: impl Iterator<Item = &'a Case>) {
        let unchanged = saved.filter(|case| self.run.read().result_of(case).is_some());
        self.dispatch(RunEvent::KeepOnly(unchanged.map(|case| case.id.clone()).collect()));
    }
}

impl<O: RunOrder> TrialRunner<O> {
    /// A run that the tab has stored comes back halted.
    pub fn open(engine: Engine, agent: Id) -> Self {
        let (store, run) = RunStore::open(engine.tab.clone(), engine.workspace().clone(), agent.clone());
        Self(Rc::new(SharedRun {
            run: Watched::new(Rc::new(run)),
            preflight: Watched::default(),
            trials_found: Watched::default(),
            questioned: RefCell::default(),
            is_paused: Watched::default(),
            is_not_stored: Watched::default(),
            draft_choice: Cell::new(DraftChoice::Meant),
            judge: Judge::new(engine.clone(), agent.clone()),
            reading: RefCell::default(),
            tool_lists: ToolLists::default(),
            pace: RefCell::default(),
            store: RefCell::new(Some(store)),
            agent,
            engine,
            sandboxes: RefCell::default(),
        }))
    }

    pub fn is_busy(&self) -> bool {
        self.run.read().is_busy() || *self.preflight.read() == Preflight::Reading
    }

    /// Resolves once nothing is being read, played or judged.
    pub async fn until_idle(&self) {
        self.preflight.until(|preflight| *preflight != Preflight::Reading).await;
        self.run.until(|run| !run.is_busy()).await;
    }

    /// Also takes back a request that has not begun.
    pub fn stop(&self) {
        self.reading.take();
        self.preflight.set(Preflight::Idle);
        self.dispatch(RunEvent::Stop);
    }

    pub fn end(&self) {
        self.store.take();
        self.judge.end();
        self.stop();
    }

    pub(super) fn dispatch(&self, event: RunEvent<O::Trial>) {
        let commands = self.run.update(|run| Rc::make_mut(run).update(event));
        self.save(|store, run| store.save_state(run.state()));
        commands.into_iter().for_each(|command| self.perform(command));
    }

    fn perform(&self, command: RunCommand) {
        let runner = self.clone();
        match command {
            RunCommand::Play { ticket, case, side } => self.engine.spawn(async move {
                let played = runner.play(&case, side).await;
                runner.dispatch(RunEvent::Played(ticket, played));
            }),
            RunCommand::StopPlaying => self.sandboxes().iter().for_each(|sandboxes| sandboxes.stop()),
            RunCommand::Judge(question) => self.engine.spawn(async move {
                let answer = runner.score_past_rate_limits(&question).await.map_err(NoScore::cause);
                runner.dispatch(RunEvent::Scored(question, answer));
            }),
            RunCommand::SaveResult(case) => {
                self.save(|store, run| run.results().get(&case).is_none_or(|result| store.save_result(result)));
            }
            RunCommand::ForgetResults => self.save(|store, _| {
                store.forget_results();
                true
            }),
        }
    }

    async fn play(&self, case: &Case, side: Side) -> Played {
        let result = self.play_past_rate_limits(case, side).await;
        let is_over_budget = result.may_have_been_rejected() && self.is_over_budget().await;
        self.count_the_cost(&result, is_over_budget || matches!(result.problem, Some(Problem::OverBudget(_)))).await;
        // A sandbox names no version of a draft that was discarded, so only the agent can tell why.
        if side == Side::Draft
            && result.observed.tested.draft_version.is_none()
            && self.is_running()
            && let Ok(versions) = self.read_versions().await
        {
            self.dispatch(RunEvent::VersionsAre(versions));
        }
        if is_over_budget {
            return Played::Halted(Halt::OverBudget(result.observed.failure));
        }
        let kinds = self.kinds_for(case, &result).await;
        Played::new(side, result, &kinds)
    }

    /// Only a cap is worth a further request for each attempt. Without one, the likely price stands in.
    async fn count_the_cost(&self, result: &UnattendedResult, was_last_rejected: bool) {
        let runs = result.turns_sent.saturating_sub(was_last_rejected.into());
        if runs == 0 {
            return;
        }
        let has_a_cap = self.run.read().state().spending.limit.cap.is_some();
        let is_read = has_a_cap && self.is_running();
        let dollars = if is_read { read_attempt_cost(self.engine.client(), &self.agent, result).await } else { None };
        self.dispatch(RunEvent::Spent { runs, dollars });
    }

    /// The lists of tools are read only where a verdict depends on them, or what was done stands in for a verdict.
    async fn kinds_for(&self, case: &Case, result: &UnattendedResult) -> ToolKinds {
        let are_needed = !case.has_checks() || case.checks().any(Check::is_about_writes);
        if !are_needed || !self.is_running() {
            return ToolKinds::default();
        }
        let tools = result.earlier.iter().chain([&result.observed]).flat_map(|turn| &turn.tools);
        self.tool_lists.kinds(self.engine.client(), tools.map(String::as_str)).await
    }

    /// An attempt that a rate limit cut short is played again, but only if its turn cannot have started.
    async fn play_past_rate_limits(&self, case: &Case, side: Side) -> UnattendedResult {
        loop {
            self.wait_out_the_pause().await;
            let Some(sandboxes) = self.sandboxes().filter(|_| self.is_running()) else {
                return UnattendedResult::stopped();
            };
            let pauses_before = self.pace.borrow().pauses;
            let versions = self.run.read().state().versions;
            let result = sandboxes.play(case.attempt(self.agent.clone(), side, versions)).await;
            let Some(limit) = result.rate_limit() else {
                self.pace.borrow_mut().answered();
                return result;
            };
            if !self.pause(limit, pauses_before) || result.turns_sent > 0 {
                return result;
            }
        }
    }

    /// The judge changes nothing, so it is asked again after a rate limit. No other failure is repeated.
    async fn score_past_rate_limits(&self, question: &JudgeQuestion) -> Result<Judgement, NoScore> {
        loop {
            let pauses_before = self.pace.borrow().pauses;
            let answer = self.judge.score(question).await;
            let Err(NoScore::Failed(limit @ ApiError::Status { status: 429, .. })) = &answer else { return answer };
            if !self.pause(limit, pauses_before) {
                return answer;
            }
            self.wait_out_the_pause().await;
            if !self.is_running() {
                return answer;
            }
        }
    }

    /// Says whether the limit is worth waiting for.
    fn pause(&self, limit: &ApiError, pauses_before: u64) -> bool {
        self.pace.borrow_mut().pause(limit.retry_after_s(), pauses_before, self.engine.clock.monotonic())
    }

    async fn wait_out_the_pause(&self) {
        let clock = &*self.engine.clock;
        let ms_left = || u32::try_from(self.pace.borrow().resume_at - clock.monotonic()).ok().filter(|ms| *ms > 0);
        while let Some(ms) = ms_left().filter(|_| self.is_running()) {
            self.is_paused.set(true);
            within(clock, ms, self.run.until(|run| !run.is_running())).await;
        }
        self.is_paused.set(false);
    }

    async fn is_over_budget(&self) -> bool {
        let budgets = self.engine.client().get(health::budgets(&self.agent)).await;
        budgets.is_ok_and(|budgets| cost::rejects_runs(&budgets))
    }

    fn sandboxes(&self) -> Option<Rc<dyn Sandboxes>> {
        self.sandboxes.borrow().clone()
    }

    fn is_running(&self) -> bool {
        self.run.read().is_running()
    }

    fn save(&self, save: impl FnOnce(&mut RunStore<O::Trial>, &TrialRun<O::Trial>) -> bool) {
        let is_saved = self.store.borrow_mut().as_mut().is_none_or(|store| save(store, &self.run.read()));
        if !is_saved {
            self.is_not_stored.set(true);
        }
    }
}
