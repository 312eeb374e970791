//! From a run to its row.

use api::{ids::Id, topics::Message};
use model::{
    calendar::{DAY, SECOND},
    route::Query,
    runs::locate::Locator,
};
use serde_json::json;

use crate::samples::{message, query, wire};

const START: i64 = 100 * DAY;

fn locator() -> Locator {
    Locator::new(&wire(json!({ "id": "r", "startTime": START })))
}

fn row(id: i64, author: &str, seconds: i64, run: &str) -> Message {
    message(id, author, "", json!({ "createdAt": START + seconds * SECOND, "executionRecordId": run }))
}

fn found(page: Vec<Message>) -> Option<Query> {
    let mut locator = locator();
    locator.look(&"t".into(), page);
    locator.best().map(|place| place.query())
}

#[test]
fn a_run_leads_to_the_first_row_that_it_wrote() {
    let page = vec![
        row(4, "AGENT", 9, "other"),
        row(3, "AGENT", 5, "r"),
        row(2, "AGENT", 4, "r"),
        row(1, "PARTICIPANT", -1, "r"),
    ];
    assert_eq!(found(page), Some(query("message=2")));
}

#[test]
fn a_run_with_no_reply_leads_to_the_turn_just_before_it_and_rides_along_in_the_link() {
    let page = vec![
        row(4, "PARTICIPANT", 30, ""),
        row(3, "PLATFORM", 0, ""),
        row(2, "PARTICIPANT", -1, ""),
        row(1, "PARTICIPANT", -60, ""),
    ];
    assert_eq!(found(page), Some(query("message=2&run=r")));
}

#[test]
fn a_turn_from_long_before_is_no_match() {
    assert_eq!(found(vec![row(1, "PARTICIPANT", -3_600, "")]), None);
}

#[test]
fn the_search_pages_on_only_until_a_match_or_the_past() {
    let goes_on = |row| locator().look(&"t".into(), vec![row]);
    assert_eq!(
        [row(1, "AGENT", 900, ""), row(1, "AGENT", 5, "r"), row(1, "AGENT", -900, "")].map(goes_on),
        [true, false, false]
    );
}

#[test]
fn the_topic_that_was_open_comes_first_and_a_sandbox_never() {
    let topic = |id: &str, from: i64, to: i64| {
        wire(json!({ "id": id, "createdAt": from * DAY, "lastActivityAt": to * DAY, "isSandbox": id == "fork" }))
    };
    let topics = vec![topic("later", 102, 103), topic("fork", 99, 101), topic("open", 99, 101), topic("old", 1, 2)];
    assert_eq!(locator().candidates(topics), ["open", "later", "old"].map(Id::from));
}
