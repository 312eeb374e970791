//! The word diff.

use model::compare::{
    DiffKind,
    words::{self, MOST_TOKENS, WordDiff},
};
use proptest::{collection::vec, prelude::*, sample::select};
use unicode_segmentation::UnicodeSegmentation;

use crate::seeded;

/// Unicode's word boundaries stand in for the browser's.
fn diff(old: &str, new: &str) -> WordDiff {
    words::diff(old, new, |text, most| text.split_word_bounds().take(most).map(str::to_owned).collect())
}

#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    let WordDiff::Pieces(pieces) = diff(old, new) else { panic!("{:?}", diff(old, new)) };
    let marked = pieces.into_iter().map(|(change, text)| match change {
        DiffKind::Same => text,
        DiffKind::Removed => format!("[-{text}]"),
        DiffKind::Added => format!("[+{text}]"),
    });
    assert_eq!(marked.collect::<String>(), expected);
}

#[test]
fn a_rewritten_phrase_is_one_removal_and_one_addition() {
    check(
        "Your refund takes five days.",
        "Your refund takes two weeks.",
        "Your refund takes [-five days][+two weeks].",
    );
}

#[test]
fn any_script_is_split_into_its_own_units() {
    check("ההזמנה #A-123 לא הגיעה!", "ההזמנה #A-123 כבר הגיעה!", "ההזמנה #A-123 [-לא][+כבר] הגיעה!");
    check("退款需要五天", "退款需要三天", "退款需要[-五][+三]天");
    check("Welcome home 👨‍👩‍👧", "Welcome home 👨‍👩‍👦", "Welcome home [-👨‍👩‍👧][+👨‍👩‍👦]");
    check(&"😀".repeat(200), &("😀".repeat(200) + "🎉"), &("😀".repeat(200) + "[+🎉]"));
}

#[test]
fn equal_unrelated_and_huge_texts_are_named_and_not_diffed() {
    assert_eq!(diff("a", "a"), WordDiff::Identical);
    assert_eq!(diff("We sent a refund", "Please call a colleague"), WordDiff::LittleInCommon);
    assert_eq!(diff(&"a ".repeat(MOST_TOKENS), "a"), WordDiff::TooLong);
}

proptest! {
    #![proptest_config(seeded::cases(300))]

    #[test]
    fn the_pieces_rebuild_both_texts(
        tokens in vec((select(vec!["no", "refund", " ", " ", " ", "\n", ".", "五", "לא", "👨‍👩‍👧"]), 0..5_u8), 0..40),
    ) {
        let without = |side: u8| -> String { tokens.iter().filter(|token| token.1 != side).map(|token| token.0).collect() };
        // The shared start keeps the two from having too little in common.
        let [old, new] = [0, 1].map(|side| "x".repeat(200) + " " + &without(side));
        let WordDiff::Pieces(pieces) = diff(&old, &new) else {
            prop_assert_eq!(old, new);
            return Ok(());
        };
        let rebuilt = |left_out: DiffKind| -> String {
            pieces.iter().filter(|piece| piece.0 != left_out).map(|piece| piece.1.as_str()).collect()
        };
        prop_assert_eq!((rebuilt(DiffKind::Added), rebuilt(DiffKind::Removed)), (old, new));
    }
}

#[test]
fn a_space_beside_an_added_phrase_is_not_struck_out() {
    check(
        "Our window is 30 days",
        "Our window for Club members is 60 days",
        "Our window [+for Club members ]is [-30][+60] days",
    );
}
