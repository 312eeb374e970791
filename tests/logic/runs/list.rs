//! What the runs page's URL asks for.

use api::reliability::{Interval, Origin, SeriesQuery, Window};
use model::{
    calendar::{DAY, HOUR},
    route::Params,
    runs::list::{RunsView, bucket_query},
};
use serde_json::json;

use crate::samples::{point, query, series, wire};

fn view(query: &Params) -> RunsView {
    RunsView::parse(query, 9 * DAY).unwrap()
}

/// The query string of each list that the page reads, in order.
fn filters(query: &Params) -> Vec<String> {
    let pagers = view(query).pagers(&"a".into());
    let urls = pagers.iter().map(|pager| pager.next().unwrap().target.url("", &"w".into()).unwrap());
    urls.map(|url| url.split_once('?').unwrap().1.replace("&pageSize=100", "")).collect()
}

fn ten_oclock_bucket(window_from: i64, errors: u32) -> Params {
    let window = Window { from: window_from, to: DAY };
    let series = series(Interval::Hour, window, vec![point(10 * HOUR, 5, errors, 1.0)]);
    let slot = &series.slots[series.index_at(10 * HOUR).unwrap()];
    let chart = SeriesQuery { revision: Some(3), interval: Interval::Hour, origin: Origin::Test, window };
    bucket_query(chart, slot, series.clipped(slot))
}

#[test]
fn a_bucket_lists_its_last_millisecond_and_not_the_next_buckets_first() {
    assert_eq!(filters(&ten_oclock_bucket(0, 0)), ["agentRevision=3&origin=TEST&startTime=36000000&endTime=39599999"]);
}

#[test]
fn a_bucket_that_the_window_cuts_lists_only_the_part_inside() {
    assert_eq!(view(&ten_oclock_bucket(10 * HOUR + 5, 0)).filter.from, Some(10 * HOUR + 5));
}

#[test]
fn a_bucket_with_errors_reads_its_failures_first() {
    let filters = filters(&ten_oclock_bucket(0, 2));
    assert_eq!(filters[0], format!("status=FAILED&{}", filters[1]));
}

#[test]
fn a_chosen_status_is_the_only_list() {
    assert_eq!(
        filters(&query("status=completed&first=failed&slow=500")),
        ["status=COMPLETED&origin=PRODUCTION&minDurationMs=500"]
    );
}

#[test]
fn a_range_ends_now_and_a_bad_link_is_refused() {
    assert_eq!(view(&query("range=7d")).filter.from, Some(2 * DAY));
    assert!(["status=BROKEN", "from=5&to=5", "slow=-1"].iter().all(|text| RunsView::parse(&query(text), 0).is_err()));
}

#[test]
fn runs_with_no_customer_can_be_left_out() {
    let runs = [wire(json!({ "id": "r" })), wire(json!({ "id": "r", "destinations": [{ "participantId": "p" }] }))];
    assert_eq!(runs.map(|run| view(&query("customer=true")).shows(&run)), [false, true]);
}
