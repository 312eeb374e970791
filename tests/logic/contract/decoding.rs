//! Bodies as the server may send them.

use api::{
    agents::{Agent, Health},
    call::decode,
    error::ApiError,
    ids::{Id, MessageId},
    reliability::Timeseries,
    runs::{Run, RunStatus, TraceAnswer},
    topics::{Author, Message, Role, Topic, TopicState},
};
use serde_json::json;

use crate::samples::wire;

#[test]
fn ids_above_two_to_the_53_keep_their_digits_as_strings_or_numbers() {
    for text in [r#""9007199254740993""#, "9007199254740993"] {
        assert_eq!(decode(text.as_bytes()), Ok(MessageId(9_007_199_254_740_993)));
        assert_eq!(decode(text.as_bytes()), Ok(Id::from("9007199254740993")));
    }
}

#[test]
fn unknown_fields_and_enum_values_break_nothing() {
    let message: Message = wire(json!({ "id": "1", "role": "NARRATOR", "author": 7, "mood": { "deep": [1] } }));
    assert_eq!((message.role, message.author), (Role::Unknown, Author::Unknown));
    assert_eq!(wire::<Topic>(json!({ "id": "t", "state": "SNOOZED" })).state, TopicState::Unknown);
}

#[test]
fn enums_come_in_either_letter_case() {
    assert_eq!([wire::<Role>(json!("assistant")), wire(json!("ASSISTANT"))], [Role::Assistant; 2]);
}

#[test]
fn null_and_blank_read_as_absent() {
    let run: Run =
        wire(json!({ "id": "r", "status": null, "subject": " ", "destinations": [{ "participantId": "" }] }));
    assert_eq!((run.status, &run.subject, run.customers().count()), (RunStatus::Unknown, &None, 0));
    assert_eq!(wire::<Agent>(json!({ "id": "a", "displayName": null })).name(), "a");
}

#[test]
fn a_running_run_has_no_duration() {
    let duration = |end| wire::<Run>(json!({ "id": "r", "startTime": 10, "endTime": end })).duration_ms();
    assert_eq!([json!(null), json!(0), json!(5), json!(25)].map(duration), [None, None, None, Some(15)]);
}

#[test]
fn wrong_types_are_an_error_and_never_a_zero() {
    for point in [json!({ "bucketStartMs": "soon" }), json!({ "bucketStartMs": 1, "executionCount": -1 })] {
        let body = json!({ "window": { "fromMs": 0, "toMs": 9 }, "points": [point] }).to_string();
        assert!(matches!(decode::<Timeseries>(body.as_bytes()), Err(ApiError::WrongShape(_))));
    }
    assert!(matches!(decode::<Message>(br#"{"id":"1.5"}"#), Err(ApiError::WrongShape(_))));
}

#[test]
fn a_body_that_is_not_whole_json_says_what_it_is() {
    let error = |body: &str| decode::<Agent>(body.as_bytes()).unwrap_err();
    assert_eq!(
        [" ", "\n<html>", r#"{"id":"a"#].map(error),
        [ApiError::EmptyBody, ApiError::HtmlBody, ApiError::CutShort]
    );
}

#[test]
fn a_trace_may_be_deep_but_not_past_the_limit() {
    let nested = |depth: usize| {
        let body = format!(r#"{{"trace":{{"traces":[{}{}]}}}}"#, r#"{"steps":["#.repeat(depth), "]}".repeat(depth));
        decode::<TraceAnswer>(body.as_bytes()).err()
    };
    assert_eq!([60, 10_000].map(nested), [None, Some(ApiError::TooDeep)]);
}

#[test]
fn a_token_allows_what_its_scopes_cover() {
    let allows = |scopes| wire::<Health>(json!({ "scopes": scopes })).allows("agents:test");
    assert_eq!([json!(["agents:test"]), json!(["agents:*"]), json!(["*"]), json!(null)].map(allows), [true; 4]);
    assert!(!allows(json!(["agents:read"])));
}

#[test]
fn a_cost_is_a_number_or_a_string() {
    let cost = |json: &str| decode::<api::runs::Run>(format!(r#"{{"id":"r","totalCost":{json}}}"#).as_bytes());
    assert_eq!(["0.0125", r#""0.0125""#].map(|json| cost(json).unwrap().total_cost), [Some(0.0125); 2]);
    assert!([r#""cheap""#, r#""NaN""#].into_iter().all(|json| cost(json).is_err()));
}

#[test]
fn a_series_duration_is_a_number_or_a_string() {
    use api::reliability::{Interval, Origin, SeriesQuery, Window, timeseries};
    let window = Window { from: 0, to: 9 };
    let asked = SeriesQuery { revision: None, interval: Interval::Day, origin: Origin::Production, window };
    let durations = |average: &str| {
        let point =
            format!(r#"{{"bucketStartMs":0,"avgDurationMs":{average},"p50DurationMs":7,"p95DurationMs":null}}"#);
        let body = format!(r#"{{"window":{{"toMs":9}},"points":[{point}]}}"#);
        let point = (timeseries(&"a".into(), asked).decode)(body.as_bytes()).ok()?.points.remove(0);
        Some([point.avg_duration_ms, point.p50_duration_ms, point.p95_duration_ms])
    };
    assert_eq!(["812.5", r#""812.5""#].map(durations), [Some([Some(812.5), Some(7.0), None]); 2]);
    assert_eq!(durations(r#""slow""#), None);
    assert_eq!(durations(r#""1250.5""#).unwrap()[0].map(model::format::duration).unwrap(), "1.25 s");
}

#[test]
fn a_prompts_error_is_an_object_or_a_sentence() {
    let error = |error| wire::<api::agents::Prompt>(json!({ "error": error })).error;
    assert_eq!(error(json!({ "kind": "TEMPLATE", "message": "No such slot" })).unwrap(), "No such slot");
    assert_eq!(error(json!({ "kind": "TEMPLATE" })).unwrap(), "TEMPLATE");
    assert_eq!([error(json!("Broken")), error(json!(null))], [Some("Broken".into()), None]);
}

#[test]
fn only_a_delivery_that_may_have_failed_is_a_problem() {
    let is_problem = |status| wire::<Run>(json!({ "id": "r", "deliveryStatus": status })).delivery_problem().is_some();
    assert_eq!(
        [json!("DELIVERED"), json!("not_applicable"), json!("UNSPECIFIED"), json!(null)].map(is_problem),
        [false; 4]
    );
    assert_eq!([json!("FAILED"), json!("SOMETHING_NEW")].map(is_problem), [true; 2]);
}

#[test]
fn a_trigger_names_its_kind_or_its_type() {
    let trigger = |trigger| wire::<Run>(json!({ "id": "r", "trigger": trigger })).trigger.unwrap();
    assert_eq!([json!({ "kind": "SCHEDULER" }), json!({ "type": "scheduler" })].map(trigger), ["SCHEDULER"; 2]);
}
