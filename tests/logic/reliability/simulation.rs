//! Seeded traffic of one agent, as the API would report it. The tests and `./x bench alarms` share it.

use api::{
    agents::Agent,
    call::decode,
    reliability::{Interval, Point, Timeseries},
    runs::Run,
    wire::Millis,
};
use fastrand::Rng;
use itertools::Itertools;
use model::{
    calendar::{DAY, HOUR},
    reliability::{
        health::{AgentHealth, Diagnosis},
        notices::Upkeep,
        series::Series,
        triage::{Attention, Concern, attention},
        trouble::{Scope, Trouble},
    },
};
use serde_json::json;

/// A Tuesday, at midnight.
pub const TODAY: Millis = 20_816 * DAY;
pub const START: Millis = TODAY - 14 * DAY;
pub const USUAL_MS: f64 = 2_000.0;

#[derive(Clone, Copy)]
pub struct SimulatedRun {
    pub at: Millis,
    pub has_failed: bool,
    pub ms: f64,
}

/// Oldest first.
#[derive(Clone, Default)]
pub struct Traffic(pub Vec<SimulatedRun>);

impl Traffic {
    /// Runs that arrive at random between 7 and 22 o'clock, with durations that have a long tail.
    pub fn steady(rng: &mut Rng, runs_a_day: f64, rate: f64, now: Millis) -> Self {
        let mut runs = Vec::new();
        let mut at = START;
        loop {
            at += (-(1.0 - rng.f64()).ln() * (15 * HOUR) as f64 / runs_a_day) as Millis;
            if at >= now {
                return Self(runs);
            }
            if (7 * HOUR..22 * HOUR).contains(&(at % DAY)) {
                runs.push(SimulatedRun {
                    at,
                    has_failed: rng.f64() < rate,
                    ms: USUAL_MS * 0.7 / (1.0 - rng.f64()).sqrt(),
                });
            }
        }
    }

    pub fn history(&self, scope: Scope) -> Series {
        let window = scope.history().window;
        let hours = self.0.iter().filter(|run| window.contains(run.at)).chunk_by(|run| run.at / HOUR);
        let point = |(hour, runs): (Millis, Vec<&SimulatedRun>)| Point {
            bucket_start_ms: hour * HOUR,
            execution_count: runs.len() as u32,
            error_count: runs.iter().filter(|run| run.has_failed).count() as u32,
            p50_duration_ms: runs.iter().map(|run| run.ms).sorted_by(f64::total_cmp).nth(runs.len() / 2),
            ..Point::default()
        };
        let points = hours.into_iter().map(|(hour, runs)| point((hour, runs.collect()))).collect();
        Series::fill(&Timeseries { interval: Interval::Hour, window, points }, Interval::Hour, window.to).unwrap()
    }

    pub fn troubles(&self, scope: Scope) -> Vec<Trouble> {
        let history = self.history(scope);
        let latest = scope.closer_look(&history).map_or(Vec::new(), |filter| {
            let listed = self.0.iter().rev().filter(|run| Some(run.at) >= filter.from && Some(run.at) < filter.to);
            listed.take(100).map(record).collect()
        });
        scope.judge(&history, &latest)
    }

    /// What the overview shows beside the agent's name.
    pub fn attention(&self, now: Millis) -> Vec<Attention> {
        let scope = Scope::production(now);
        let diagnosis = Diagnosis { troubles: self.troubles(scope), doubt: None };
        let agent: Agent = decode(br#"{"id":"support"}"#).unwrap();
        attention(&agent, &AgentHealth::of(&self.history(scope), diagnosis, Upkeep::default(), now))
    }
}

fn record(run: &SimulatedRun) -> Run {
    let status = if run.has_failed { "FAILED" } else { "COMPLETED" };
    decode(json!({ "id": run.at.to_string(), "status": status, "startTime": run.at }).to_string().as_bytes()).unwrap()
}

/// From 3 to 3,000 runs a day, evenly on a logarithmic scale.
fn any_volume(rng: &mut Rng) -> f64 {
    3.0 * 1_000_f64.powf(rng.f64())
}

/// Of agents with steady rates from 0 to 10%, each looked at once at some time of day: how many are flagged at all.
pub fn false_alarms(seed: u64, agents: usize) -> usize {
    let mut rng = Rng::with_seed(seed);
    let mut is_flagged = || {
        let now = TODAY + rng.i64(0..DAY);
        let volume = any_volume(&mut rng);
        let rate = rng.f64() * 0.1;
        !Traffic::steady(&mut rng, volume, rate, now).attention(now).is_empty()
    };
    (0..agents).filter(|_| is_flagged()).count()
}

/// An agent's rate jumps from 2% to 50%, at some time of day. Gives the run after which it is first flagged.
pub fn runs_until_flagged(seed: u64, runs_a_day: f64, most_runs: usize) -> Option<usize> {
    let mut rng = Rng::with_seed(seed);
    let mut now = TODAY + rng.i64(7 * HOUR..22 * HOUR);
    let mut traffic = Traffic::steady(&mut rng, runs_a_day, 0.02, now);
    (1..=most_runs).find(|_| {
        traffic.0.push(SimulatedRun { at: now, has_failed: rng.bool(), ms: USUAL_MS });
        now += ((15 * HOUR) as f64 / runs_a_day) as Millis;
        traffic.attention(now).first().is_some_and(|found| found.concern == Concern::Failing)
    })
}
