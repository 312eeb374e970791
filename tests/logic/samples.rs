//! Short ways to write times, wire values and series.

use api::{
    call::decode,
    error::ApiError,
    reliability::{Interval, Point, Timeseries, Window},
    topics::Message,
    wire::Millis,
};
use model::{
    actions::kinds::ToolKinds,
    calendar::{CALENDAR, Utc, parse_instant},
    reliability::series::Series,
    route::{Params, Route},
    runs::trace::ToolUse,
    transcript::rows::Rows,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub fn at(iso: &str) -> Millis {
    parse_instant(iso, &Utc).unwrap()
}

pub fn window(from: &str, to: &str) -> Window {
    Window { from: at(from), to: at(to) }
}

pub fn wire<T: DeserializeOwned>(value: Value) -> T {
    decode(value.to_string().as_bytes()).unwrap()
}

pub fn status(status: u16) -> ApiError {
    ApiError::from_status(status, b"", None, None)
}

pub fn query(text: &str) -> Params {
    Route::parse(&format!("#/acme/agents?{text}")).query
}

pub fn point(start: Millis, runs: u32, errors: u32, average_ms: f64) -> Point {
    Point {
        bucket_start_ms: start,
        execution_count: runs,
        error_count: errors,
        avg_duration_ms: Some(average_ms),
        p50_duration_ms: Some(average_ms * 0.8),
        p95_duration_ms: Some(average_ms * 2.0),
        summarized: false,
    }
}

/// A series whose window is long past.
pub fn series(interval: Interval, window: Window, points: Vec<Point>) -> Series {
    Series::fill(&Timeseries { interval, window, points }, interval, CALENDAR.to).unwrap()
}

/// `more` adds to the row's fields, or replaces them.
pub fn message(id: i64, author: &str, content: &str, more: Value) -> Message {
    let mut fields = json!({ "id": id.to_string(), "author": author, "content": content });
    fields.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    wire(fields)
}

pub fn rows(messages: Vec<Message>) -> Rows {
    let mut rows = Rows::default();
    rows.add(messages);
    rows
}

/// A call that worked, with these arguments.
pub fn call(name: &str, arguments: Value) -> ToolUse {
    let arguments = Some(arguments.to_string());
    ToolUse { name: name.into(), arguments, result: None, error: None, failed: false, duration_ms: None }
}

/// Of `crm`, `refund` and `cancel` write, `search` reads, and `odd` has a type that is new to Retake.
pub fn crm_kinds() -> ToolKinds {
    let tools = json!([
        { "id": "refund", "actionType": "IRREVERSIBLE" },
        { "id": "cancel", "actionType": "REVERSIBLE", "displayName": "cancel the order" },
        { "id": "search", "actionType": "READ_ONLY" },
        { "id": "odd", "actionType": "UNHEARD_OF" },
    ]);
    ToolKinds(vec![("crm".into(), std::sync::Arc::new(wire(tools)))])
}
