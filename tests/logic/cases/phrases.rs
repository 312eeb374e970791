//! How a phrase and a pattern match a reply.

use model::cases::{
    Check, CheckKind,
    Verdict::{Fail, Pass},
};
use proptest::prelude::*;
use serde_json::json;

use super::samples::{check, replied, result};
use crate::seeded;

/// The two checks on a phrase must never agree.
#[track_caller]
fn has(reply: &str, phrase: &str) -> bool {
    let [contains, lacks] = [CheckKind::ReplyContains, CheckKind::ReplyNotContains]
        .map(|kind| result(&Check::new(kind, phrase, "").unwrap(), &replied(reply)).verdict);
    assert!(matches!((contains, lacks), (Pass, Fail) | (Fail, Pass)));
    contains == Pass
}

#[test]
fn a_phrase_is_found_in_what_the_customer_reads() {
    for (reply, phrase) in [
        ("You have **14** Days.", "14 days"),
        ("within 14\ndays", " 14  days "),
        ("We won’t charge you", "won't"),
        ("See [the policy](https://example.com) first", "the policy first"),
        ("CAFÉ", "cafe\u{301}"),
        ("You have **14** days.", "**14** days"),
        ("It is $50.", "$50"),
        ("It is $50.00", "$50"),
        ("It is 50.00 EUR", "50 EUR"),
        ("It is €84.50", "84.5"),
        ("Es kostet 1.200,50 €", "1,200.50"),
        ("It is $1,200", "$1200"),
        ("14 days or 4 days", "4 days"),
        ("It was refunded", "refund"),
        ("Returns (free).", "(free)"),
        ("は60日以内", "60日"),
        ("返品は可能です", "可能"),
        ("คืนเงินได้", "เงิน"),
        ("1. 50 EUR\n2. 60 EUR", "60 EUR"),
        ("| 1 | 327 |\n|-|-|", "327"),
        ("orders > 50 EUR", "> 50"),
        ("[our form](https://staging.shop.example/r)", "staging.shop.example"),
        ("![logo](https://staging.shop.example/r)", "shop.example"),
    ] {
        assert!(has(reply, phrase), "{phrase} in {reply}");
    }
}

#[test]
fn a_phrase_starts_at_a_word_cuts_no_number_and_is_not_markdown() {
    for (reply, phrase) in [
        ("30 days", "14 days"),
        ("14 days", "4 days"),
        ("$500", "$50"),
        ("$50.75", "$50"),
        ("$50.75", "$50."),
        ("$50,000", "$50"),
        ("50.000 €", "50"),
        ("$1,327", "327"),
        ("1.327 €", "327"),
        ("CHF 1'327", "327"),
        ("ineligible", "eligible"),
        ("in**eligible**", "eligible"),
        ("невозможно", "возможно"),
        ("이상 없습니다", "이사"),
        ("バズです", "バス"),
        ("は160日以内", "60日"),
        ("The fee is 20 EUR.", "0 EUR"),
        ("The fee is 20.00 EUR.", "0 EUR"),
        ("orders < 50 EUR", "> 50"),
        ("+ 20 EUR", "- 20 EUR"),
        ("It is 20 EUR", "# 20"),
    ] {
        assert!(!has(reply, phrase), "{phrase} in {reply}");
    }
}

#[test]
fn a_failure_quotes_what_the_reply_has() {
    let reason = |json| result(&check(json), &replied("That is $500, not refundable.")).reason;
    assert_eq!(reason(json!({ "reply_contains": "$50" })), "The reply does not have it. It has “$500”.");
    assert_eq!(reason(json!({ "reply_not_contains": "REFUND" })), "The reply has “refundable”.");
}

#[test]
fn any_one_of_several_phrases_is_enough() {
    let any = Check::new(CheckKind::ReplyContainsAny, " 60 days \r\n\ntwo months", "").unwrap();
    assert_eq!(any, check(json!({ "reply_contains_any": ["60 days", "two months"] })));
    assert_eq!(["Two months", "160 days"].map(|reply| result(&any, &replied(reply)).verdict), [Pass, Fail]);
}

#[test]
fn a_pattern_is_tried_on_the_words_and_the_addresses_and_never_backtracks() {
    let verdict = |pattern: &str, reply: &str| {
        result(&Check::new(CheckKind::ReplyMatches, pattern, "").unwrap(), &replied(reply)).verdict
    };
    let replies = ["Use **RMA**-123456.", "[label](https://shop.example/RMA-123456)", "RMA-12345", "rma-123456", ""];
    assert_eq!(replies.map(|reply| verdict(r"RMA-\d{6}", reply)), [Pass, Pass, Fail, Fail, Fail]);
    assert_eq!(verdict("(?i)rma", "RMA"), Pass);
    assert_eq!(verdict("(a+)+$", &("a".repeat(50_000) + "!")), Fail);
}

#[test]
fn a_pattern_that_is_broken_or_huge_is_refused() {
    for pattern in [
        "(",
        r"(?=a)",
        r"(a)\1",
        r"\p{L}",
        "(a{100}){100}",
        "(a{100}[)]){100}",
        "a{1,2001}",
        "a{99999999999}{99999999999}",
        &"a".repeat(501),
    ] {
        assert!(Check::new(CheckKind::ReplyMatches, pattern, "").unwrap_err().contains("pattern"), "{pattern}");
    }
    for pattern in ["a{2000}", r"\d{16}.{0,500}\w{0,500}", r"\u{2014}[{(]{3}\{9999"] {
        assert_eq!(Check::new(CheckKind::ReplyMatches, pattern, "").map(drop), Ok(()), "{pattern}");
    }
}

proptest! {
    #![proptest_config(seeded::cases(512))]

    #[test]
    fn an_amount_matches_itself_in_any_spelling_and_no_other(
        cents in 0..300_000u32, other in 0..300_000u32, is_grouped: bool, drops_zeros: bool,
    ) {
        let spelt = |cents: u32, is_grouped: bool, drops_zeros: bool| {
            let whole = if is_grouped { model::format::count((cents / 100).into()) } else { (cents / 100).to_string() };
            if drops_zeros && cents.is_multiple_of(100) { whole } else { format!("{whole}.{:02}", cents % 100) }
        };
        for (own, theirs) in [(cents, cents), (cents, other), (cents / 100 * 100, cents), (cents % 10_000, cents)] {
            let reply = format!("It costs ${}.", spelt(theirs, is_grouped, drops_zeros));
            prop_assert_eq!(has(&reply, &spelt(own, false, true)), own == theirs, "{}", reply);
        }
    }
}
