//! Searches of conversations and of runs.

use api::{paging::Extent, reliability::Window, topics::Topic};
use model::{
    calendar::DAY,
    runs::list::RunsView,
    search::{
        conversations::{ConversationsView, Matches},
        runs::Searched,
    },
};
use serde_json::json;

use crate::samples::{query, wire};

fn topic(number: i64, goal: &str, state: &str, is_sandbox: bool) -> Topic {
    wire(json!({ "id": number, "goal": goal, "state": state, "isSandbox": is_sandbox, "lastActivityAt": -number }))
}

fn matches(text: &str, hits: &[Topic]) -> Matches {
    Matches::new(ConversationsView::parse(&query(text)).unwrap(), hits)
}

#[test]
fn fewer_than_fifty_hits_are_the_whole_answer() {
    let found =
        matches("q=refund&state=idle", &[topic(1, "Refund", "IDLE", false), topic(2, "Refund", "ACTIVE", false)]);
    assert_eq!((found.extent, found.summary().as_str()), (Extent::Whole, "1 conversation found."));
}

#[test]
fn a_cut_answer_says_so_until_the_list_has_given_the_rest() {
    let all: Vec<Topic> =
        (0..300).map(|n| topic(n, "A  REFUND please", ["IDLE", "ACTIVE"][n as usize % 2], false)).collect();
    let mut found = matches("q=a+refund&state=idle", &all[..50]);
    assert_eq!(found.summary(), "25 conversations so far. The API cut its answer at 50, so there may be more.");
    found.scan(&all[..100], Extent::Cut);
    assert_eq!(found.summary(), "50 conversations so far, after a look at the latest 100. Older ones may match too.");
    found.scan(&[&all[99..], &[topic(900, "A tent", "IDLE", false)]].concat(), Extent::Whole);
    assert_eq!(found.summary(), "150 conversations found.");
    assert!(found.topics.is_sorted_by_key(|topic| std::cmp::Reverse(topic.last_activity_at)));
}

#[test]
fn a_search_whose_list_stalls_is_not_called_whole() {
    let all: Vec<Topic> = (0..100).map(|n| topic(n, "Refund", "IDLE", false)).collect();
    let mut found = matches("q=refund", &all[..50]);
    found.scan(&all, Extent::Stalled);
    assert!(
        found
            .summary()
            .starts_with("100 conversations so far, and there may be more. The API sent the same page twice")
    );
}

#[test]
fn fifty_sandboxes_do_not_hide_their_conversation() {
    let all: Vec<Topic> = (0..51).map(|n| topic(n, "Refund", "IDLE", n < 50)).collect();
    let mut found = matches("q=refund", &all[..50]);
    assert!(found.topics.is_empty() && found.extent == Extent::Cut);
    found.scan(&all, Extent::Whole);
    assert_eq!(found.topics, [all[50].clone().into()]);
}

#[test]
fn a_search_of_runs_covers_the_latest_31_days_that_were_asked_for() {
    let days = |from: Option<i64>, to: Option<i64>| {
        let searched = Searched::within(from.map(|day| day * DAY), to.map(|day| day * DAY), 100 * DAY);
        (searched.window.from / DAY, searched.window.to / DAY, searched.is_cut)
    };
    assert_eq!(days(None, None), (69, 100, false));
    assert_eq!(days(Some(10), None), (69, 100, true));
    assert_eq!(days(Some(10), Some(20)), (10, 20, false));
    assert_eq!(days(Some(90), Some(200)), (90, 100, false));
    assert_eq!(Searched::within(None, None, 100 * DAY).earlier(), Window { from: 38 * DAY, to: 69 * DAY });
}

#[test]
fn a_search_of_runs_always_sends_both_ends_of_its_window() {
    let pagers = RunsView::parse(&query("q=+A-17+&status=FAILED"), 40 * DAY).unwrap().pagers(&"a".into());
    let (from, last) = (9 * DAY, 40 * DAY - 1);
    let url = pagers[0].next().unwrap().target.to_string();
    assert!(
        url.contains(&format!("status=FAILED&origin=PRODUCTION&startTime={from}&endTime={last}&query=A-17&")),
        "{url}"
    );
}

#[test]
fn a_reference_is_searched_without_the_signs_around_it() {
    use model::search::search_words;
    for typed in ["#LF-44282", " # LF-44282.", "“LF-44282”"] {
        assert_eq!(search_words(typed), "LF-44282");
    }
    assert_eq!(search_words("#"), "#");
}

#[test]
fn only_a_uuid_is_looked_up_as_a_runs_id() {
    let id = |words: &str| model::runs::list::RunsView::parse(&query(&format!("q={words}")), 0).unwrap().run_id();
    assert_eq!(id("7F3A91C2-aaaa-4bcd-8def-0123456789ab"), Some("7f3a91c2-aaaa-4bcd-8def-0123456789ab".into()));
    assert_eq!(id("44282"), None);
}

#[test]
fn customers_who_share_a_name_can_be_told_apart() {
    let all = [("a-10001", "Ida"), ("b-20001", "Ida"), ("c-77777", "Ida"), ("d-00001", "Tom")]
        .map(|(id, name)| api::customers::Customer { id: id.into(), display_name: Some(name.into()) });
    let tags = all.each_ref().map(|customer| model::search::customers::tag_among(customer, &all));
    assert_eq!(tags.each_ref().map(Option::as_deref), [Some("10001"), Some("20001"), Some("7777"), None]);
}
