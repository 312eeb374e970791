//! Round ticks for both axes.

use api::reliability::Interval::{self, *};
use model::{
    calendar::{Utc, Zone},
    chart::{
        plot::Chart,
        ticks::{time_ticks, value_ticks},
    },
};

use crate::{
    samples::{series, window},
    zones::{KOLKATA, LOS_ANGELES_IN_SUMMER, NewYork},
};

#[track_caller]
fn check_values(chart: Chart, highest: f64, expected: &str) {
    assert_eq!(value_ticks(chart, highest).into_iter().map(|(_, label)| label).collect::<Vec<_>>().join("|"), expected);
}

#[track_caller]
fn check_times(interval: Interval, [from, to]: [&str; 2], zone: &dyn Zone, expected: &str) {
    let ticks = time_ticks(&series(interval, window(from, to), Vec::new()), zone, 4);
    assert_eq!(ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join("|"), expected);
}

#[test]
fn values_are_round_start_at_zero_and_name_their_unit() {
    check_values(Chart::Runs, 3_700.0, "0|1,000|2,000|3,000|4,000");
    check_values(Chart::ErrorRate, 1.0, "0%|25%|50%|75%|100%");
    check_values(Chart::ErrorRate, 0.003, "0%|0.1%|0.2%|0.3%");
    check_values(Chart::Duration, 700.0, "0 ms|200 ms|400 ms|600 ms|800 ms");
    check_values(Chart::Duration, 900.0, "0 s|0.25 s|0.5 s|0.75 s|1 s");
    check_values(Chart::Duration, 1_400.0, "0 s|0.5 s|1 s|1.5 s");
}

#[test]
fn a_count_has_no_fractional_tick() {
    check_values(Chart::Runs, 1.0, "0|1");
    check_values(Chart::Runs, 9.0, "0|5|10");
    check_values(Chart::Runs, 0.0, "0|1|2|3|4");
}

#[test]
fn hours_follow_the_readers_clock() {
    check_times(Hour, ["2026-05-02", "2026-05-03"], &Utc, "2 May|06:00|12:00|18:00");
    check_times(Hour, ["2026-05-02", "2026-05-03"], &KOLKATA, "06:00|12:00|18:00|3 May");
}

#[test]
fn the_hour_that_the_clocks_skip_has_no_tick() {
    check_times(Hour, ["2026-03-08T05:00", "2026-03-08T09:00"], &NewYork, "8 Mar|01:00|03:00|04:00");
}

#[test]
fn days_are_the_servers_in_any_zone() {
    check_times(Day, ["2026-06-28", "2026-07-01"], &LOS_ANGELES_IN_SUMMER, "28 Jun|29 Jun|30 Jun");
}

#[test]
fn long_windows_are_marked_by_month() {
    check_times(Day, ["2026-01-01", "2026-11-01"], &Utc, "Jan 2026|Apr 2026|Jul 2026|Oct 2026");
}
