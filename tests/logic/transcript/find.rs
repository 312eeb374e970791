//! Finding text in the loaded rows.

use retake::{
    api::ids::MessageId,
    model::transcript::find::{Search, highlighted},
};
use serde_json::Value;

use crate::samples::{message, rows};

#[test]
fn older_rows_are_searched_as_they_load_and_each_once() {
    let row = |id, text| message(id, "AGENT", text, Value::Null);
    let (mut rows, mut search) = (rows(vec![row(4, "A REFUND"), row(3, "No")]), Search::new(" Refund "));
    search.catch_up(&rows);
    rows.add(vec![row(2, "refund refund"), row(1, "Refunds")]);
    search.catch_up(&rows);
    search.catch_up(&rows);
    assert_eq!((search.hits, search.searched), ([4, 2, 1].map(MessageId).into(), 4));
}

#[test]
fn highlights_fall_on_the_match_in_any_script() {
    let check =
        |text, typed, expected: &[(&str, bool)]| assert_eq!(highlighted(text, &Search::new(typed).needle), expected);
    check("İİ ÉTÉ.", "été", &[("İİ ", false), ("ÉTÉ", true), (".", false)]);
    check("ΟΔΟΣ", "οδος", &[("ΟΔΟΣ", true)]);
    check("😀a😀", "😀", &[("😀", true), ("a", false), ("😀", true)]);
    check("text", " ", &[("text", false)]);
}
