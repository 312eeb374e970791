//! Each failure's sentence, and when a read is tried again.

use api::error::ApiError;

use crate::samples::status;

#[track_caller]
fn check(error: ApiError, parts: &[&str]) {
    let sentence = error.to_string();
    assert!(parts.iter().all(|part| sentence.contains(part)), "{sentence}");
    assert!(error.cause().ends_with('.') && error.next_step().ends_with('.'), "{sentence}");
}

fn problem(status: u16, body: &str) -> ApiError {
    ApiError::from_status(status, body.as_bytes(), None, Some("agents:read"))
}

fn limited(retry_after: &str) -> ApiError {
    ApiError::from_status(429, b"", Some(retry_after), None)
}

#[test]
fn a_status_names_its_cause_and_a_next_step() {
    check(status(401), &["token", "expired", "401", "Try again"]);
    check(status(403), &["refused", "workspace"]);
    check(status(404), &["not found", "Check the link"]);
    check(status(429), &["rate limit", "Wait a moment"]);
    check(limited("30"), &["Wait 30 s"]);
    check(status(500), &["server error", "try again"]);
    check(problem(502, "<html>Bad gateway</html>"), &["gateway", "502"]);
}

#[test]
fn a_403_names_the_servers_scope_or_else_the_calls() {
    check(problem(403, r#"{"error":"insufficient_scope","required":["agents:test"]}"#), &["agents:test"]);
    check(problem(403, r#"{"error":"insufficient_scope"}"#), &["agents:read"]);
}

#[test]
fn a_403_without_the_marker_is_not_about_a_scope() {
    for body in ["", r#"{"detail":"Not an admin","required":["agents:test"]}"#] {
        assert!(!problem(403, body).to_string().contains("scope"), "{body}");
    }
}

#[test]
fn the_servers_own_words_are_shown_in_every_known_shape() {
    check(
        problem(400, r#"{"title":"Bad","detail":"No customer turn precedes it"}"#),
        &["No customer turn precedes it."],
    );
    check(problem(400, r#"{"message":"No draft.","details":"Save one."}"#), &["No draft. Save one."]);
    check(problem(400, r#"{"errors":{"text":["is required"]}}"#), &["text: is required"]);
    check(problem(400, r#"{"title":"Bad request"}"#), &["Bad request"]);
}

#[test]
fn a_long_detail_is_cut_between_characters() {
    assert_eq!(problem(400, &format!(r#"{{"detail":"{}"}}"#, "😀".repeat(900))).cause().matches('😀').count(), 500);
}

#[test]
fn failures_with_no_status_name_their_cause_and_a_next_step() {
    check(ApiError::Timeout, &["20 seconds"]);
    check(ApiError::Network, &["CORS", "./x run --api"]);
    check(ApiError::Offline, &["offline"]);
    check(ApiError::CutShort, &["cut short"]);
    check(ApiError::EmptyBody, &["empty"]);
    check(ApiError::HtmlBody, &["HTML", "apiBase"]);
    check(ApiError::WrongShape("no id".into()), &["no id"]);
    check(ApiError::TooDeep, &["128"]);
    check(ApiError::TooLarge, &["32 MB"]);
    check(ApiError::FrameTooLarge, &["8 MB"]);
    check(ApiError::TooManyPages, &["limit of 200 pages"]);
    check(ApiError::StalledList, &["may be incomplete", "same page twice"]);
    check(ApiError::UnusableId("..".into()), &["“..”"]);
    check(ApiError::Interrupted, &["reloaded"]);
}

#[test]
fn a_read_is_retried_twice_at_most_and_only_where_that_can_help() {
    let delays = |error: ApiError| (0..9).map_while(|retries| error.retry_delay_ms(retries)).collect::<Vec<_>>();
    for error in [status(500), status(429), ApiError::Network, ApiError::CutShort, limited("tomorrow")] {
        assert_eq!(delays(error), [400, 1_200]);
    }
    assert_eq!(delays(limited("2")), [2_000, 2_000]);
    for error in [status(400), status(401), status(404), ApiError::Timeout, ApiError::TooLarge, limited("4000000000")] {
        assert!(delays(error).is_empty());
    }
}

#[test]
fn a_post_is_unanswered_only_when_the_api_itself_said_nothing() {
    assert!([ApiError::Timeout, ApiError::Network, status(502), status(504)].iter().all(ApiError::is_unanswered));
    assert!(![ApiError::Offline, status(400), status(500)].iter().any(ApiError::is_unanswered));
}
