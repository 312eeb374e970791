//! Which page comes next, and when to stop.

use api::{
    agents::{self, Agent},
    paging::Pager,
};
use serde_json::{Value, json};

use crate::samples::wire;

fn after(pages: &[Value]) -> Pager<Agent> {
    let mut pager = agents::list();
    for page in pages {
        pager.accept(wire(page.clone()));
    }
    pager
}

#[test]
fn the_last_token_is_null_empty_or_absent() {
    for page in [json!({ "nextPageToken": null, "items": null }), json!({ "nextPageToken": "" }), json!({})] {
        assert!(after(&[page]).next().is_none());
    }
}

#[test]
fn the_next_page_is_asked_for_until_it_arrives() {
    let pager = after(&[json!({ "nextPageToken": "a+/=" })]);
    let url = || pager.next().unwrap().target.url("", &"w".into()).unwrap();
    assert_eq!([url(), url()], ["/v1/tenants/w/agents?pageSize=100&pageToken=a%2B%2F%3D"; 2]);
}

#[test]
fn paging_stops_at_a_token_that_came_before() {
    let is_finished = |tokens: &[&str]| {
        after(&tokens.iter().map(|token| json!({ "nextPageToken": token })).collect::<Vec<_>>()).is_finished()
    };
    assert!(is_finished(&["a", "a"]) && is_finished(&["a", "b", "a"]) && !is_finished(&["a", "b"]));
}

#[test]
fn a_total_outlasts_a_page_without_one() {
    assert_eq!(
        after(&[json!({ "nextPageToken": "a", "totalCount": 150 }), json!({ "totalCount": 0 })]).total,
        Some(150)
    );
}

#[test]
fn the_page_that_repeats_a_token_is_dropped() {
    let page = json!({ "items": [{ "id": "a" }], "nextPageToken": "same" });
    let mut pager = agents::list();
    assert_eq!([(); 2].map(|()| pager.accept(wire(page.clone())).len()), [1, 0]);
}

#[test]
fn a_repeated_token_is_the_end_unless_the_total_says_that_rows_are_missing() {
    let ending = |total: u64| {
        let page = json!({ "items": [{ "id": "a" }], "nextPageToken": "same", "totalCount": total });
        let pager = after(&[page.clone(), page]);
        (pager.has_read_all(), pager.is_stalled())
    };
    assert_eq!([0, 1, 400].map(ending), [(true, false), (true, false), (false, true)]);
}
