//! The cases file, as Retake writes it and as people save it.

use api::ids::MessageId;
use model::cases::{Case, Check, CheckKind, file};
use proptest::prelude::*;

use super::samples::case;
use crate::seeded;

const FILE: &str = include_str!("../../fixtures/cases-file-v1.json");
const FILE_V2: &str = include_str!("../../fixtures/cases-file-v2.json");

fn read(text: &str) -> Result<Vec<Case>, String> {
    file::read(text.as_bytes(), &"order-support".into())
}

#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(FILE.contains(from));
    FILE.replace(from, to)
}

#[test]
fn a_version_1_file_is_written_back_byte_for_byte_in_any_order() {
    let cases = read(FILE).unwrap();
    assert_eq!((cases[1].message, cases[1].expect.len()), (MessageId(9_007_199_254_740_995), 6));
    assert_eq!(cases[1].text.as_deref(), Some("The tent arrived torn.\nWhat now? "));
    assert_eq!(file::write(&"order-support".into(), cases.iter().rev()), FILE);
}

#[test]
fn other_ways_to_save_it_give_the_same_cases() {
    for text in [
        format!("\u{feff}{FILE}"),
        edited("\n", "\r\n"),
        edited(r#""9007199254740995""#, "9007199254740995"),
        edited("0.75", r#""0.75""#),
        edited(r#""replied""#, r#""Replied""#),
        edited(r#""cafe-hours","#, r#"" cafe-hours ", "text": null, "note": "","#),
        edited(r#""version": 1,"#, r#""version": "1", "$schema": "x","#),
    ] {
        assert_eq!(read(&text), read(FILE), "{text}");
    }
}

#[test]
fn a_file_that_cannot_be_taken_says_why() {
    for (text, cause) in [
        (edited("order-support", "billing-help"), "for the agent “billing-help”, and this is “order-support”"),
        (edited(r#""version": 1"#, r#""version": 3"#).replace("cases\":", "suites\":"), "version 3"),
        (edited("tool_called", "tool_refused"), "The check “tool_refused” is unknown"),
        (edited("tool_called", "tool_refused"), "at line 33"),
        (FILE[..200].to_owned(), "not valid JSON"),
        (" \n".into(), "empty"),
        ("[]".into(), "not a cases file"),
        (edited(r#""note""#, r#""notes""#), "Unknown field `notes`"),
        (edited(r#""topic": "opening-hours","#, ""), "Missing field `topic`"),
        (edited(r#""1004""#, "1.004e3"), "whole number"),
        (edited(r#""get_order""#, r#""get_order", "tool_called": "other""#), "its own pair of braces"),
        (edited(r#""get_order""#, r#"["a", "b"]"#), "needs a tool's name"),
        (edited("0.75", "75"), "from 0 to 1"),
        (edited("Offers a replacement first", " "), "Case 2 of the file is not complete. A case needs a name."),
        (edited("cafe-hours", "torn-tent"), "Two different cases in the file have the id “torn-tent”"),
    ] {
        let message = read(&text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_is_of_version_2_only_while_it_uses_something_of_that() {
    let write = |cases: &[Case]| file::write(&"order-support".into(), cases);
    let new = read(FILE_V2).unwrap();
    assert_eq!(write(&new), FILE_V2);
    assert_eq!(read(&FILE_V2.replace(r#""version": 2"#, r#""version": 1"#)).unwrap(), new);
    assert_eq!(write(&read(&edited(r#""version": 1"#, r#""version": 2"#)).unwrap()), FILE);
    assert_eq!(write(&read(&edited(r#""cafe-hours","#, r#""cafe-hours", "then": null,"#)).unwrap()), FILE);
    let mut sorted: serde_json::Value = serde_json::from_str(FILE_V2).unwrap();
    sorted.sort_all_objects();
    assert_eq!(read(&sorted.to_string()).unwrap(), new);
    for check in new[0].checks() {
        assert!(write(&[Case { expect: vec![check.clone()], ..case("a") }]).contains(r#""version": 2"#), "{check}");
    }
}

#[test]
fn a_mistake_in_a_check_of_version_2_is_refused_with_its_place() {
    let turn = r#"{ "text": "Yes" },"#;
    for (from, to, cause) in [
        (r"RMA-\\d{6}", "(", "Case 1 of the file, “asks-first”, cannot be used. The pattern “(”"),
        (r#""min": 1"#, r#""min": 41"#, "The range of “amount” ends before it starts"),
        (r#""min": 1"#, r#""least": 1"#, "The rule for “/amount” must have"),
        (r#""equals""#, r#""is""#, "at line"),
        (r#""/order""#, r#""order""#, "must be a JSON Pointer"),
        (r#""args""#, r#""arguments""#, "no “arguments”"),
        (r#""tool": "issue_refund","#, "", "needs a tool's name"),
        (r#""no_write": true"#, r#""no_write": false"#, "must be true"),
        (r#""60 days""#, r#"" ""#, "needs a phrase"),
        ("Yes, go ahead.", " ", "needs the customer's message"),
        (r#""then": ["#, &format!(r#""then": [{}"#, turn.repeat(5)), "It has 6 further turns, and the limit is 5"),
    ] {
        assert!(FILE_V2.contains(from), "{from}");
        let message = read(&FILE_V2.replace(from, to)).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn another_encoding_is_refused_and_never_misread() {
    let latin1: Vec<u8> = FILE.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
    assert!(file::read(&latin1, &"order-support".into()).unwrap_err().contains("UTF-8"));
}

#[test]
fn the_limits_are_1000_cases_and_20_mb() {
    let of = |cases: usize| {
        let cases: Vec<_> = (0..cases).map(|number| case(&number.to_string())).collect();
        read(&file::write(&"order-support".into(), &cases))
    };
    assert_eq!(of(1_000).unwrap().len(), 1_000);
    assert!(of(1_001).unwrap_err().contains("the limit is 1,000"));
    let padded = |bytes: usize| read(&(FILE.to_owned() + &" ".repeat(bytes - FILE.len())));
    assert!(padded(file::MOST_FILE_BYTES).is_ok());
    assert_eq!(padded(file::MOST_FILE_BYTES + 1).unwrap_err(), "The file is larger than the limit of 20 MB.");
}

#[test]
fn a_new_id_reads_like_the_name() {
    assert_eq!(Case::new_id(" Asks, before it refunds!", "12-abcdef").as_str(), "asks-before-it-refunds-abcdef");
    assert_eq!(Case::new_id("…", "1").as_str(), "1");
}

proptest! {
    #![proptest_config(seeded::cases(128))]

    #[test]
    fn whatever_is_saved_comes_back_from_its_file(
        name in "x\\PC{0,12}", text in prop::option::of("(?s).{0,12}"), message: i64, score in 0.0..=1.0f64,
    ) {
        let kinds = CheckKind::ALL.into_iter();
        let expect = kinds.filter_map(|kind| Check::new(kind, &name, &score.to_string()).ok()).collect();
        let id = Case::new_id(&name, "7");
        let saved = Case { id, name, note: text.clone(), text, message: MessageId(message), expect, ..case("") };
        let saved = vec![saved.tidied().unwrap()];
        prop_assert_eq!(read(&file::write(&"order-support".into(), &saved)), Ok(saved));
    }

    #[test]
    fn a_damaged_file_gives_cases_or_a_sentence(at in 0..FILE.len(), byte: u8) {
        let mut bytes = FILE.as_bytes().to_vec();
        bytes[at] = byte;
        match file::read(&bytes, &"order-support".into()) {
            Ok(cases) => prop_assert_eq!(cases.len(), 2),
            Err(message) => prop_assert!(message.ends_with('.')),
        }
    }
}
