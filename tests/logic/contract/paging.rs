//! Which page comes next, when to stop, and whether the list is then whole.

use std::{future::ready, ops::Range};

use api::{
    agents::{self, Agent},
    approvals,
    client::Client,
    error::ApiError,
    paging::{Extent, MOST_PAGES, Pager},
};
use serde_json::{Value, json};

use crate::{
    rig::{Rig, http::ok},
    samples::wire,
};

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
        !after(&tokens.iter().map(|token| json!({ "nextPageToken": token })).collect::<Vec<_>>()).has_more()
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

/// The extent and the length of a list whose pages hold these rows and name these tokens.
fn outcome(pages: &[(Range<u32>, &str)], total: Option<u64>) -> (Extent, usize) {
    let mut pager = agents::list();
    let rows = pages.iter().flat_map(|(ids, token)| pager.accept(wire(page(ids.clone(), token, total)))).count();
    (pager.extent(), rows)
}

fn page(ids: Range<u32>, token: &str, total: Option<u64>) -> Value {
    let items: Vec<Value> = ids.map(|id| json!({ "id": id })).collect();
    json!({ "items": items, "nextPageToken": token, "totalCount": total })
}

#[test]
fn a_complete_list_whose_last_token_repeats_is_whole() {
    for has_total in [true, false] {
        let check = |pages: &[(Range<u32>, &str)], length: usize| {
            assert_eq!(outcome(pages, has_total.then_some(length as u64)), (Extent::Whole, length), "{pages:?}");
        };
        check(&[(0..0, "a"), (0..0, "a")], 0);
        check(&[(0..3, "a"), (0..3, "a")], 3);
        check(&[(0..100, "a"), (0..0, "a")], 100);
        check(&[(0..100, "a"), (100..150, "a")], 150);
        check(&[(0..100, "a"), (100..150, "b"), (100..150, "b")], 150);
    }
}

#[test]
fn a_total_says_whether_a_repeated_token_hides_rows() {
    let twice = [(0..1, "a"), (0..1, "a")];
    assert_eq!(outcome(&twice, Some(0)), (Extent::Whole, 1));
    assert_eq!(outcome(&twice, Some(400)), (Extent::Stalled, 1));
    assert_eq!(outcome(&[(0..100, "a"), (100..200, "a")], Some(200)), (Extent::Whole, 200));
    // A row that came twice does not stand in for one that never came.
    assert_eq!(outcome(&[(0..100, "a"), (99..199, "b"), (99..199, "b")], Some(200)).0, Extent::Stalled);
}

#[test]
fn without_a_total_a_full_page_that_repeats_a_token_may_hide_rows() {
    assert_eq!(outcome(&[(0..100, "a"), (0..100, "a")], None), (Extent::Stalled, 100));
    assert_eq!(outcome(&[(0..100, "a"), (100..200, "a")], None), (Extent::Stalled, 200));
    assert_eq!(outcome(&[(0..100, "a"), (100..200, "b"), (0..100, "a")], None), (Extent::Stalled, 200));
    // This server sends ten rows at most.
    assert_eq!(outcome(&[(0..10, "a"), (10..20, "a")], None), (Extent::Stalled, 20));
}

#[test]
fn lists_that_are_read_as_one_are_whole_only_if_each_is() {
    let others = [Extent::Whole, Extent::Cut, Extent::Stalled];
    assert_eq!(others.map(|other| Extent::Whole.and(other)), others);
    assert_eq!(others.map(|other| Extent::Stalled.and(other)), [Extent::Stalled, Extent::Cut, Extent::Stalled]);
}

/// How many pending approvals a client finds, where `answer` is given the token that is asked for.
fn pending_approvals(rig: &Rig, answer: impl Fn(Option<&str>) -> Value + 'static) -> Result<usize, ApiError> {
    let client = Client::new(rig.connection(move |asked| ready(ok(&answer(asked.param("pageToken"))))));
    rig.finish(async move { Ok(client.all(approvals::pending(&"a".into())).await?.len()) })
}

#[test]
fn an_approval_on_a_page_that_names_itself_is_found_or_the_list_is_called_incomplete() {
    for total in [Some(150), None] {
        let names_itself = move |token: Option<&str>| page(if token.is_some() { 100..150 } else { 0..100 }, "a", total);
        assert_eq!(pending_approvals(&Rig::new(), names_itself), Ok(150));
        assert_eq!(pending_approvals(&Rig::new(), move |_| page(0..100, "a", total)), Err(ApiError::StalledList));
    }
}

#[test]
fn a_list_that_never_ends_is_cut_at_the_limit() {
    let rig = Rig::new();
    let endless = |token: Option<&str>| page(0..1, &format!("{}x", token.unwrap_or_default()), None);
    assert_eq!(pending_approvals(&rig, endless), Err(ApiError::TooManyPages));
    assert_eq!(rig.requests.borrow().len(), MOST_PAGES);
}
