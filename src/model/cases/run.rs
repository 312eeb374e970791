//! A run of cases as a state machine. It chooses the next attempt and judges the last; the fork engine plays them.
//!
//! Nothing here can answer a held write, and after a reload nothing starts until `Event::GoOn`.

use std::collections::{HashMap, VecDeque};

use api::ids::Id;

use super::{
    Case, CaseResult, Command, Ending, Event, Evidence, Halt, Phase, Plan, Played, Question, RunState, Sample, Score,
    Scores, Ticket, Versions, findings,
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
pub struct Run {
    state: RunState,
    results: HashMap<Id, CaseResult>,
    queue: VecDeque<Job>,
    /// A halt puts the jobs back into the queue, and leaves `None` until the engine has let each one go.
    playing: Vec<(Ticket, Option<Job>)>,
    judging: Vec<(Job, Evidence)>,
    scores: Scores,
    done: usize,
    last_ticket: u64,
    misses_in_a_row: usize,
}

impl Run {
    pub fn restored(mut state: RunState, mut results: Vec<CaseResult>) -> Self {
        if state.phase == Phase::Running {
            state.phase = Phase::Halted(Halt::Reload);
        }
        let mut run = Self { state, ..Self::default() };
        results.sort_by(|left, right| left.case.name.cmp(&right.case.name));
        for result in results {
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

    pub fn attempts_done(&self) -> usize {
        self.done
    }

    pub fn attempts_left(&self) -> usize {
        self.queue.len() + self.playing.iter().filter(|(_, job)| job.is_some()).count() + self.judging.len()
    }

    /// `12 of 60 attempts done`
    pub fn progress(&self) -> String {
        format!("{} of {} done", count(self.done as u64), counted(self.done + self.attempts_left(), "attempt"))
    }

    pub fn update(&mut self, event: Event) -> Vec<Command> {
        let mut commands = Vec::new();
        match event {
            Event::Start(plan) if !self.is_busy() && !plan.cases.is_empty() => self.start(plan, &mut commands),
            Event::GoOn(now) if self.can_go_on() => {
                self.state.phase = self.state.versions.change_to(now).map_or(Phase::Running, Phase::Halted);
                self.misses_in_a_row = 0;
            }
            Event::Start(_) | Event::GoOn(_) => {}
            Event::Stop => self.halt(Halt::Stop, &mut commands),
            Event::VersionsAre(now) => {
                if let Some(halt) = self.state.versions.change_to(now) {
                    self.halt(halt, &mut commands);
                }
            }
            Event::KeepOnly(cases) => self.queue.retain(|(id, _)| cases.contains(id)),
            Event::Played(ticket, played) => self.on_played(ticket, played, &mut commands),
            Event::Scored(question, answer) => self.scores.answer(question, answer),
        }
        self.record_what_is_judged(&mut commands);
        self.start_attempts(&mut commands);
        commands
    }

    /// The results of other cases stay while they are for the same versions, so that a few can be run again.
    fn start(&mut self, plan: Plan, commands: &mut Vec<Command>) {
        if plan.versions != self.state.versions {
            self.results.clear();
            commands.push(Command::ForgetResults);
        }
        let number = self.state.number + 1;
        let state = RunState { number, started_at: plan.now, versions: plan.versions, phase: Phase::Running };
        *self = Self {
            state,
            results: std::mem::take(&mut self.results),
            last_ticket: self.last_ticket,
            ..Self::default()
        };
        let attempts_each = usize::from(plan.attempts_each.clamp(1, MOST_ATTEMPTS));
        for case in plan.cases {
            commands.push(Command::SaveResult(case.id.clone()));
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

    fn halt(&mut self, halt: Halt, commands: &mut Vec<Command>) {
        match (&mut self.state.phase, halt) {
            (Phase::Running, halt) => {
                self.state.phase = Phase::Halted(halt);
                for job in self.playing.iter_mut().rev().filter_map(|(_, job)| job.take()) {
                    self.queue.push_front(job);
                }
                commands.push(Command::StopPlaying);
            }
            (Phase::Halted(Halt::NotRejected(known)), Halt::NotRejected(more)) => known.extend(more),
            // A write that is left pending matters more than the first reason.
            (Phase::Halted(first), halt @ Halt::NotRejected(_)) => *first = halt,
            _ => {}
        }
    }

    fn on_played(&mut self, ticket: Ticket, played: Played, commands: &mut Vec<Command>) {
        let Some(job) = self.playing.iter().find(|(own, _)| *own == ticket).map(|(_, job)| job.clone()) else { return };
        if let Played::Done { ran_on, .. } = &played {
            self.learn_which_draft_runs(*ran_on);
        }
        match (played, job) {
            (Played::Halted(halt), _) => self.halt(halt, commands),
            (_, None) => {}
            (Played::Unplayable(why), Some((case, _))) => self.give_up_on(case, why, commands),
            (Played::Done { evidence, ran_on }, Some(job)) => {
                match self.state.versions.vouch_for(evidence, job.1, ran_on) {
                    Err(halt) => self.halt(halt, commands),
                    Ok(evidence) => {
                        self.playing.retain(|(own, _)| *own != ticket);
                        self.have_judged(job, evidence, commands);
                    }
                }
            }
        }
        self.playing.retain(|(own, _)| *own != ticket);
    }

    /// An operator can have a draft on each revision, and only a sandbox says which of them a turn runs.
    fn learn_which_draft_runs(&mut self, ran_on: Versions) {
        let (Some(guessed), Some(actual)) = (self.state.versions.draft, ran_on.draft) else { return };
        let has_draft_attempts = |result: &CaseResult| !result.samples_of(Side::Draft).is_empty();
        if guessed.base != actual.base && !self.results.values().any(has_draft_attempts) {
            self.state.versions = Versions { draft: Some(actual), draft_hash: None, ..self.state.versions };
        }
    }

    fn give_up_on(&mut self, case: Id, why: String, commands: &mut Vec<Command>) {
        let left = self.attempts_left();
        self.queue.retain(|(id, _)| *id != case);
        for (_, job) in &mut self.playing {
            job.take_if(|(id, _)| *id == case);
        }
        self.done += left - self.attempts_left();
        if let Some(result) = self.results.get_mut(&case) {
            result.unplayable = Some(why);
            commands.push(Command::SaveResult(case));
        }
    }

    fn have_judged(&mut self, job: Job, evidence: Evidence, commands: &mut Vec<Command>) {
        let checks = self.results.get(&job.0).map(|result| result.case.expect.as_slice()).unwrap_or_default();
        let questions = Question::all(checks, &evidence).into_iter();
        commands.extend(questions.filter(|question| self.scores.ask(question)).map(Command::Judge));
        let miss = if let Ending::NeverRan(why) = &evidence.ending { Some(why.clone()) } else { None };
        self.judging.push((job, evidence));
        self.misses_in_a_row = if miss.is_some() { self.misses_in_a_row + 1 } else { 0 };
        if let Some(why) = miss.filter(|_| self.misses_in_a_row >= MOST_MISSES_IN_A_ROW) {
            self.halt(Halt::KeepsFailing(why), commands);
        }
    }

    fn record_what_is_judged(&mut self, commands: &mut Vec<Command>) {
        for ((id, side), evidence) in std::mem::take(&mut self.judging) {
            let Some(result) = self.results.get_mut(&id) else { continue };
            let questions = Question::all(&result.case.expect, &evidence);
            if questions.iter().any(|question| self.scores.get(question) == Some(&Score::Asked)) {
                self.judging.push(((id, side), evidence));
                continue;
            }
            let findings = findings(&result.case.expect, &evidence, &self.scores);
            result.add(Sample { side, attempts: 1, evidence, findings });
            self.done += 1;
            commands.push(Command::SaveResult(id));
        }
    }

    fn start_attempts(&mut self, commands: &mut Vec<Command>) {
        if self.state.phase != Phase::Running {
            return;
        }
        while self.playing.len() + self.judging.len() < MOST_AT_ONCE
            && let Some((id, side)) = self.queue.pop_front()
        {
            let Some(result) = self.results.get(&id) else { continue };
            self.last_ticket += 1;
            let ticket = Ticket(self.last_ticket);
            commands.push(Command::Play { ticket, case: result.case.clone(), side });
            self.playing.push((ticket, Some((id, side))));
        }
        if self.playing.is_empty() && self.judging.is_empty() {
            self.state.phase = Phase::Finished;
        }
    }
}
