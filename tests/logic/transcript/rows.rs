//! Order, authors and episodes.

use api::ids::MessageId;
use model::transcript::rows::{Row, Rows};
use serde_json::{Value, json};

use crate::samples::{message, rows};

fn ids(rows: &Rows) -> Vec<i64> {
    rows.iter().map(|row| row.id.0).collect()
}

fn row(author: &str, role: &str) -> Row {
    message(1, author, "Ida at 2026-05-02 09:30:\nHi", json!({ "role": role, "createdAt": 9, "occurredAt": 5 })).into()
}

#[test]
fn rows_are_in_the_order_of_their_numbers_whatever_their_times() {
    let page =
        [(100, 50), (102, 1), (99, 50), (101, 50)].map(|(id, at)| message(id, "AGENT", "", json!({ "createdAt": at })));
    assert_eq!(ids(&rows(page.into())), [99, 100, 101, 102]);
}

#[test]
fn a_row_on_two_pages_is_shown_once() {
    let page = |ids: [i64; 2]| ids.map(|id| message(id, "AGENT", "", Value::Null)).into();
    let mut rows = rows(page([4, 3]));
    assert_eq!((rows.add(page([3, 2])), ids(&rows)), (vec![0], vec![2, 3, 4]));
    assert!(rows.starts_after(MessageId(1)) && !rows.starts_after(MessageId(2)));
}

#[test]
fn the_author_and_not_the_role_says_who_wrote() {
    let labels =
        ["AGENT", "HUMAN_OPERATOR", "UNSPECIFIED", "ROBOT"].map(|author| row(author, "ASSISTANT").author_label());
    assert_eq!(labels, ["Agent", "Colleague", "Unknown author", "Unknown author"]);
}

#[test]
fn only_a_customers_row_is_unframed_and_it_shows_when_it_occurred() {
    let customer = row("PARTICIPANT", "user");
    assert_eq!((customer.sender.as_deref(), customer.text.as_str(), customer.at), (Some("Ida"), "Hi", Some(5)));
    assert!(row("AGENT", "assistant").text.starts_with("Ida at"));
}

#[test]
fn only_rows_outside_an_exchange_refuse_a_fork() {
    let refuses = |(author, role)| row(author, role).fork_obstacle().is_some();
    assert_eq!([("PARTICIPANT", "user"), ("AGENT", "assistant"), ("", "assistant")].map(refuses), [false; 3]);
    assert_eq!([("PLATFORM", "user"), ("HUMAN_OPERATOR", "assistant"), ("", "tool")].map(refuses), [true; 3]);
}

#[test]
fn a_new_session_starts_an_episode_and_a_row_with_none_does_not() {
    let page = (1..)
        .zip(["a", "", "a", "", "b"])
        .map(|(id, episode)| message(id, "AGENT", "", json!({ "sessionId": episode })));
    let rows = rows(page.collect());
    let changes: Vec<_> = (0..5).filter_map(|index| Some((index, rows.episode_change_below(index)?))).collect();
    assert_eq!(changes, [(3, ("a".into(), "b".into()))]);
}
