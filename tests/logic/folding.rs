//! What a search ignores.

use model::folding::{fold, places};
use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::seeded::cases;

fn marked<'a>(text: &'a str, typed: &str) -> Vec<&'a str> {
    places(text, &fold(typed)).into_iter().map(|place| &text[place]).collect()
}

#[test]
fn case_accents_form_and_the_kind_of_apostrophe_are_ignored_both_ways() {
    for (written, typed) in [
        ("Café", "cafe"),
        ("Cafe\u{301}", "café"),
        ("İstanbul", "istanbul"),
        ("ISPARTA", "ısparta"),
        ("won’t", "won't"),
        ("Straße", "STRASSE"),
        ("Łódź", "lodz"),
        ("이상", "\u{110b}\u{1175}\u{1109}\u{1161}\u{11bc}"),
        ("バズ", "ハ\u{3099}ス\u{3099}"),
        ("≠", "=\u{338}"),
        ("Việt", "viet"),
        ("ΟΔΌΣ", "οδος"),
        ("ＡＢ１２", "ab12"),
        ("K\u{2011}22\u{a0}\n“x”", "k-22 \"x\""),
        ("שָׁלוֹם", "שלום"),
    ] {
        assert_eq!(marked(&format!("({written})"), typed), [written]);
        assert_eq!(marked(typed, written), [typed]);
    }
}

#[test]
fn what_makes_another_word_or_sign_still_counts() {
    for (written, typed) in [("かき", "がき"), ("バス", "パス"), ("a ≠ b", "a = b"), ("a b", "ab"), ("text", " ")]
    {
        assert!(marked(written, typed).is_empty(), "{written}");
    }
}

#[test]
fn a_final_consonant_or_a_voicing_mark_is_no_accent() {
    for (written, typed) in [("이상 없습니다", "이사"), ("バズです", "バス")] {
        assert!(marked(written, typed).is_empty(), "{written}");
        assert!(marked(&written.nfd().collect::<String>(), typed).is_empty(), "{written}");
    }
}

#[test]
fn every_composed_letter_of_the_covered_scripts_folds_like_its_parts() {
    let scripts = ['\0'..='\u{eff}', '\u{1e00}'..='\u{1fff}', 'ぁ'..='ヿ', '가'..='힣'];
    for letter in scripts.into_iter().flatten().filter(|letter| letter.is_alphabetic() && *letter != '\u{374}') {
        assert_eq!(fold(&letter.to_string()), fold(&letter.to_string().nfd().collect::<String>()), "{letter:?}");
    }
}

#[test]
fn two_matches_in_one_character_are_one_place() {
    assert_eq!(marked("Maße so", "s"), ["ß", "s"]);
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn places_ascend_and_each_holds_the_needle(text in "[aAéßs \n\u{301}İ😀한하\u{11ab}]{0,16}", typed in "[aes İ😀하한]{1,3}") {
        let needle = fold(&typed);
        let found = places(&text, &needle);
        prop_assert_eq!(found.is_empty(), needle.is_empty() || !fold(&text).contains(&needle));
        prop_assert!(found.windows(2).all(|pair| pair[0].end <= pair[1].start));
        prop_assert!(found.into_iter().all(|place| fold(&text[place]).contains(&needle)));
    }
}
