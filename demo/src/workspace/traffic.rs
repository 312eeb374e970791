//! Seeded everyday traffic: background jobs and routine conversations.

use fastrand::Rng;

use super::{
    Agent, Origin, Run, Status, mishaps, random_id, seeded,
    staging::{Casting, stage},
};
use crate::{
    clock::{DAY, HOUR, MINUTE},
    script::{ACTING_CONVERSATIONS, Conversation, FILLER, ROUTINE_CONVERSATIONS, Traffic},
};

/// Percent of a day's runs in each hour, UTC.
const DAILY_RHYTHM: [f64; 24] =
    [0.5, 0., 0., 0., 0., 0.5, 1.5, 3., 5.5, 7.5, 8.5, 8., 7., 7.5, 8.5, 8., 7., 6., 5.5, 5.5, 4.5, 3., 2., 1.];

/// Two days in seven are quiet. They are counted back from today, so that the traffic is the same on every date.
const QUIET_DAYS: [i64; 2] = [2, 3];

/// The share of generated conversations with a write or a hand-off.
const ACTING_SHARE: f64 = 0.4;

/// The latest hours have written conversations only, so that those lead the list.
const WRITTEN_ONLY: i64 = 8 * HOUR;
/// Long enough for a generated conversation to be over.
const LONGEST_CONVERSATION: i64 = 5 * MINUTE;

pub fn generate(agent: &mut Agent, agent_index: usize, now: i64) {
    let traffic = &agent.script.traffic;
    let written_runs = agent.runs.len();
    let mut generator = Generator {
        routines: ROUTINE_CONVERSATIONS.iter().filter(|routine| routine.agent == agent.id).collect(),
        rng: seeded(&agent.id),
        next_message_id: (agent_index as i64 + 1) * 1_000_000,
        written_only: if traffic.failures_have_customers { LONGEST_CONVERSATION } else { WRITTEN_ONLY },
        failure_debt: 0.0,
        failures: 0,
        agent,
        traffic,
        now,
    };
    for days_ago in (0..=traffic.days).rev().filter(|day| !traffic.silent_days.contains(day)) {
        generator.day(days_ago);
    }
    for run in &mut agent.runs[written_runs..] {
        mishaps::deal(run, agent.history.revision(run.revision).regression.is_some());
    }
}

/// Adds a run of the deployed revision that ends at `now`. It is told whether to fail by the revision's error rate.
pub fn add_live_run(agent: &mut Agent, now: i64, fails: impl FnOnce(f64) -> bool) {
    let revision = agent.history.current();
    let mut rng = Rng::new();
    if agent.script.jobs.is_empty() {
        return;
    }
    let mut run = background_run(agent, now, revision, &mut rng);
    let deployed = agent.history.successful_deploys().next_back().map_or(0, |deploy| deploy.at);
    run.start = (now - run.duration).max(deployed);
    run.duration = (now - run.start).max(0);
    let (rate, reasons) = failure_odds(agent, revision);
    if fails(rate) {
        run.status = Status::Failed;
        run.failure = Some(pick(reasons, &mut rng).as_str());
    }
    agent.add_run(run);
}

fn background_run(agent: &Agent, start: i64, revision: u32, rng: &mut Rng) -> Run {
    let id = random_id(rng);
    let duration = agent.draw_duration(revision, rng);
    Run::new(id, revision, start, duration, pick(&agent.script.jobs, rng), rng.u32(20_000..48_000))
}

/// The share of a revision's runs that fail, and the errors that they fail with.
fn failure_odds(agent: &Agent, revision: u32) -> (f64, &'static [String]) {
    let traffic = &agent.script.traffic;
    match agent.history.revision(revision).regression {
        Some(regression) => (regression.error_rate, &regression.failures),
        None => (traffic.error_rate * agent.error_factor, &traffic.failures),
    }
}

struct Generator<'a> {
    agent: &'a mut Agent,
    traffic: &'static Traffic,
    routines: Vec<&'static Conversation>,
    rng: Rng,
    now: i64,
    next_message_id: i64,
    /// The last stretch of time, in which no conversation is generated.
    written_only: i64,
    /// Failures are dealt from a running debt, not by dice, so that no deploy's verdict comes down to luck.
    failure_debt: f64,
    failures: usize,
}

