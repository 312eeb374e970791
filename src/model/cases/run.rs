//! A run of cases as a state machine. It chooses the next attempt and judges the last; the fork engine plays them.
//!
//! Nothing here can answer a held write, and after a reload nothing starts until `RunEvent::GoOn`.

use std::collections::{HashMap, VecDeque};

use api::{ids::Id, order::InOrder};

use super::{
    Case, CaseResult, Evidence, Halt, JudgeQuestion, Phase, Played, RunCommand, RunEvent, RunPlan, RunState, Sample,
    Score, Scores, Spending, Ticket,
};
use crate::{
    fork::{MOST_ATTEMPTS, Side},
    format::{count, counted},
};

pub const MOST_AT_ONCE: usize = 4;
/// With the API down, a long run would otherwise turn every case into Incomplete.
const MOST_MISSES_IN_A_ROW: usize = 8;

/// One attempt to make: a case's id, and a side.
type Job = (Id, Side);

#[derive(Clone, Debug, Default)]
pub struct CaseRun {
    state: RunState,
    results: HashMap<Id, CaseResult>,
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

impl CaseRun {
    pub fn restored(mut state: RunState, results: Vec<CaseResult>) -> Self {
        if state.phase == Phase::Running {
            state.phase = Phase::Halted(Halt::Reload);
        }
        let mut run = Self { state, ..Self::default() };
        for result in results.in_order_by(|left, right| left.case.name.cmp(&right.case.name)) {
            run.take_on(result);
        }
        run
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }

    /// `None` if the case has not run as it now is.
    pub fn result_of(&self, case: &Case) -> Option<&CaseResult> {
        self.results.get(&case.id).filter(|result| result.case.tests_the_same(case))
    }

    pub fn results(&self) -> &HashMap<Id, CaseResult> {
        &self.results
    }

    /// Whether anything is under way, a stopped attempt's cleaning up included.
    pub fn is_busy(&self) -> bool {
        self.state.phase == Phase::Running || !self.playing.is_empty() || !self.judging.is_empty()
    }

    pub fn can_go_on(&self) -> bool {
        let is_allowed = matches!(&self.state.phase, Phase::Halted(halt) if halt.allows_going_on());
        is_allowed && !self.queue.is_empty() && !self.is_busy()
    }

    /// Whether the case belongs to the run that is going now.
    pub fn includes(&self, result: &CaseResult) -> bool {
        self.state.phase == Phase::Running && result.run_number == self.state.number
    }

    pub fn is_working_on(&self, result: &CaseResult) -> bool {
        self.includes(result) && !result.is_finished()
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
        jobs.into_iter().filter_map(|(id, _)| self.results.get(id)).map(|result| result.case.turn_count()).sum()
    }

    /// `12 of 60 attempts done`
    pub fn progress(&self) -> String {
        let all = counted(self.done + self.attempts_left(), "attempt");
        let waiting = if self.judging.is_empty() { "" } else { ". Waiting for the judge…" };
        format!("{} of {all} done{waiting}", count(self.done as u64))
    }

    pub fn update(&mut self, event: RunEvent) -> Vec<RunCommand> {
        let mut commands = Vec::new();
        match event {
            RunEvent::Start(plan) if !self.is_busy() && !plan.cases.is_empty() => self.start(plan, &mut commands),
            RunEvent::GoOn(now, limit) if self.can_go_on() => {
                self.state.spending.limit = limit;
                self.state.phase = self.state.versions.change_to(now).map_or(Phase::Running, Phase::Halted);
                self.misses_in_a_row = 0;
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

    /// The results of other cases stay while they are for the same versions, so that a few can be run again.
    fn start(&mut self, plan: RunPlan, commands: &mut Vec<RunCommand>) {
        if plan.versions != self.state.versions {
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
        let attempts_each = usize::from(plan.attempts_each.clamp(1, MOST_ATTEMPTS));
        for case in plan.cases {
            commands.push(RunCommand::SaveResult(case.id.clone()));
            self.take_on(CaseResult::new(case, number, attempts_each, plan.versions.draft.is_some()));
        }
    }

    /// Queues what the result still lacks. The sides alternate, so that a short outage does not hit only one.
    fn take_on(&mut self, result: CaseResult) {
        if result.run_number == self.state.number {
            for round in 0..result.attempts_each.min(MOST_ATTEMPTS.into()) {
                for side in result.sides() {
                    if round < result.tally(*side).open {
                        self.queue.push_back((result.case.id.clone(), *side));
                    } else {
                        self.done += 1;
                    }
                }
            }
        }
        self.results.insert(result.case.id.clone(), result);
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
            result.unplayable = Some(why);
            commands.push(RunCommand::SaveResult(case));
        }
    }

    fn have_judged(&mut self, job: Job, turns: Vec<Evidence>, commands: &mut Vec<RunCommand>) {
        let questions = self.results.get(&job.0).into_iter().flat_map(|result| questions_about(&result.case, &turns));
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
            let questions = questions_about(&result.case, &turns);
            if questions.iter().any(|question| self.scores.get(question) == Some(&Score::Asked)) {
                self.judging.push(((id, side), turns));
                continue;
            }
            result.add(Sample::judged(&result.case, side, turns, &self.scores));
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
            commands.push(RunCommand::Play { ticket, case: result.case.clone(), side });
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

fn questions_about(case: &Case, turns: &[Evidence]) -> Vec<JudgeQuestion> {
    case.turns().zip(turns).flat_map(|(checks, evidence)| JudgeQuestion::all(checks, evidence)).collect()
}
