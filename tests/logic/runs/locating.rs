//! The reads that lead from a run to its row, and what is said when they find none.

use std::future::ready;

use api::client::Client;
use engine::locate::locate;
use model::{
    calendar::{DAY, SECOND},
    runs::locate::{MOST_MESSAGE_PAGES, NoPlace},
};
use serde_json::{Value, json};

use crate::{
    rig::{
        Rig,
        http::{Asked, ok},
    },
    samples::wire,
};

const START: i64 = 100 * DAY;

/// A customer's run, and the server's lists. By default an unanswered turn lies just before the run.
struct Setting {
    trigger: &'static str,
    origin: &'static str,
    topics: fn(&Asked) -> Value,
    messages: fn(&Asked) -> Value,
}

const USUAL: Setting = Setting {
    trigger: "CONNECTOR",
    origin: "PRODUCTION",
    topics: |_| json!({ "items": [{ "id": "t" }] }),
    messages: |_| json!({ "items": [{ "id": "7", "author": "PARTICIPANT", "createdAt": START - SECOND }] }),
};

fn found(rig: &Rig, setting: Setting) -> Result<i64, NoPlace> {
    let run = json!({
        "id": "r", "startTime": START, "trigger": { "kind": setting.trigger }, "destinations": [{ "participantId": "p" }],
    });
    let listed = run.clone();
    let client = Client::new(rig.connection(move |asked| {
        ready(ok(&match asked.segments()[2..] {
            ["executionRecords"] if asked.param("origin") == Some(setting.origin) => json!({ "items": [listed] }),
            ["executionRecords"] => json!({}),
            ["topics"] => (setting.topics)(&asked),
            _ => (setting.messages)(&asked),
        }))
    }));
    rig.finish(locate(client, "a".into(), wire(run))).unwrap().map(|place| place.message.0)
}

fn endless(asked: &Asked) -> Value {
    json!({ "nextPageToken": format!("{}x", asked.param("pageToken").unwrap_or_default()) })
}

fn stalled(_: &Asked) -> Value {
    json!({ "nextPageToken": "same", "totalCount": 400 })
}

#[test]
fn a_failed_run_leads_to_the_turn_before_it() {
    assert_eq!(found(&Rig::new(), USUAL), Ok(7));
}

#[test]
fn a_scheduled_run_is_not_given_a_customers_turn() {
    let why = found(&Rig::new(), Setting { trigger: "SCHEDULER", ..USUAL }).unwrap_err();
    assert!(why.to_string().contains("No customer message started this run"));
}

#[test]
fn a_test_run_is_not_given_the_customers_real_turn() {
    let why = found(&Rig::new(), Setting { origin: "TEST", ..USUAL }).unwrap_err();
    assert!(why.to_string().starts_with("No conversation was found for this run. It is a test run"));
}

#[test]
fn only_a_search_of_whole_lists_says_that_no_row_names_the_run() {
    let why = |setting| found(&Rig::new(), setting).unwrap_err();
    assert_eq!(why(Setting { messages: |_| json!({}), ..USUAL }), NoPlace::NotFound);
    assert_eq!(why(Setting { messages: stalled, ..USUAL }), NoPlace::Stalled);
    assert_eq!(why(Setting { topics: stalled, ..USUAL }), NoPlace::Stalled);
    assert_eq!(why(Setting { topics: endless, ..USUAL }), NoPlace::OverLimit);
}

#[test]
fn a_conversation_that_never_ends_is_read_for_thirty_pages() {
    let rig = Rig::new();
    assert_eq!(found(&rig, Setting { messages: endless, ..USUAL }), Err(NoPlace::OverLimit));
    let pages = rig.requests.borrow().iter().filter(|asked| asked.path.ends_with("/messages")).count();
    assert_eq!([pages, MOST_MESSAGE_PAGES], [30; 2]);
}
