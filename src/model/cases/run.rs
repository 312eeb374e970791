//! A run of cases, or a backtest, as a state machine. It starts attempts and records them; the fork engine plays them.
//!
//! Nothing here can answer a held write, and after a reload nothing starts until `RunEvent::GoOn`.

use std::collections::{HashMap, VecDeque};

use api::{ids::Id, order::InOrder};

use super::{
    Case, CaseResult, Evidence, Halt, Phase, Played, RunCommand, RunEvent, RunPlan, RunState, Score, Scores, Spending,
    Ticket, Trial,
};
use crate::{
    fork::Side,
    format::{count, counted},
};

pub const MOST_AT_ONCE: usize = 4;
/// With the API down, a long run would otherwise turn every case into Incomplete.
const MOST_MISSES_IN_A_ROW: usize = 8;

/// One attempt to make: a trial's id, and a side.
type Job = (Id, Side);

pub type CaseRun = TrialRun<CaseResult>;

#[derive(Clone, Debug)]
pub struct TrialRun<T> {
    state: RunState,
    results: HashMap<Id, T>,
    queue: VecDeque<Job>,
    /// A halt puts the jobs back into the queue, and leaves `None` until the engine has let each one go.
    playing: Vec<(Ticket, Option<Job>)>,
    judging: Vec<(Job, Vec<Evidence>)>,
    scores: Scores,
    done: usize,
    last_ticket: u64,
    misses_in_a_row: usize,
    /// Rejections may be refused, and then each attempt that is under way leaves its write pending.
    is_role_in_doubt: bool,
}

impl<T> Default for TrialRun<T> {
    fn default() -> Self {
        Self {
            state: RunState::default(),
            results: HashMap::new(),
            queue: VecDeque::new(),
            playing: Vec::new(),
            judging: Vec::new(),
            scores: Scores::default(),
            done: 0,
            last_ticket: 0,
            misses_in_a_row: 0,
            is_role_in_doubt: false,
        }
    }
}

impl CaseRun {
    /// `None` if the case has not run as it now is.
    pub fn result_of(&self, case: &Case) -> Option<&CaseResult> {
        self.results.get(&case.id).filter(|result| result.case.tests_the_same(case))
    }

    /// `12 of 60 attempts done`
    pub fn attempts_in_brief(&self) -> String {
        format!("{} of {} done", count(self.done as u64), counted(self.done + self.attempts_left(), "attempt"))
    }

    pub fn progress(&self) -> String {
        self.attempts_in_brief() + if self.judging.is_empty() { "" } else { ". Waiting for the judge…" }
    }
}

impl<T: Trial> TrialRun<T> {
    pub fn restored(mut state: RunState, results: Vec<T>) -> Self {
        if state.phase == Phase::Running {
            state.phase = Phase::Halted(Halt::Reload);
        }
        let mut run = Self { state, ..Self::default() };
        for result in results.in_order_by(T::play_order) {
            run.take_on(result);
        }
        run
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }

    pub fn results(&self) -> &HashMap<Id, T> {
        &self.results
    }

    /// Whether anything is under way, a stopped attempt's cleaning up included.
    pub fn is_busy(&self) -> bool {
        self.state.phase == Phase::Running || !self.playing.is_empty() || !self.judging.is_empty()
    }

    pub fn can_go_on(&self) -> bool {
        let is_barred = matches!(&self.state.phase, Phase::Halted(halt) if !halt.allows_going_on());
        !is_barred && !self.is_busy() && (!self.queue.is_empty() || self.results.values().any(T::can_reopen))
    }

    /// Whether the trial belongs to the run that is going now.
    pub fn includes(&self, result: &T) -> bool {
        self.state.phase == Phase::Running && result.run_number() == self.state.number
    }

    pub fn is_working_on(&self, result: &T) -> bool {
        self.includes(result) && !result.wanted().is_empty()
    }

    pub fn is_running(&self) -> bool {
        self.state.phase == Phase::Running
    }

    /// Whether attempts are played one at a time, because no rejection has been seen to work.
    pub fn is_role_in_doubt(&self) -> bool {
        self.is_role_in_doubt
    }

    pub fn attempts_done(&self) -> usize {
        self.done
    }

