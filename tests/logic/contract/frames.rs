//! A stream's bytes as frames.

use api::{
    error::{ApiError, MOST_FRAME_BYTES},
    frames::{FrameDecoder, FrameKind},
    outcome::Outcome,
};
use serde_json::{Value, json};

fn frames<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Vec<Result<FrameKind, ApiError>> {
    let mut decoder = FrameDecoder::default();
    let mut frames: Vec<_> = chunks.into_iter().flat_map(|chunk| decoder.push(chunk)).collect();
    frames.extend(decoder.finish());
    frames.into_iter().map(|stamped| stamped.map(|stamped| stamped.kind)).collect()
}

fn event(kind: &str, text: &str) -> String {
    format!("event: reply\ndata: {}\n\n", json!({ "kind": kind, "text": text, "at": 1 }))
}

#[track_caller]
fn check(kind: &str, text: &str, frame: FrameKind) {
    assert_eq!(frames([event(kind, text).as_bytes()]), [Ok(frame)]);
}

#[track_caller]
fn check_json(kind: &str, body: Value, frame: FrameKind) {
    check(kind, &body.to_string(), frame);
}

#[test]
fn the_kind_decides_and_not_the_event_name() {
    check("STATUS", "Looking", FrameKind::Status("Looking".into()));
    check("TYPING", "", FrameKind::Typing);
    check("reply", "Hi", FrameKind::Reply("Hi".into()));
    check("FAILED", "Why", FrameKind::Failed("Why".into()));
    check("BLOCKED", "Mail", FrameKind::Blocked { text: "Mail".into(), target: None });
}

#[test]
fn a_turn_ends_with_a_word_that_may_be_new() {
    use Outcome::*;
    for (word, outcome) in [("replied", Some(Replied)), ("silent", Some(Silent)), ("failed", Some(Failed)), ("x", None)]
    {
        check("TURN_COMPLETE", word, FrameKind::TurnComplete(outcome));
    }
    check("TURN_COMPLETE", "suspended", FrameKind::Suspended);
}

#[test]
fn tool_and_gate_frames_hold_json() {
    let call = FrameKind::ToolCall { name: "crm__find".into(), call: Some("9007199254740993".into()), summary: None };
    check_json("TOOL_CALL", json!({ "toolName": "crm__find", "toolCallId": 9_007_199_254_740_993_i64 }), call);
    let result =
        FrameKind::ToolResult { name: None, call: None, outcome: "refused".into(), summary: Some("expired".into()) };
    check_json("TOOL_RESULT", json!({ "outcome": "refused", "refusalReason": "expired" }), result);
    let approval = FrameKind::PendingApproval { request: "q".into(), tool: "crm.refund".into() };
    check_json("PENDING_APPROVAL", json!({ "requestId": "q", "toolKey": "crm.refund" }), approval);
    let consult = FrameKind::PendingConsult { operation: "o".into(), advisor: "Tom".into(), question: "May I?".into() };
    check_json("PENDING_CONSULT", json!({ "operationId": "o", "advisor": "Tom", "question": "May I?" }), consult);
}

#[test]
fn an_unknown_kind_is_skipped_and_the_rest_works() {
    assert_eq!(frames([(event("HOLOGRAM", "x") + &event("TYPING", "")).as_bytes()]), [Ok(FrameKind::Typing)]);
}

#[test]
fn a_damaged_frame_is_reported_since_it_may_have_been_a_held_write() {
    check("PENDING_APPROVAL", "{}", FrameKind::Unreadable);
    for data in [r#"{"kind":"REPLY","text":"cut"#, r#"{"kind":"REPLY","text":7}"#, "[]"] {
        assert_eq!(frames([format!("data: {data}\n\n").as_bytes()]), [Ok(FrameKind::Unreadable)]);
    }
}

#[test]
fn half_a_frame_at_the_end_is_left_to_the_cut_that_made_it() {
    assert_eq!(frames([br#"data: {"kind":"REPLY","text":"cut"#.as_slice()]), []);
}

#[test]
fn splits_line_ends_comments_a_byte_order_mark_and_a_missing_last_blank_line_change_nothing() {
    let plain = format!("data: {{\"kind\":\"TYPING\"}}\n\n: ping\n\nretry: 5\n\n{}", event("REPLY", "שלום 👨‍👩‍👧"));
    let expected = [Ok(FrameKind::Typing), Ok(FrameKind::Reply("שלום 👨‍👩‍👧".into()))];
    for text in [&plain, &plain.replace('\n', "\r\n"), &format!("\u{feff}{plain}"), plain.trim_end()] {
        let bytes = text.as_bytes();
        assert_eq!(frames(bytes.chunks(1)), expected);
        for split in 0..bytes.len() {
            assert_eq!(frames([&bytes[..split], &bytes[split..]]), expected, "split at {split}");
        }
    }
}

#[test]
fn a_frame_past_the_limit_is_refused_before_it_ends() {
    let mut decoder = FrameDecoder::default();
    assert_eq!(decoder.push(format!("data: {}", "x".repeat(MOST_FRAME_BYTES - 16)).as_bytes()), []);
    assert_eq!(decoder.push(&[b'x'; 32]), [Err(ApiError::FrameTooLarge)]);
}

#[test]
fn a_frame_keeps_the_servers_stamp() {
    let stamps = |text: &str| FrameDecoder::default().push(text.as_bytes()).remove(0).unwrap().at;
    assert_eq!([stamps(&event("TYPING", "")), stamps("data: {\"kind\":\"TYPING\"}\n\n")], [Some(1), None]);
}

#[test]
fn half_an_emoji_costs_one_character_in_a_frame_and_in_the_json_inside_it() {
    let reply = br#"data: {"kind":"REPLY","text":"Hi \ud83d"}"#;
    assert_eq!(frames([reply.as_slice()]), [Ok(FrameKind::Reply("Hi \u{fffd}".into()))]);
    let call = FrameKind::ToolCall { name: "find".into(), call: None, summary: Some("\u{fffd}".into()) };
    check("TOOL_CALL", r#"{"toolName":"find","argsSummary":"\ud83d"}"#, call);
}
