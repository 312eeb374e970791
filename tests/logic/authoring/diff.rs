use model::authoring::diff::{Piece, TextDiff};
use proptest::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

fn marked(old: &str, new: &str) -> String {
    let show = |piece: Piece| match piece {
        Piece::Same(text) => text,
        Piece::Folded(text) => format!("<{} lines>", text.lines().count()),
        Piece::Changed { removed, added } => format!("[{removed}|{added}]"),
    };
    TextDiff::between(old, new).pieces.into_iter().map(show).collect()
}

fn side(diff: &TextDiff, is_new: bool) -> Vec<&str> {
    let texts = diff.pieces.iter().map(|piece| match piece {
        Piece::Same(text) | Piece::Folded(text) => text,
        Piece::Changed { added, .. } if is_new => added,
        Piece::Changed { removed, .. } => removed,
    });
    texts.map(String::as_str).collect()
}

fn rules(count: usize) -> String {
    (1..=count).map(|number| format!("Rule {number} says that the shop answers politely.\n")).collect()
}

#[test]
fn words_and_phrases_are_marked() {
    assert_eq!(marked("Return within 14 days.", "Return within 30 days."), "Return within [14|30] days.");
    assert_eq!(
        marked("Please be very brief today", "Please be more kind today"),
        "Please be [very brief|more kind] today"
    );
    assert_eq!(marked("One.\n", "One.\nTwo.\n"), "One.\n[|Two.\n]");
    assert_eq!(marked("One.", "One.\nTwo more things to say."), "One.[|\nTwo more things to say.]");
    assert_eq!(marked("返品は十日以内", "返品は五日以内"), "返品は[十|五]日以内");
    assert_eq!(marked("a b\r\nc", "a b\nc"), "a b[\r\n|\n]c");
    assert_eq!(marked("", ""), "");
}

#[test]
fn a_rewritten_line_is_not_confetti() {
    let (old, new) = ("Greet every customer by a name\n", "Never promise delivery on a Sunday\n");
    assert_eq!(marked(old, new), format!("[{old}|{new}]"));
}

#[test]
fn two_lines_stay_in_view_around_a_change() {
    let rule = |number: &str| format!("Rule {number} says that the shop answers politely.\n");
    let around: String = ["48", "49", "[50|fifty]", "51", "52"].map(rule).concat();
    let old = rules(100);
    assert_eq!(marked(&old, &old.replace("Rule 50 ", "Rule fifty ")), format!("<47 lines>{around}<48 lines>"));
}

#[test]
fn a_large_prompt_keeps_its_word_diff_in_any_shape() {
    let lines = rules(2_200);
    assert!(lines.len() > 100_000);
    assert_eq!(TextDiff::between(&lines, &lines.replace("shop", "store")).places(), 2_200);
    let one_line = lines.replace('\n', " ");
    let shown = marked(&one_line, &one_line.replace("Rule 1000 ", "Rule thousand "));
    assert!(shown.contains("Rule [1000|thousand] says") && shown.len() < 600, "{shown}");
}

#[test]
fn a_large_prompt_of_the_same_words_in_no_shared_phrase_is_replaced_whole() {
    let in_steps_of = |step: usize| (0..3_000).map(|index| format!("w{} ", index * step % 101)).collect::<String>();
    let (removed, added) = (in_steps_of(1), in_steps_of(2));
    assert_eq!(TextDiff::between(&removed, &added).pieces, [Piece::Changed { removed, added }]);
}

fn text() -> impl Strategy<Value = String> {
    let long = "word ".repeat(60);
    let parts =
        ["a", "b", " ", "\n", "\r\n", ".", "👨‍👩‍👧", "👍🏽", "🇳🇱", "🇩🇪", "#️⃣", "e\u{301}", "か\u{3099}", "日", "שלום", &long];
    prop::collection::vec(prop::sample::select(parts.map(String::from).to_vec()), 0..25)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(crate::seeded::cases(200))]

    #[test]
    fn both_texts_come_back_whole_and_no_character_is_cut(old in text(), new in text()) {
        let diff = TextDiff::between(&old, &new);
        prop_assert_eq!(diff.places() == 0, old == new);
        for (text, pieces) in [(&old, side(&diff, false)), (&new, side(&diff, true))] {
            let characters: Vec<&str> = pieces.iter().flat_map(|piece| piece.graphemes(true)).collect();
            prop_assert_eq!(characters, text.graphemes(true).collect::<Vec<_>>());
        }
    }
}
