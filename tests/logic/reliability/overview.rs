//! An agent's last seven days beside the seven before.

use model::reliability::{
    health::AgentHealth,
    statistics::{Failures, RateChange, Trend},
    trouble::Scope,
    view::series_query,
};

use crate::samples::{at, point, series, window};

#[test]
fn the_history_is_fourteen_whole_days_and_today() {
    assert_eq!(Scope::production(at("2026-05-14T09:30")).history().window, window("2026-04-30", "2026-05-14T09:30"));
}

#[test]
fn the_weeks_part_between_the_seventh_day_and_the_eighth() {
    let now = at("2026-05-14T09:30");
    let asked = Scope::production(now).history();
    let hours = [("2026-04-30T23:00", 99), ("2026-05-07T23:00", 10), ("2026-05-08", 20), ("2026-05-08T23:00", 30)];
    let points = hours.map(|(hour, errors)| point(at(hour), 200, errors, 1.0)).to_vec();
    let history = series(asked.interval, asked.window, points);
    let health = AgentHealth::of(&history, Default::default(), Default::default(), now);
    assert_eq!(health.days.iter().map(|day| day.runs).collect::<Vec<_>>(), [400, 0, 0, 0, 0, 0, 0]);
    assert_eq!(health.window, window("2026-05-08", "2026-05-14T09:30"));
    assert_eq!(
        [health.week_before, health.total],
        [(200, 10), (400, 50)].map(|(runs, errors)| Failures { runs, errors })
    );
}

#[test]
fn among_many_agents_a_change_has_to_be_clearer() {
    let verdicts = |errors| {
        let [before, after] = [10, errors].map(|errors| Failures { runs: 200, errors });
        [RateChange::between(before, after).verdict, RateChange::among_many(before, after).verdict]
    };
    assert_eq!(verdicts(24), [Trend::Higher, Trend::NoClearChange]);
    assert_eq!(verdicts(40), [Trend::Higher, Trend::Higher]);
}

#[test]
fn a_row_opens_the_days_that_it_counted() {
    let now = at("2026-05-14T09:30");
    let opened = series_query(&AgentHealth::link_query(AgentHealth::start(now)), now).unwrap();
    assert_eq!(opened.window, window("2026-05-08", "2026-05-14T09:30"));
}
