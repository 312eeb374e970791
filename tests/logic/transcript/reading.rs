//! A reply as words.

use model::transcript::reading::{as_read, same_wording, wording};

const REPLY: &str = "**Two** ways:\n\n3. [Ask](https://a.example)\n7. `wait`\n\n- or not\n\nBye";

#[test]
fn a_reply_reads_without_its_markup_and_addresses() {
    assert_eq!(as_read(REPLY), "Two ways:\n3. Ask\n7. wait\nor not\nBye");
    assert_eq!(as_read("within **14** Days"), "within 14 Days");
}

#[test]
fn a_replys_wording_drops_the_markup_and_keeps_lists_and_addresses() {
    assert_eq!(wording(REPLY), "Two ways:\n\n3. Ask (https://a.example)\n7. wait\n\n• or not\n\nBye");
}

#[test]
fn what_a_reader_could_take_for_another_meaning_is_a_difference() {
    for (old, new) in [
        ("~~$90~~ $70", "$90 ~~$70~~"),
        ("1. a\n2. b", "1. a\n3. b"),
        ("60*45*15", "604515"),
        ("[Booking]: K-2291", "[Booking]: K-2292"),
        ("> 80 euro", "80 euro"),
        ("+ 5 euro", "- 5 euro"),
        ("+ $20 bag fee", "- $20 bag fee"),
        ("Dial *123*# now", "Dial 123# now"),
        ("- a\n  - b", "- a\n- b"),
        ("[a](https://a.example)", "[a](https://b.example)"),
        ("![a](https://a.example)", "[a](https://a.example)"),
        ("|a|b|\n|-|-|\n|1||", "|a|b|\n|-|-|\n||1|"),
        ("```\na\n  b\n```", "```\na\nb\n```"),
    ] {
        assert!(!same_wording(old, new), "{old:?}");
    }
}

#[test]
fn emphasis_bullets_and_spacing_are_formatting_only() {
    for (old, new) in [
        ("**30** _days_", "30 `days`"),
        ("# Returns\nOk", "**Returns**\n\nOk"),
        ("* a\n* b", "- a\n\n- b"),
        ("1. a\n   - b", "1. a\n\n   * b"),
        ("a  b\r\nc", "a b\n\nc"),
        ("<https://a.example>", "https://a.example"),
    ] {
        assert!(same_wording(old, new), "{:?} {:?}", wording(old), wording(new));
    }
}
