//! From a run to its row.

use api::{
    ids::Id,
    reliability::Origin,
    topics::{Message, Topic},
};
use model::{
    calendar::{DAY, SECOND},
    route::Params,
    runs::locate::Locator,
};
use serde_json::{Value, json};

use crate::samples::{message, query, wire};

const START: i64 = 100 * DAY;

fn locator() -> Locator {
    Locator::new(&wire(json!({ "id": "r", "startTime": START })), Origin::Production)
}

fn row(id: i64, author: &str, seconds: i64, run: &str) -> Message {
    message(id, author, "", json!({ "createdAt": START + seconds * SECOND, "executionRecordId": run }))
}

fn found(page: Vec<Message>) -> Option<Params> {
    let mut locator = locator();
    locator.look(&"t".into(), page);
    locator.best().ok().map(|place| place.query())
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

fn turn(id: i64, ms: i64) -> Message {
    message(id, "PARTICIPANT", "", json!({ "createdAt": START + ms }))
}

fn topic(id: &str) -> Topic {
    wire(json!({ "id": id, "createdAt": START, "lastActivityAt": START, "isSandbox": id == "sandbox" }))
}

/// Each topic holds the same rows.
fn found_for(mut run: Value, origin: Origin, topics: &[&str], page: &[Message]) -> Option<Id> {
    (run["id"], run["startTime"]) = (json!("r"), json!(START));
    let mut locator = Locator::new(&wire(run), origin);
    for topic in locator.candidates(topics.iter().copied().map(topic).collect()) {
        locator.look(&topic, page.to_vec());
    }
    locator.best().ok().map(|place| place.topic)
}

#[test]
fn no_turn_started_a_run_that_a_schedule_a_call_or_another_run_did() {
    let is_found = |run| found_for(run, Origin::Production, &["real"], &[turn(1, -480 * SECOND)]).is_some();
    let others = [
        json!({ "trigger": { "kind": "SCHEDULER" } }),
        json!({ "trigger": { "type": "API" } }),
        json!({ "runType": "CONSULT" }),
    ];
    assert_eq!(others.map(is_found), [false; 3]);
    assert!(is_found(json!({ "trigger": { "kind": "CONNECTOR" }, "runType": "ROOT" })));
}

#[test]
fn a_turn_before_the_run_beats_a_nearer_one_after_it_unless_it_is_stale() {
    assert_eq!(found(vec![turn(2, 500), turn(1, -3 * SECOND)]), Some(query("message=1&run=r")));
    for stale in [40, 480] {
        assert_eq!(found(vec![turn(2, 500), turn(1, -stale * SECOND)]), Some(query("message=2&run=r")));
    }
}

#[test]
fn a_turn_that_names_another_run_or_was_answered_already_is_not_chosen() {
    assert_eq!(found(vec![row(1, "PARTICIPANT", -1, "other")]), None);
    assert_eq!(found(vec![row(2, "PARTICIPANT", -1, "other"), turn(1, -480 * SECOND)]), None);
    assert_eq!(
        found(vec![row(3, "PARTICIPANT", -1, "other"), row(2, "AGENT", -20, "old"), turn(1, -30 * SECOND)]),
        None
    );
    // A later run may answer the turn that this one failed at.
    assert_eq!(found(vec![row(2, "AGENT", 20, "retry"), turn(1, -SECOND)]), Some(query("message=1&run=r")));
}

#[test]
fn a_test_run_leads_to_a_row_that_names_it_and_never_to_the_customers_real_turn() {
    let turn = [turn(1, -SECOND)];
    assert_eq!(found_for(json!({}), Origin::Test, &["real", "sandbox"], &turn), None);
    assert_eq!(found_for(json!({}), Origin::Test, &["sandbox"], &[row(1, "AGENT", 2, "r")]), Some("sandbox".into()));
    assert_eq!(found_for(json!({}), Origin::Unknown, &["real", "sandbox"], &turn), None);
    assert_eq!(found_for(json!({}), Origin::Unknown, &["real"], &turn), Some("real".into()));
}
