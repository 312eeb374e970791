//! Finding text in the loaded rows.

use api::ids::MessageId;
use model::{
    runs::turns::TurnRun,
    transcript::{
        find::{Search, Site::*, highlight},
        markdown::{Element, Node, parse},
    },
};
use serde_json::{Value, json};

use crate::samples::{call, message, rows};

#[test]
fn older_rows_are_searched_as_they_load_and_each_once() {
    let row = |id, text| message(id, "AGENT", text, Value::Null);
    let (mut rows, mut search) = (rows(vec![row(4, "A REFUND"), row(3, "No")]), Search::new(" Refund "));
    search.catch_up(&rows);
    rows.add(vec![row(2, "refund refund"), row(1, "Refunds")]);
    search.catch_up(&rows);
    search.catch_up(&rows);
    let stops: Vec<_> = search.hits.iter().map(|hit| (hit.message.0, hit.site)).collect();
    assert_eq!((stops, search.searched), (vec![(4, Text(0)), (2, Text(1)), (2, Text(0)), (1, Text(0))], 4));
}

#[test]
fn a_tool_call_is_one_stop_above_its_reply_however_often_it_is_searched() {
    let mut search = Search::new("1200");
    search.catch_up(&rows(vec![message(2, "AGENT", "It was 1200", Value::Null)]));
    let calls = vec![call("crm.search", json!({})), call("crm.charge", json!({ "sum": 1200, "again": 1200 }))];
    let run = TurnRun { calls: Some(calls), ..TurnRun::default() };
    search.look_in_calls(MessageId(2), &run);
    search.look_in_calls(MessageId(2), &run);
    assert_eq!(search.hits.iter().map(|hit| hit.site).collect::<Vec<_>>(), [Text(0), Call(1)]);
}

/// The text with each mark in brackets, if a search finds it.
fn found(text: &str, typed: &str) -> Option<String> {
    fn show(nodes: &[Node]) -> String {
        let one = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(Element::Match(_), children) => format!("[{}]", show(children)),
            Node::Element(_, children) => show(children),
        };
        nodes.iter().map(one).collect()
    }
    let (mut search, mut nodes) = (Search::new(typed), parse(text).unwrap());
    search.catch_up(&rows(vec![message(1, "AGENT", text, Value::Null)]));
    highlight(&mut nodes, &search.needle);
    (!search.hits.is_empty()).then(|| show(&nodes))
}

#[test]
fn highlights_fall_on_the_match_in_any_script() {
    assert_eq!(found("İİ ÉTÉ.", "été").unwrap(), "İİ [ÉTÉ].");
    assert_eq!(found("ΟΔΟΣ", "οδος").unwrap(), "[ΟΔΟΣ]");
    assert_eq!(found("😀a😀", "😀").unwrap(), "[😀]a[😀]");
    assert_eq!(found("text", " "), None);

    let mut nodes = parse("text").unwrap();
    highlight(&mut nodes, &Search::new(" ").needle);
    assert_eq!(nodes, parse("text").unwrap());
}

#[test]
fn a_phrase_is_found_as_it_reads_whatever_its_markup_and_spacing() {
    assert_eq!(found("You have **30** days.", "have 30 days").unwrap(), "You [have ][30][ days].");
    assert_eq!(found("See [the form](https://example.com).", "see the form.").unwrap(), "[See ][the form][.]");
    assert_eq!(found("Order\n42 is\u{a0} late", "order  42 is late").unwrap(), "[Order][42 is\u{a0} late]");
    assert_eq!(found("aaa b", "aa b").unwrap(), "a[aa b]");
    assert_eq!([found("- one\n- two", "onetwo"), found("days: 30", "30 days")], [None, None]);
}

#[test]
fn a_match_is_marked_whatever_its_accents_and_apostrophes() {
    assert_eq!(
        found("Cafe\u{301} in **İstanbul** won’t", "café in istanbul won't").unwrap(),
        "[Cafe\u{301} in ][İstanbul][ won’t]"
    );
    assert_eq!(found("Café", "cafe").unwrap(), "[Café]");
    assert_eq!(found("Cafe\u{301} in **İstanbul**", "cafe").unwrap(), "[Cafe\u{301}] in İstanbul");
    assert_eq!(found("It won’t zip", "won't").unwrap(), "It [won’t] zip");
    assert_eq!(found("请**注意**安全", "请注意").unwrap(), "[请][注意]安全");
    assert_eq!(found("2. Pack it\n5. Post it", "5. post").unwrap(), "2. Pack it[5. ][Post] it");
}

#[test]
fn a_customers_turn_is_searched_as_typed_and_not_as_markdown() {
    let is_found = |typed| {
        let mut search = Search::new(typed);
        search.catch_up(&rows(vec![message(1, "PARTICIPANT", "a **b** c", Value::Null)]));
        !search.hits.is_empty()
    };
    assert_eq!(["a **b", "a b c"].map(is_found), [true, false]);
}