impl Generator<'_> {
    fn day(&mut self, days_ago: i64) {
        let midnight = self.agent.today - days_ago * DAY;
        let busyness = if QUIET_DAYS.contains(&(days_ago % 7)) { 0.65 } else { 1.0 } * (0.85 + 0.3 * self.rng.f64());
        let runs = self.traffic.runs_per_day * self.agent.volume_factor * busyness;
        for (hour, percent) in (0..).zip(DAILY_RHYTHM) {
            let count = (runs * percent / 100.0 + self.rng.f64()) as usize;
            for _ in 0..count {
                let start = midnight + hour * HOUR + self.rng.i64(0..HOUR);
                // A conversation that starts late could run on into a silent day.
                self.arrival(start, hour < 23);
            }
        }
    }

    fn arrival(&mut self, start: i64, may_converse: bool) {
        let revision = self.agent.history.deployed_at(start);
        let mut run = background_run(self.agent, start, revision, &mut self.rng);
        if start + run.duration > self.now {
            return;
        }
        match self.rng.u32(0..1_000) {
            0..40 => run.origin = Origin::Test,
            40..70 => (run.pre_gated, run.duration) = (true, self.rng.i64(180..520)),
            70..74 => run.status = Status::Cancelled,
            74..76 => (run.status, run.duration) = (Status::Rejected, 0),
            _ => {
                let failure = self.next_failure(revision);
                let has_customer = match failure {
                    Some(_) => self.traffic.failures_have_customers || self.failures.is_multiple_of(2),
                    None => self.rng.f64() < self.traffic.customer_share,
                };
                let is_in_reach = (self.agent.retention_start()..self.now - self.written_only).contains(&start);
                if has_customer && may_converse && is_in_reach && !self.routines.is_empty() {
                    return self.conversation(start, run.order, failure);
                }
                if failure.is_some() {
                    run.status = Status::Failed;
                    run.failure = failure;
                }
            }
        }
        self.agent.runs.push(run);
    }

    fn next_failure(&mut self, revision: u32) -> Option<&'static str> {
        let (rate, reasons) = failure_odds(self.agent, revision);
        self.failure_debt += rate;
        if self.failure_debt < 0.0 {
            return None;
        }
        self.failure_debt -= 0.3 + 1.4 * self.rng.f64();
        self.failures += 1;
        Some(pick(reasons, &mut self.rng).as_str())
    }

    fn conversation(&mut self, start: i64, order: u32, last_failure: Option<&'static str>) {
        let routine = *pick(&self.routines_that_fit(start, last_failure.is_some()), &mut self.rng);
        let script = self.acting_in_place_of(routine, start).filter(|_| last_failure.is_none()).unwrap_or(routine);
        let rng = &mut self.rng;
        let casting = Casting {
            topic_id: random_id(rng).to_string(),
            customer: format!("{} {}", pick(&FILLER.first_names, rng), pick(&FILLER.last_names, rng)),
            order,
            start,
            first_message_id: self.next_message_id,
            last_failure,
        };
        self.next_message_id += 2 * script.entries.len() as i64;
        stage(self.agent, script, &casting, rng);
    }

    /// Where a revision's prompt breaks some conversations, those are the ones that failed, so a fork shows the fault.
    fn routines_that_fit(&self, start: i64, has_failed: bool) -> Vec<&'static Conversation> {
        let revision = self.agent.history.revision(self.agent.history.deployed_at(start));
        let mut fitting = self.routines.clone();
        if revision.regression.is_some() {
            let prompt = revision.payload.prompt();
            fitting.retain(|routine| routine.fails_under(&prompt) == has_failed);
        }
        if fitting.is_empty() { self.routines.clone() } else { fitting }
    }

    /// It has as many turns, and is drawn apart, so that a change to those scripts moves no count of runs or failures.
    fn acting_in_place_of(&self, routine: &Conversation, start: i64) -> Option<&'static Conversation> {
        let mut rng = seeded(self.next_message_id);
        let revision = self.agent.history.revision(self.agent.history.deployed_at(start));
        let must_hand_off = revision.regression.is_some_and(|regression| regression.hands_off);
        let fitting = ACTING_CONVERSATIONS.iter().filter(|acting| {
            acting.agent == routine.agent
                && acting.entries.len() == routine.entries.len()
                && (acting.hands_off() || !must_hand_off)
        });
        rng.choice(fitting.collect::<Vec<_>>()).filter(|_| must_hand_off || rng.f64() < ACTING_SHARE)
    }
}

fn pick<'a, T>(choices: &'a [T], rng: &mut Rng) -> &'a T {
    &choices[rng.usize(..choices.len())]
}
