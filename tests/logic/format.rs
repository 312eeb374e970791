//! Numbers and text as the reader sees them.

use model::format::{cost, count, counted, duration, json, percent, signed, size};
use serde_json::Value;

#[test]
fn counts_have_separators_and_nouns() {
    assert_eq!([0, 999, 1_002_003].map(count), ["0", "999", "1,002,003"]);
    assert_eq!([1, 2].map(|runs| counted(runs, "run")), ["1 run", "2 runs"]);
}

#[test]
fn rounding_never_turns_some_into_none_or_all() {
    assert_eq!(
        [0.0, 1e-6, 0.005, 0.25, 0.999_9, 1.0].map(percent),
        ["0%", "<0.01%", "0.50%", "25.0%", ">99.9%", "100%"]
    );
}

#[test]
fn a_change_that_rounds_to_nothing_has_no_direction() {
    assert_eq!([10.0, -2.7, -0.01].map(|change| signed(change, 1)), ["+10.0", "−2.7", "±0.0"]);
}

#[test]
fn durations_and_sizes_pick_their_unit() {
    assert_eq!([198.02, 999.7, 12_340.0, 180_000.0].map(duration), ["198 ms", "1.00 s", "12.3 s", "3.0 min"]);
    assert_eq!([20_001, 5_000_000].map(size), ["21 kB", "5.0 MB"]);
}

#[test]
fn json_keeps_its_digits_and_order_even_inside_a_string() {
    let text = r#"{"z":123456789012345678901234567890,"a":1.10}"#;
    for value in [serde_json::from_str(text).unwrap(), Value::from(text)] {
        assert_eq!(json(&value).unwrap(), "{\n  \"z\": 123456789012345678901234567890,\n  \"a\": 1.10\n}");
    }
}

#[test]
fn a_cost_is_never_rounded_down_to_nothing() {
    assert_eq!([0.0, 0.00004, 0.0042].map(cost), ["$0.0000", "< $0.0001", "$0.0042"]);
}

proptest::proptest! {
    #![proptest_config(crate::seeded::cases(100))]

    #[test]
    fn sorting_is_as_stable_as_the_standard_librarys(pairs in proptest::collection::vec((0..5_u8, 0..99_u8), 0..60)) {
        let mut expected = pairs.clone();
        expected.sort_by_key(|pair| pair.0);
        proptest::prop_assert_eq!(api::order::InOrder::in_order_of(pairs, |pair| pair.0), expected);
    }
}

#[test]
fn inert_text_steers_no_terminal_and_commands_no_runner() {
    for (text, shown) in [
        ("\u{1b}[2Jhi\u{9b}", "�[2Jhi�"),
        ("a\r\n::error::x\r::y", "a\n∷error∷x ∷y"),
        (":::: ##[group] ##vso[task.x]", "∷∷ ## [group] ## vso[task.x]"),
        ("`\0``\u{202e}", "`�``�"),
        ("Café\t👩‍🔧 שלום 09:30", "Café\t👩‍🔧 שלום 09:30"),
    ] {
        assert_eq!(model::quoting::inert(text), shown);
    }
}
