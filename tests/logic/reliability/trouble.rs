//! Whether an agent is in trouble now. The overview and the sentence on Reliability have to agree.

use api::{
    reliability::{Interval, Origin, SeriesQuery, Window},
    wire::Millis,
};
use fastrand::Rng;
use model::{
    calendar::{DAY, HOUR, MINUTE, Utc},
    reliability::{
        finding::finding,
        triage::Concern,
        trouble::{Scope, Trouble},
    },
};

use super::simulation::{START, SimulatedRun, TODAY, Traffic, USUAL_MS, false_alarms, runs_until_flagged};

const NOW: Millis = TODAY + 15 * HOUR + 40 * MINUTE;

impl Traffic {
    fn usual(runs_a_day: f64, until: Millis) -> Self {
        Self::steady(&mut Rng::with_seed(7), runs_a_day, 0.02, until)
    }

    /// Adds runs evenly over a time. The first `failed` of them fail.
    fn then(mut self, from: Millis, to: Millis, runs: i64, failed: i64) -> Self {
        let run = |n: i64| SimulatedRun { at: from + (to - from) * n / runs, has_failed: n < failed, ms: USUAL_MS };
        self.0.extend((0..runs).map(run));
        self
    }

    fn changed(mut self, from: Millis, to: Millis, change: impl Fn(usize, &mut SimulatedRun)) -> Self {
        self.0.iter_mut().filter(|run| (from..to).contains(&run.at)).enumerate().for_each(|(n, run)| change(n, run));
        self
    }

    fn concerns(&self) -> Vec<Concern> {
        self.attention(NOW).into_iter().map(|found| found.concern).collect()
    }

    fn sentence(&self, from: Millis, to: Millis) -> String {
        let scope = charted(from, to, None);
        let mut charts = self.history(scope);
        charts.slots.retain(|slot| slot.span.from >= from);
        finding(&charts, &self.troubles(scope), &[], &Utc).sentence
    }
}

fn charted(from: Millis, to: Millis, revision: Option<u32>) -> Scope {
    let window = Window { from, to };
    Scope::charted(SeriesQuery { revision, interval: Interval::Day, origin: Origin::Production, window }, NOW)
}

fn with_an_incident_last_week(traffic: Traffic) -> Traffic {
    traffic.changed(TODAY - 10 * DAY, TODAY - 7 * DAY, |n, run| run.has_failed = n % 3 != 0)
}

#[test]
fn an_outage_today_is_not_hidden_by_a_worse_week_before_on_either_screen_or_in_any_window() {
    let traffic = with_an_incident_last_week(Traffic::usual(240.0, TODAY)).then(TODAY + 9 * HOUR, NOW, 32, 25);
    assert_eq!(traffic.concerns(), [Concern::Failing]);
    assert_eq!(traffic.attention(NOW)[0].reason, "25 of the last 32 runs failed");
    for from in [TODAY, NOW - DAY, NOW - 7 * DAY, NOW - 90 * DAY] {
        let sentence = traffic.sentence(from, NOW);
        assert!(sentence.starts_with("25 of the last 32 runs failed. Usually "), "{sentence}");
        assert!(sentence.ends_with("% fail."), "{sentence}");
    }
    let [Trouble::Failing { usual: Some(usual), .. }] = traffic.troubles(Scope::production(NOW))[..] else { panic!() };
    assert!((0.01..0.03).contains(&usual.rate().unwrap()), "the incident is no part of the usual rate");
}

#[test]
fn the_last_runs_all_failing_is_trouble_however_busy_or_quiet_the_agent() {
    for (runs_a_day, last) in [(60_000.0, 30), (2_400.0, 30), (3.0, 9), (0.3, 9)] {
        let traffic = Traffic::usual(runs_a_day, NOW - MINUTE).then(NOW - MINUTE, NOW, last, last);
        assert_eq!(traffic.concerns(), [Concern::Failing], "{runs_a_day} runs a day");
    }
    assert_eq!(
        Traffic::default().then(TODAY, NOW, 6, 6).sentence(START, NOW),
        "6 of the last 6 runs failed, which is 100%."
    );
}

