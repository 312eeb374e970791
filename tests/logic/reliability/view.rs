//! What the reliability page's URL asks for.

use api::reliability::{Interval, Origin, SeriesQuery};
use model::reliability::view::{
    carried, ends_now, label, pinned, previous_period, range, series_query, stepped, with_range, with_step,
    with_window, zoomed_out,
};

use crate::samples::{at, query, window};

fn now() -> i64 {
    at("2026-05-31")
}

fn asked(text: &str) -> SeriesQuery {
    series_query(&query(text), now()).unwrap()
}

#[test]
fn a_bare_link_shows_thirty_days_of_production_on_all_revisions() {
    let window = window("2026-05-01", "2026-05-31");
    assert_eq!(asked(""), SeriesQuery { revision: None, interval: Interval::Day, origin: Origin::Production, window });
}

#[test]
fn values_come_in_either_case_and_dates_in_either_form() {
    let window = window("2026-05-01", "2026-05-08");
    let text = format!("revision=3&interval=week&origin=test&from=2026-05-01&to={}", window.to);
    assert_eq!(asked(&text), SeriesQuery { revision: Some(3), interval: Interval::Week, origin: Origin::Test, window });
    assert_eq!(asked("revision=*&range=7D"), asked("from=2026-05-24T02:00+02:00"));
}

#[test]
fn the_interval_follows_the_window_unless_it_was_chosen() {
    let intervals = ["range=24h", "range=90d", "range=52w", "range=52w&interval=HOUR"].map(|text| asked(text).interval);
    assert_eq!(intervals, [Interval::Hour, Interval::Day, Interval::Week, Interval::Hour]);
}

#[test]
fn a_bad_link_says_what_is_wrong() {
    for (text, part) in [
        ("interval=MONTH", "It must be HOUR, DAY or WEEK"),
        ("revision=-1", "It must be a number or *"),
        ("range=0d", "such as 24h"),
        ("range=9223372036854775807w", "such as 24h"),
        ("range=99999999999999999d", "It must be a length"),
        ("from=2026-02-30", "ISO date"),
        ("from=yesterday", "It must be an ISO date"),
        ("to=9223372036854775807", "ISO date"),
        ("from=2026-05-02&to=2026-05-02", "“From” is not before “to”"),
        ("from=2000-01-01&interval=HOUR", "100,000"),
    ] {
        assert!(series_query(&query(text), now()).unwrap_err().contains(part), "{text}");
    }
}

#[test]
fn a_range_and_dates_replace_each_other() {
    let dated = with_window(query("range=7d&origin=TEST"), window("2026-05-01", "2026-05-02"));
    assert_eq!((range(&dated), ends_now(&dated, now())), (None, false));
    assert_eq!(with_range(dated, "24h"), query("origin=TEST&range=24h"));
    assert!(ends_now(&query("range=7d"), now()));
}

#[test]
fn stepping_and_zooming_out_never_pass_the_present() {
    let asked = asked("from=2026-05-26&to=2026-05-30");
    assert_eq!(stepped(asked, -1, now()), window("2026-05-24", "2026-05-28"));
    assert_eq!(stepped(asked, 1, now()), window("2026-05-27", "2026-05-31"));
    assert_eq!(zoomed_out(asked, now()), window("2026-05-23", "2026-05-31"));
}

#[test]
fn the_previous_period_is_as_long_as_the_part_that_has_happened() {
    assert_eq!(
        previous_period(asked("from=2026-05-29&to=2026-06-20"), now()).window,
        window("2026-05-27", "2026-05-29")
    );
}

#[test]
fn a_step_that_reaches_the_present_goes_on_following_it() {
    let zoomed = |text| with_step(query(text), zoomed_out(asked(text), now()), now());
    assert_eq!(zoomed("range=30d"), query("range=60d"));
    assert_eq!(zoomed("range=6h"), query("range=12h"));
    assert_eq!(range(&zoomed("from=2026-05-01&to=2026-05-03")), None);

    let a_minute_later = now() + 60_000;
    assert_eq!(with_step(query(""), asked("range=24h").window, a_minute_later), query("range=24h"));
    assert_eq!(
        ["24h", "60d", "2W"].map(|range| label(Some(range), (None, None), &model::calendar::Utc)),
        ["Last 24 hours", "Last 60 days", "Last 14 days"]
    );
}

#[test]
fn a_pinned_link_asks_for_the_same_series_on_a_later_day() {
    for text in ["", "range=7d&origin=TEST&revision=3", "from=2026-05-20", "from=2026-05-01&to=2026-05-03"] {
        let link = pinned(query(text), asked(text).window, now());
        assert_eq!(series_query(&link, at("2026-07-01")), Ok(asked(text)), "{text}");
    }
    let ahead = pinned(query(""), window("2026-05-30", "2026-06-09"), now());
    assert_eq!(series_query(&ahead, at("2026-07-01")).unwrap().window, window("2026-05-30", "2026-05-31"));
}

#[test]
fn a_pinned_link_keeps_its_buckets_and_its_page() {
    let now = at("2026-05-15T09:30");
    let zoomed = query("from=2026-05-01&to=2026-05-16&page=3");
    let shown = series_query(&zoomed, now).unwrap();
    let pinned = pinned(zoomed, shown.window, now);
    assert_eq!((series_query(&pinned, now).unwrap().interval, pinned.page()), (Interval::Day, 3));
}

#[test]
fn a_range_too_short_for_the_interval_goes_back_to_auto() {
    let interval = |range| with_range(query("from=0&interval=DAY"), range).get("interval").map(str::to_owned);
    assert_eq!([interval("24h"), interval("7d")], [None, Some("DAY".into())]);
}

#[test]
fn the_default_window_goes_along_to_the_other_tabs() {
    assert_eq!(carried(&query("revision=5&view=table")), query("revision=5&range=30d"));
    assert_eq!(carried(&query("from=0")), query("from=0"));
}