    pub fn attempts_left(&self) -> usize {
        self.queue.len() + self.playing.iter().filter(|(_, job)| job.is_some()).count() + self.judging.len()
    }

    /// The real runs that the waiting attempts would make.
    pub fn runs_left(&self) -> usize {
        self.runs_of(&self.queue)
    }

    fn runs_of<'a>(&self, jobs: impl IntoIterator<Item = &'a Job>) -> usize {
        jobs.into_iter().filter_map(|(id, _)| self.results.get(id)).map(T::runs_each).sum()
    }

    pub fn update(&mut self, event: RunEvent<T>) -> Vec<RunCommand> {
        let mut commands = Vec::new();
        match event {
            RunEvent::Start(plan) if !self.is_busy() && !plan.trials.is_empty() => self.start(plan, &mut commands),
            RunEvent::GoOn(now, limit) if self.can_go_on() => {
                self.state.spending.limit = limit;
                self.state.phase = self.state.versions.change_to(now).map_or(Phase::Running, Phase::Halted);
                self.misses_in_a_row = 0;
                if self.is_running() {
                    self.reopen(&mut commands);
                }
            }
            RunEvent::Start(_) | RunEvent::GoOn(..) => {}
            RunEvent::RoleInDoubt(is_in_doubt) => self.is_role_in_doubt = is_in_doubt,
            RunEvent::Stop => self.halt(Halt::Stop, &mut commands),
            RunEvent::VersionsAre(now) => {
                if let Some(halt) = self.state.versions.change_to(now) {
                    self.halt(halt, &mut commands);
                }
            }
            RunEvent::KeepOnly(cases) => self.queue.retain(|(id, _)| cases.contains(id)),
            RunEvent::Spent { runs, dollars } => self.state.spending.add(runs, dollars),
            RunEvent::Played(ticket, played) => self.on_played(ticket, played, &mut commands),
            RunEvent::Scored(question, answer) => self.scores.answer(question, answer),
        }
        self.record_what_is_judged(&mut commands);
        self.start_attempts(&mut commands);
        commands
    }

    fn start(&mut self, plan: RunPlan<T>, commands: &mut Vec<RunCommand>) {
        if plan.versions != self.state.versions || !T::OUTLASTS_ITS_RUN {
            self.results.clear();
            commands.push(RunCommand::ForgetResults);
        }
        let number = self.state.number + 1;
        let spending = Spending::within(plan.limit);
        let state = RunState { number, started_at: plan.now, versions: plan.versions, phase: Phase::Running, spending };
        *self = Self {
            state,
            results: std::mem::take(&mut self.results),
            last_ticket: self.last_ticket,
            is_role_in_doubt: self.is_role_in_doubt,
            ..Self::default()
        };
        for mut trial in plan.trials {
            trial.join_run(number);
            commands.push(RunCommand::SaveResult(trial.id().clone()));
            self.take_on(trial);
        }
    }

    /// Queues what the trial still lacks.
    fn take_on(&mut self, trial: T) {
        if trial.run_number() == self.state.number {
            self.queue.extend(trial.wanted().into_iter().map(|side| (trial.id().clone(), side)));
            self.done += trial.attempts_done();
        }
        self.results.insert(trial.id().clone(), trial);
    }

    fn reopen(&mut self, commands: &mut Vec<RunCommand>) {
        for mut trial in self.results.values().filter(|trial| trial.can_reopen()).cloned().in_order_by(T::play_order) {
            self.done = self.done.saturating_sub(trial.attempts_done());
            trial.reopen();
            commands.push(RunCommand::SaveResult(trial.id().clone()));
            self.take_on(trial);
        }
    }

    fn halt(&mut self, halt: Halt, commands: &mut Vec<RunCommand>) {
        match (&mut self.state.phase, halt) {
            (Phase::Running, halt) => {
                self.state.phase = Phase::Halted(halt);
                for job in self.playing.iter_mut().rev().filter_map(|(_, job)| job.take()) {
                    self.queue.push_front(job);
                }
                commands.push(RunCommand::StopPlaying);
            }
            (Phase::Halted(Halt::NotRejected(known)), Halt::NotRejected(more)) => known.extend(more),
            // A write that is left pending matters more than the first reason.
            (Phase::Halted(first), halt @ Halt::NotRejected(_)) => *first = halt,
            _ => {}
        }
    }

    fn on_played(&mut self, ticket: Ticket, played: Played, commands: &mut Vec<RunCommand>) {
        let Some(job) = self.playing.iter().find(|(own, _)| *own == ticket).map(|(_, job)| job.clone()) else { return };
        if let Played::Done { turns, .. } = &played {
            self.is_role_in_doubt &= !turns.iter().any(|turn| turn.was_refused);
        }
        match (played, job) {
            (Played::Halted(halt), _) => self.halt(halt, commands),
            (_, None) => {}
            (Played::Unplayable(why), Some((case, _))) => self.give_up_on(case, why, commands),
            (Played::Done { turns, ran_on }, Some(job)) => match self.state.versions.vouch_for(turns, job.1, ran_on) {
                Err(halt) => self.halt(halt, commands),
                Ok(turns) => {
                    self.playing.retain(|(own, _)| *own != ticket);
                    self.have_judged(job, turns, commands);
                }
            },
        }
        self.playing.retain(|(own, _)| *own != ticket);
    }

    fn give_up_on(&mut self, case: Id, why: String, commands: &mut Vec<RunCommand>) {
        let left = self.attempts_left();
        self.queue.retain(|(id, _)| *id != case);
        for (_, job) in &mut self.playing {
            job.take_if(|(id, _)| *id == case);
        }
        self.done += left - self.attempts_left();
        if let Some(result) = self.results.get_mut(&case) {
            result.give_up(why);
            commands.push(RunCommand::SaveResult(case));
        }
    }

    fn have_judged(&mut self, job: Job, turns: Vec<Evidence>, commands: &mut Vec<RunCommand>) {
        let questions = self.results.get(&job.0).into_iter().flat_map(|result| result.questions(&turns));
        commands.extend(questions.filter(|question| self.scores.ask(question)).map(RunCommand::Judge));
        let miss = turns.first().and_then(Evidence::why_nothing_was_seen).map(str::to_owned);
        self.judging.push((job, turns));
        self.misses_in_a_row = if miss.is_some() { self.misses_in_a_row + 1 } else { 0 };
        if let Some(why) = miss.filter(|_| self.misses_in_a_row >= MOST_MISSES_IN_A_ROW) {
            self.halt(Halt::KeepsFailing(why), commands);
        }
    }

    fn record_what_is_judged(&mut self, commands: &mut Vec<RunCommand>) {
        for ((id, side), turns) in std::mem::take(&mut self.judging) {
            let Some(result) = self.results.get_mut(&id) else { continue };
            let questions = result.questions(&turns);
            if questions.iter().any(|question| self.scores.get(question) == Some(&Score::Asked)) {
                self.judging.push(((id, side), turns));
                continue;
            }
            // It goes first, so that a halt leaves few trials half done.
            if let Some(further) = result.record(side, turns, &self.scores) {
                self.queue.push_front((id.clone(), further));
            }
            self.done += 1;
            commands.push(RunCommand::SaveResult(id));
        }
    }

    fn start_attempts(&mut self, commands: &mut Vec<RunCommand>) {
        if self.state.phase != Phase::Running {
            return;
        }
        let most_playing = if self.is_role_in_doubt { 1 } else { MOST_AT_ONCE };
        while self.playing.len() < most_playing
            && self.playing.len() + self.judging.len() < MOST_AT_ONCE
            && self.cap_in_the_way().is_none()
            && let Some((id, side)) = self.queue.pop_front()
        {
            let Some(result) = self.results.get(&id) else { continue };
            self.last_ticket += 1;
            let ticket = Ticket(self.last_ticket);
            commands.push(RunCommand::Play { ticket, case: result.case(), side });
            self.playing.push((ticket, Some((id, side))));
        }
        if self.playing.is_empty() && self.judging.is_empty() {
            self.state.phase = self.cap_in_the_way().map_or(Phase::Finished, Phase::Halted);
        }
    }

    /// Attempts that are under way count as paid for, so that they can finish.
    fn cap_in_the_way(&self) -> Option<Halt> {
        let under_way = self.runs_of(self.playing.iter().filter_map(|(_, job)| job.as_ref()));
        self.state.spending.obstacle(under_way, self.runs_of([self.queue.front()?]))
    }
}