#[test]
fn one_failure_in_three_runs_is_no_trouble() {
    assert_eq!(Traffic::usual(3.0, TODAY).then(TODAY, NOW, 3, 1).concerns(), []);
}

#[test]
fn a_rate_that_has_always_been_high_is_trouble() {
    assert_eq!(Traffic::steady(&mut Rng::with_seed(1), 30.0, 0.3, NOW).concerns(), [Concern::Failing]);
}

#[test]
fn an_incident_that_is_over_is_named_for_a_day_and_then_only_the_weeks_are_compared() {
    let incident =
        |from: Millis| Traffic::usual(240.0, NOW).changed(from, from + 5 * HOUR, |_, run| run.has_failed = true);
    assert_eq!(incident(TODAY + 7 * HOUR).concerns(), [Concern::Recovered]);
    assert!(incident(TODAY + 7 * HOUR).sentence(START, NOW).contains("in an incident that ended by 29 Dec 2026, 1"));
    assert_eq!(incident(TODAY - 3 * DAY + 7 * HOUR).concerns(), [Concern::Rose]);
    assert_eq!(with_an_incident_last_week(Traffic::usual(240.0, NOW)).concerns(), [Concern::Fell]);
}

#[test]
fn a_busy_agent_that_falls_silent_has_stopped_and_a_quiet_one_has_not() {
    for days in [1, 3, 9] {
        let busy = Traffic::usual(240.0, NOW - days * DAY);
        assert_eq!(busy.attention(NOW)[0].reason, "Has stopped", "after {days} days");
        assert!(busy.sentence(NOW - DAY, NOW).starts_with("Has stopped: nothing ran after "));
    }
    assert_eq!(Traffic::usual(0.3, NOW - 3 * DAY).concerns(), []);
}

#[test]
fn a_night_a_weekend_and_a_replaced_revision_are_no_stop() {
    let early = TODAY + 6 * HOUR;
    assert_eq!(Traffic::usual(240.0, early).attention(early), []);

    let mut weekdays = Traffic::usual(240.0, NOW);
    weekdays.0.retain(|run| (run.at / DAY + 3) % 7 < 5);
    assert_eq!(weekdays.attention(TODAY - DAY - HOUR), [], "on Sunday night");

    assert_eq!(Traffic::usual(240.0, NOW - 3 * DAY).troubles(charted(START, NOW, Some(4))), []);
}

#[test]
fn runs_that_take_far_longer_are_trouble_though_none_fails() {
    let slow = |from, to| {
        Traffic::steady(&mut Rng::with_seed(3), 240.0, 0.0, NOW).changed(from, to, |_, run| run.ms = 60_000.0)
    };
    for since in [NOW - 2 * HOUR, NOW - 3 * DAY, NOW - 9 * DAY] {
        assert_eq!(slow(since, NOW).concerns(), [Concern::Slow]);
        assert!(slow(since, NOW).sentence(NOW - DAY, NOW).contains("typically took 60.0 s. Usually they take "));
    }
    assert_eq!(slow(NOW - 4 * DAY, NOW - DAY).concerns(), [], "it is over");
}

#[test]
fn a_sentence_counts_no_run_outside_its_window() {
    let spiked = Traffic::usual(240.0, NOW).changed(TODAY - DAY, TODAY, |_, run| run.has_failed = true);
    assert!(spiked.sentence(TODAY, NOW).starts_with("Errors did not clearly change"));
    assert!(spiked.sentence(TODAY - 3 * DAY, TODAY - DAY).starts_with("Errors did not clearly change"));
}

#[test]
fn at_most_three_of_three_hundred_steady_agents_are_flagged() {
    assert!(false_alarms(100, 300) <= 3);
}

#[test]
fn a_jump_to_half_is_flagged_by_its_twentieth_run() {
    let flagged = (100..140).filter(|seed| runs_until_flagged(*seed, 240.0, 20).is_some()).count();
    assert!(flagged >= 38, "{flagged} of 40");
}
