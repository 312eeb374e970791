//! What a server leaves when it cuts a string inside a character.

use api::{
    call::decode,
    error::ApiError,
    json,
    paging::ListPage,
    topics::{Message, Topic},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::seeded::cases;

#[test]
fn half_an_emoji_costs_only_itself() {
    let body = br#"{"items":[{"id":"2","content":"Thanks \ud83d"},{"id":"1","content":"\uD83D\uDE00 \\ud83d"}]}"#;
    let contents: Vec<String> =
        decode::<ListPage<Message>>(body).unwrap().items.into_iter().map(|row| row.content).collect();
    assert_eq!(contents, ["Thanks �", r"😀 \ud83d"]);
    let topic = decode::<Topic>(br#"{"id":"t","goal":"Cut short \ud83d"}"#).unwrap();
    assert_eq!(topic.goal.unwrap(), "Cut short �");
}

#[test]
fn a_character_that_is_cut_between_its_bytes_is_mended_too() {
    assert_eq!(json::parse(b"{\"a\xf0\x9f\":\"b\xe2\x82\"}").unwrap(), json!({ "a�": "b�" }));
}

#[test]
fn an_errors_detail_and_json_inside_a_string_are_mended() {
    assert!(ApiError::from_status(400, br#"{"detail":"No \ud83d"}"#, None, None).cause().contains("No �"));
    assert_eq!(model::format::json(&json!(r#"["\udc00"]"#)).unwrap(), "[\n  \"�\"\n]");
}

#[test]
fn a_body_that_is_cut_inside_an_escape_is_still_cut_short() {
    for body in [r#"{"id":"\ud83d"#, r#"{"id":"\ud83d\ud"#, r#"{"id":"\ud83d\"#] {
        assert_eq!(decode::<Value>(body.as_bytes()), Err(ApiError::CutShort), "{body}");
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn any_code_units_read_as_a_browser_would_show_them(
        units in prop::collection::vec(prop::sample::select(vec![0xd83d_u16, 0xde00, 0x5c, 0x75, 0x22, 0xe9]), 0..12),
    ) {
        let escaped = |unit: &u16| if *unit == 0x5c { r"\\".to_owned() } else { format!(r"\u{unit:04x}") };
        let body = format!("\"{}\"", units.iter().map(escaped).collect::<String>());
        prop_assert_eq!(json::parse(body.as_bytes()).unwrap(), String::from_utf16_lossy(&units));
    }
}
