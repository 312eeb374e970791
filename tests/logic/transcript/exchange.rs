//! What production did at the forked turn.

use api::ids::MessageId;
use model::transcript::exchange::Exchange;
use serde_json::json;

use crate::samples::{message, rows};

/// Author, text, run and episode. Ids count from 0.
type Line = [&'static str; 4];

const QUESTION: Line = ["PARTICIPANT", "Where?", "", "e"];
const ANSWER: Line = ["AGENT", "Here", "r", "e"];

fn exchange(lines: &[Line], anchor: i64, linked_run: Option<&str>) -> Exchange {
    let page = (0..).zip(lines).map(|(id, [author, text, run, episode])| {
        message(id, author, text, json!({ "executionRecordId": run, "sessionId": episode }))
    });
    Exchange::at(&rows(page.collect()), MessageId(anchor), linked_run.map(Into::into))
}

#[test]
fn the_question_and_each_part_of_its_answer_give_the_same_exchange() {
    let lines = [
        QUESTION,
        ANSWER,
        ["AGENT", "Or there", "r", "e"],
        ["PARTICIPANT", "Thanks", "", "e"],
        ["AGENT", "Bye", "r2", "e"],
    ];
    let expected = Exchange {
        reply: Some("Here\n\nOr there".into()),
        run: Some("r".into()),
        later_messages: vec!["Thanks".into()],
        other_runs: vec!["r2".into()],
    };
    for anchor in 0..3 {
        assert_eq!(exchange(&lines, anchor, None), expected);
    }
}

#[test]
fn neither_a_colleague_nor_a_later_episode_nor_another_run_supplies_the_reply() {
    assert_eq!(exchange(&[QUESTION, ["HUMAN_OPERATOR", "Hi", "", "e"]], 0, None).reply, None);
    assert_eq!(exchange(&[QUESTION, ["AGENT", "News", "r", "next"]], 0, None).reply, None);
    let failed = exchange(&[QUESTION, ANSWER], 0, Some("failed"));
    assert_eq!((failed.reply, failed.run), (None, Some("failed".into())));
}

#[test]
fn a_row_of_no_episode_in_between_does_not_hide_the_reply() {
    for anchor in [0, 2] {
        assert_eq!(
            exchange(&[QUESTION, ["PLATFORM", "Note", "", ""], ANSWER], anchor, None).reply.as_deref(),
            Some("Here")
        );
    }
}

#[test]
fn an_agents_row_is_its_own_reply_even_where_it_opens_an_episode() {
    assert_eq!(exchange(&[QUESTION, ANSWER, ["AGENT", "News", "r2", "next"]], 2, None).reply.as_deref(), Some("News"));
}

#[test]
fn a_row_that_is_not_loaded_gives_nothing() {
    assert_eq!(exchange(&[QUESTION], 7, None), Exchange::default());
}
