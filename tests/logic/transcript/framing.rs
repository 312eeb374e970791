//! The line above a customer's words.

use model::transcript::framing::{Unframed, unframe};

use crate::samples::at;

#[test]
fn the_line_becomes_sender_and_time_and_the_words_stay_byte_for_byte() {
    let (sender, sent_at) = (Some("Ida Moss (@ida)".into()), Some(at("2026-05-02T09:30")));
    let expected = Unframed { sender, sent_at, words: "Two  spaces \nend".into() };
    assert_eq!(unframe("Ida Moss (@ida) at 2026-05-02 09:30 UTC:\nTwo  spaces \nend"), expected);
}

#[test]
fn mentions_and_leading_blank_lines_go_and_a_quotation_stays() {
    let words = |rest: &str| unframe(&format!("Ida at 2026-05-02 09:30:\n{rest}")).words;
    assert_eq!(words("— mentions: @desk\n↳ replying to Tom\nyes"), "↳ replying to Tom\nyes");
    assert_eq!(words("\n \n  yes\n\n"), "  yes\n\n");
}

#[test]
fn text_of_another_shape_or_with_nothing_below_stands_whole() {
    for text in [
        "Come at 2026-05-02 09:30 AM:\nok?",
        "Ida at 2026-05-02 09:30:",
        "Ida at 2026-05-02 09:30:\n— mentions: @x\n",
        "",
    ] {
        assert_eq!(unframe(text), Unframed { sender: None, sent_at: None, words: text.into() });
    }
}
