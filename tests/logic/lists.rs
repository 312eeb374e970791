//! Lists that take several pages, read from a server that pages by offset.

use std::future::ready;

use api::{
    agents,
    client::Client,
    paging::{Extent, MOST_PAGES},
};
use engine::lists::{
    conversations::{ConversationSearch, hits},
    failed_runs::FailedRuns,
    listing::Listing,
};
use model::{
    calendar::DAY, failures::view::FailuresView, format::shortfall, runs::list::RunsView,
    search::conversations::ConversationsView,
};
use serde_json::{Value, json};

use crate::{
    rig::{
        Rig,
        http::{Asked, ok},
    },
    samples::query,
};

fn rows(count: usize, row: impl Fn(usize) -> Value) -> Vec<Value> {
    (0..count).map(row).collect()
}

fn page_of(rows: &[Value], asked: &Asked) -> Value {
    let start = asked.param("pageToken").map_or(0, |token| token.parse().unwrap());
    let end = rows.len().min(start + 100);
    let token = (end < rows.len()).then(|| end.to_string());
    json!({ "items": rows[start..end], "nextPageToken": token, "totalCount": rows.len() })
}

/// The rows that have the value which the request asks for under `key`, or all if it asks for none.
fn filtered(rows: &[Value], asked: &Asked, key: &str) -> Vec<Value> {
    rows.iter().filter(|row| asked.param(key).is_none_or(|wanted| row[key] == wanted)).cloned().collect()
}

fn client(rig: &Rig, answer: impl Fn(&Asked) -> Value + 'static) -> Client {
    Client::new(rig.connection(move |asked| ready(ok(&answer(&asked)))))
}

#[test]
fn a_list_that_passes_200_pages_keeps_what_was_read_and_names_the_limit() {
    let rig = Rig::new();
    let client = client(&rig, |asked| match asked.param("pageToken") {
        None => json!({ "items": [{ "id": "first" }], "nextPageToken": "x" }),
        Some(token) => json!({ "items": [], "nextPageToken": format!("{token}x") }),
    });
    let list = rig.finish(async move { client.up_to_the_limit(agents::list()).await }).unwrap();
    assert_eq!(list[0].name(), "first");
    assert!(shortfall(&list, "agents").unwrap().contains("limit of 200 pages. Only its first 1 are known"));
    assert_eq!(rig.requests.borrow().len(), MOST_PAGES);
}

#[test]
fn a_failed_first_list_counts_the_whole_bucket_and_lists_each_run_once() {
    let rig = Rig::new();
    let runs = rows(250, |n| json!({ "id": n, "status": if n % 5 == 0 { "FAILED" } else { "COMPLETED" } }));
    let client = client(&rig, move |asked| page_of(&filtered(&runs, asked, "status"), asked));
    let pagers = RunsView::parse(&query("first=failed"), DAY).unwrap().pagers(&"a".into());
    let mut listing = rig.finish(Listing::new(pagers, |_| true).with_more(client.clone())).unwrap();
    assert_eq!((listing.rows.len(), listing.total(), listing.extent()), (50, Some(250), Extent::Cut));
    for _ in 0..3 {
        listing = rig.finish(listing.with_more(client.clone())).unwrap();
    }
    assert_eq!((listing.rows.len(), listing.extent()), (250, Extent::Whole));
}

#[test]
fn a_listing_whose_first_part_stalls_is_never_whole() {
    let rig = Rig::new();
    let client = client(&rig, |asked| match asked.param("status") {
        Some(_) => json!({ "items": [{ "id": 1 }], "nextPageToken": "same", "totalCount": 9 }),
        None => json!({ "items": [{ "id": 2 }] }),
    });
    let pagers = RunsView::parse(&query("first=failed"), DAY).unwrap().pagers(&"a".into());
    let listing = rig.finish(Listing::new(pagers, |_| true).with_more(client)).unwrap();
    assert_eq!((listing.rows.len(), listing.extent()), (2, Extent::Stalled));
}

fn failed_runs(answer: impl Fn(&Asked) -> Value + 'static) -> FailedRuns {
    let rig = Rig::new();
    let view = FailuresView::parse(&query("range=7d"), 100 * DAY).unwrap();
    rig.finish(FailedRuns::read(client(&rig, answer), "a".into(), view, 100 * DAY, drop)).unwrap()
}

#[test]
fn failed_runs_stop_at_ten_thousand_and_say_so() {
    let of = |count| {
        let runs = rows(count, |n| json!({ "id": n }));
        failed_runs(move |asked| page_of(&runs, asked))
    };
    assert_eq!(of(10_000).shortfall(), None);
    assert!(of(10_150).shortfall().unwrap().starts_with("Only the latest 10,000 of 10,150 runs are counted: a list"));
}

#[test]
fn failed_runs_that_stall_blame_the_api_and_not_the_limit() {
    let list = failed_runs(|_| json!({ "items": [{ "id": 1 }], "nextPageToken": "same", "totalCount": 9 }));
    assert!(
        list.shortfall()
            .unwrap()
            .starts_with("Only the latest 1 of 9 runs are counted. The API sent the same page twice")
    );
}

/// The summary after the API's own hits, and after each further search until the answer is whole.
fn searched(params: &str, topics: Vec<Value>) -> Vec<String> {
    let rig = Rig::new();
    let client = client(&rig, move |asked| match asked.param("query") {
        Some(words) => {
            let hits = topics.iter().filter(|topic| topic["goal"].as_str().unwrap().contains(words));
            json!({ "items": hits.take(50).collect::<Vec<_>>() })
        }
        None => page_of(&filtered(&topics, asked, "state"), asked),
    });
    let asked = ConversationsView::parse(&query(params)).unwrap();
    rig.finish(async move {
        let agent = "a".into();
        let first = client.get(hits(&agent, &asked).unwrap()).await.unwrap();
        let mut search = ConversationSearch::from_hits(&agent, asked, &first.items);
        let mut summaries = vec![search.matches.summary()];
        while search.matches.extent == Extent::Cut {
            search = search.searched_further(client.clone()).await.unwrap();
            summaries.push(search.matches.summary());
        }
        summaries
    })
}

#[test]
fn a_search_with_a_state_gives_every_match_and_not_only_those_among_the_first_fifty() {
    let topic = |n: usize| {
        let state = if n.is_multiple_of(5) { "IDLE" } else { "RESOLVED" };
        let goal = ["A tent", "A refund"][n % 2];
        json!({ "id": n, "goal": goal, "state": state })
    };
    assert_eq!(searched("q=refund&state=IDLE", rows(600, topic))[1..], ["60 conversations found."]);
}
