//! The requests behind one item.

use std::future::ready;

use api::client::Client;
use engine::review_item::read_item;
use model::{review::item::ReviewItem, runs::locate::NoPlace};
use serde_json::{Value, json};

use crate::{
    rig::{
        Rig,
        http::{ok, status},
    },
    samples::{crm_kinds, wire},
};

/// `pages` are the conversation's, newest first.
fn read(tool: (&str, &str), pages: Vec<Value>) -> (ReviewItem, usize) {
    let step = json!({ "type": "TOOL", "toolTrace": { "tool": { "integrationId": tool.0, "id": tool.1 } } });
    let rig = Rig::new();
    let client = Client::new(rig.connection(move |asked| {
        let page: usize = asked.param("pageToken").map_or(0, |token| token.parse().unwrap());
        let next = (page + 1 < pages.len()).then(|| (page + 1).to_string());
        ready(match *asked.segments().last().unwrap() {
            "trace" => ok(&json!({ "trace": { "traces": [step] } })),
            "topics" => ok(&json!({ "items": [{ "id": "t" }] })),
            "messages" => ok(&json!({ "items": pages[page], "nextPageToken": next })),
            _ => status(403),
        })
    }));
    let run = wire(json!({ "id": "r", "startTime": 5_000, "destinations": [{ "participantId": "p" }] }));
    let item = rig.finish(async move { read_item(&client, &"a".into(), run, true, async |_| crm_kinds()).await });
    (item.unwrap(), rig.requests.borrow().len())
}

fn turn() -> [Value; 3] {
    [
        json!({ "id": "3", "author": "AGENT", "content": "Done.", "executionRecordId": "r" }),
        json!({ "id": "2", "author": "PARTICIPANT", "content": "Yes." }),
        json!({ "id": "1", "author": "AGENT", "content": "$600?", "executionRecordId": "earlier" }),
    ]
}

#[test]
fn an_item_takes_three_requests_and_one_more_where_its_turn_crosses_a_page() {
    let [reply, answer, offer] = turn();
    for (pages, requests) in [(vec![json!(turn()), json!([])], 3), (vec![json!([reply, answer]), json!([offer])], 4)] {
        let (item, made) = read(("crm", "refund"), pages);
        assert_eq!((item.words.unwrap().before.unwrap().1.as_str(), made), ("$600?", requests));
    }
}

#[test]
fn a_run_with_no_turn_keeps_its_actions() {
    let (item, _) = read(("crm", "refund"), vec![json!([])]);
    assert_eq!((item.tools(), item.words), (vec!["crm.refund".to_owned()], Err(NoPlace::NotFound)));
}

#[test]
fn a_refused_list_of_hand_offs_costs_only_the_label() {
    let (item, made) = read(("system", "escalate_to_human"), vec![json!(turn())]);
    assert_eq!((item.turn().is_some(), item.labels(), made), (true, Vec::new(), 4));
}
