//! Which errors are one cause.

use model::failures::mask::pattern;
use proptest::prelude::*;

use crate::seeded;

#[test]
fn ids_times_and_amounts_make_no_new_cause() {
    for [first, second] in [
        ["Prompt is too long: 213,402 tokens", "Prompt is too long: 207,118 tokens"],
        ["Prompt is too long: 500,000 tokens", "Prompt is too long: 429 tokens"],
        [
            "Timeout after 30000 ms (request 7f3a91c2-aaaa-4bcd-8def-0123456789ab)",
            "Timeout after 1.5s (request abcdefab-1111-4bcd-8def-abcdefabcdef)",
        ],
        ["Closed at 2026-05-02T09:30:11Z", "Closed at Mon, 14 June 2027 9:05 PM UTC"],
        ["The total is 500, but 404 was paid", "The total is $1,203.50, but 12 EUR was paid"],
        ["Only 1 seat on flight LX318", "Only 3 seats on flight BA7"],
        ["Card gift_card_8190 was declined", "Card credit_card_17 was declined"],
        ["Order 404 not found", "Order ZFAXYQ not found"],
        ["Seat 404 not found", "Seat 12 not found"],
        ["The query returned 500 rows", "The query returned 12 rows"],
        ["Unknown postal code 10115", "Unknown postal code 20095"],
        ["No mailbox for ida@example.com", "No mailbox for tom.b+shop@example.org."],
        ["GET https://shop.test/orders/17?user=ida failed", "GET https://shop.test/orders/A-9?user=tom&x=y failed"],
        ["Missing items: 4, 8, 15", "Missing items: 16"],
        ["Lost req_QxTbLmWzKpRaVnYc", "Lost req_9fT2LmWzKpRaVnYc"],
        ["请求超时30000毫秒", "请求超时45毫秒"],
        ["Order 131026 was not found", "Order 131047 was not found"],
        ["error in order A1001", "error in order B2077"],
        ["Error: 131026 was not found", "Error: 131047 was not found"],
        ["LF-44282 is unknown", "LF-44283 is unknown"],
        ["No voucher with code 483920", "No voucher with code 483921"],
        ["Wrong total: 500", "Wrong total: 429"],
        ["Rate limit reached.", "  rate  limit reached\r\n"],
    ] {
        assert_eq!(pattern(first), pattern(second));
    }
}

#[test]
fn a_status_code_or_another_word_makes_a_new_cause() {
    for [first, second] in [
        ["Provider answered 429", "Provider answered 500"],
        ["The provider answered 529: try later", "The provider answered 500: try later"],
        ["HTTP/1.1 502", "HTTP/1.1 503"],
        ["502 from upstream", "504 from upstream"],
        ["Upstream said 502 error", "Upstream said 504 error"],
        ["Request failed (401)", "Request failed (403)"],
        ["Request failed with status code 400", "Request failed with status code 404"],
        [r#"{"error":{"code":1006}}"#, r#"{"error":{"code":1011}}"#],
        ["Ended with exit code 1", "Ended with exit code 137"],
        ["http_500", "http_503"],
        ["Send failed with error code 131026", "Send failed with error code 131047"],
        ["Send failed with code 131026", "Send failed with code 131047"],
        [r#"{"code":131026}"#, r#"{"code":131047}"#],
        ["error=21211", "error=21610"],
        ["MCP error -32601", "MCP error -32602"],
        ["OpenAI: 429", "OpenAI: 500"],
        ["ORA-00942", "ORA-01017"],
        ["Payment error E1001", "Payment error E2002"],
        ["SQLSTATE 42P01", "SQLSTATE 57P01"],
        ["Missing field 'email'", "Missing field 'phone'"],
        ["getUserByIdAndName failed", "getOrderByIdAndName failed"],
        ["请求超时30000毫秒", "余额不足30000元"],
    ] {
        assert_ne!(pattern(first), pattern(second));
    }
}

#[test]
fn a_huge_error_has_a_small_pattern() {
    assert!(pattern(&"at frame ".repeat(600_000)).len() < 400);
    assert!(pattern(&"x".repeat(5_000_000)).len() <= 2_000);
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn any_id_and_amount_give_one_pattern(id in "[0-9a-f]{7}[0-9](-[0-9a-f]{4}){3}", amount in 0..100_000_u32) {
        let error = format!("Provider answered 429. Retry in {amount} ms, paid {amount} (request {id}).");
        prop_assert_eq!(pattern(&error), "provider answered 429 retry in # paid # request #");
    }

    #[test]
    fn any_text_has_a_pattern_of_bounded_length(text in "\\PC{0,300}") {
        prop_assert!(pattern(&text).split(' ').count() <= 60);
    }
}
