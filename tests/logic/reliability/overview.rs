//! An agent's last seven days beside the seven before.

use api::reliability::Timeseries;
use model::reliability::{
    health::AgentHealth,
    series::Series,
    statistics::{Failures, Trend},
};

use crate::samples::{at, point, window};

#[test]
fn the_query_asks_for_fourteen_days_of_which_only_today_is_cut() {
    assert_eq!(AgentHealth::query(at("2026-05-14T09:30")).window, window("2026-05-01", "2026-05-14T09:30"));
}

#[test]
fn the_weeks_part_between_the_seventh_day_and_the_eighth() {
    let now = at("2026-05-14T09:30");
    let query = AgentHealth::query(now);
    let points = vec![point(at("2026-05-07"), 200, 10, 1.0), point(at("2026-05-08"), 200, 30, 1.0)];
    let response = Timeseries { interval: query.interval, window: query.window, points };
    let health = AgentHealth::of(&Series::fill(&response, query.interval, now).unwrap());
    assert_eq!(health.days.iter().map(|day| day.runs).collect::<Vec<_>>(), [200, 0, 0, 0, 0, 0, 0]);
    assert_eq!(health.from, AgentHealth::start(now));
    assert_eq!((health.total, health.change.verdict), (Failures { runs: 200, errors: 30 }, Trend::Higher));
}

#[test]
fn a_row_opens_the_days_that_it_counted() {
    let now = at("2026-05-14T09:30");
    let opened =
        model::reliability::view::series_query(&AgentHealth::link_query(AgentHealth::start(now)), now).unwrap();
    let counted = window("2026-05-08", "2026-05-14T09:30");
    assert_eq!(opened, api::reliability::SeriesQuery { window: counted, ..AgentHealth::query(now) });
}
