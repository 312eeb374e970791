//! A sandbox stream's bytes as frames. A frame's `kind` decides what it is; the event name says too little.

use std::{collections::VecDeque, num::NonZeroUsize};

use futures::{StreamExt, stream::LocalBoxStream};
use serde_json::Value;
use sse_core::{SseDecoder, SseEvent};

use crate::{
    error::{ApiError, MOST_FRAME_BYTES},
    ids::Id,
    json,
    outcome::Outcome,
    wire::Millis,
};

#[derive(Clone, Debug, PartialEq)]
pub enum FrameKind {
    Reply(String),
    Typing,
    Status(String),
    Blocked {
        text: String,
        target: Option<String>,
    },
    Failed(String),
    ToolCall {
        name: String,
        call: Option<Id>,
        summary: Option<String>,
    },
    ToolResult {
        name: Option<String>,
        call: Option<Id>,
        outcome: String,
        summary: Option<String>,
    },
    PendingApproval {
        request: Id,
        tool: String,
    },
    PendingConsult {
        operation: Id,
        advisor: String,
        question: String,
    },
    /// The run waits at a gate, and goes on once that is answered.
    Suspended,
    /// `None` for a word that this version does not know.
    TurnComplete(Option<Outcome>),
    /// It may have been a reply or a held write, so the sandbox's record has to be read.
    Unreadable,
}

/// `at` is when the server says that it sent it.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub kind: FrameKind,
    pub at: Option<Millis>,
}

pub struct FrameStream {
    body: LocalBoxStream<'static, Result<Vec<u8>, ApiError>>,
    /// `None` once the body has ended.
    decoder: Option<FrameDecoder>,
    ready: VecDeque<Result<Frame, ApiError>>,
}

impl FrameStream {
    pub(crate) fn new(body: LocalBoxStream<'static, Result<Vec<u8>, ApiError>>) -> Self {
        Self { body, decoder: Some(FrameDecoder::default()), ready: VecDeque::new() }
    }

    /// The next frame, or why there is none. A sandbox's stream has no natural end, so any end is a cut.
    pub async fn next(&mut self) -> Result<Frame, ApiError> {
        loop {
            if let Some(frame) = self.ready.pop_front() {
                return frame;
            }
            let mut decoder = self.decoder.take().ok_or(ApiError::CutShort)?;
            if let Some(Ok(chunk)) = self.body.next().await {
                self.ready.extend(decoder.push(&chunk));
                self.decoder = Some(decoder);
            } else {
                self.ready.extend(decoder.finish());
            }
        }
    }
}

pub struct FrameDecoder(SseDecoder);

impl Default for FrameDecoder {
    fn default() -> Self {
        Self(SseDecoder::with_limit(NonZeroUsize::MIN.saturating_add(MOST_FRAME_BYTES)))
    }
}

impl FrameDecoder {
    pub fn push(&mut self, mut bytes: &[u8]) -> Vec<Result<Frame, ApiError>> {
        std::iter::from_fn(|| self.0.next(&mut bytes))
            .filter_map(|event| match event {
                Ok(SseEvent::Message(message)) => parse(&message.data).map(Ok),
                Ok(SseEvent::Retry(_)) => None,
                Err(_) => Some(Err(ApiError::FrameTooLarge)),
            })
            .collect()
    }

    /// The last frame may lack its blank line.
    pub fn finish(&mut self) -> Vec<Result<Frame, ApiError>> {
        let mut frames = self.push(b"\n\n");
        // Half a frame only shows that the stream was cut.
        frames.retain(|frame| !matches!(frame, Ok(Frame { kind: FrameKind::Unreadable, .. })));
        frames
    }
}

fn field(object: &Value, key: &str) -> Option<String> {
    match object.get(key)? {
        Value::Null => None,
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}

/// `None` for a kind that this version does not know.
fn parse(data: &str) -> Option<Frame> {
    if data.trim().is_empty() {
        return None;
    }
    let Ok(object @ Value::Object(_)) = json::parse(data.as_bytes()) else {
        return Some(Frame { kind: FrameKind::Unreadable, at: None });
    };
    let at = object.get("at").and_then(Value::as_i64).filter(|at| *at > 0);
    Some(Frame { kind: by_kind(&object)?, at })
}

fn by_kind(frame: &Value) -> Option<FrameKind> {
    let (Some(kind), Value::String(_) | Value::Null) =
        (frame.get("kind")?.as_str(), frame.get("text").unwrap_or(&Value::Null))
    else {
        return Some(FrameKind::Unreadable);
    };
    let text = field(frame, "text").unwrap_or_default();
    Some(match kind.to_ascii_uppercase().as_str() {
        "REPLY" => FrameKind::Reply(text),
        "TYPING" => FrameKind::Typing,
        "STATUS" => FrameKind::Status(text),
        "BLOCKED" => FrameKind::Blocked { text, target: field(frame, "target") },
        "FAILED" => FrameKind::Failed(text),
        "TURN_COMPLETE" => match text.trim().to_ascii_lowercase().as_str() {
            "replied" => FrameKind::TurnComplete(Some(Outcome::Replied)),
            "silent" => FrameKind::TurnComplete(Some(Outcome::Silent)),
            "failed" => FrameKind::TurnComplete(Some(Outcome::Failed)),
            "suspended" => FrameKind::Suspended,
            _ => FrameKind::TurnComplete(None),
        },
        "TOOL_CALL" => with_json(&text, tool_call),
        "TOOL_RESULT" => with_json(&text, tool_result),
        "PENDING_APPROVAL" => with_json(&text, pending_approval),
        "PENDING_CONSULT" => with_json(&text, pending_consult),
        _ => return None,
    })
}

fn with_json(text: &str, read: fn(&Value) -> Option<FrameKind>) -> FrameKind {
    json::parse(text.as_bytes()).ok().as_ref().and_then(read).unwrap_or(FrameKind::Unreadable)
}

fn id(object: &Value, key: &str) -> Option<Id> {
    field(object, key).map(|text| text.as_str().into())
}

fn tool_call(body: &Value) -> Option<FrameKind> {
    let name = field(body, "toolName")?;
    Some(FrameKind::ToolCall { name, call: id(body, "toolCallId"), summary: field(body, "argsSummary") })
}

fn tool_result(body: &Value) -> Option<FrameKind> {
    Some(FrameKind::ToolResult {
        name: field(body, "toolName").or_else(|| field(body, "displayName")),
        call: id(body, "toolCallId"),
        outcome: field(body, "outcome")?.to_ascii_lowercase(),
        summary: ["resultSummary", "message", "refusalReason"].into_iter().find_map(|key| field(body, key)),
    })
}

fn pending_approval(body: &Value) -> Option<FrameKind> {
    Some(FrameKind::PendingApproval {
        request: id(body, "requestId")?,
        tool: field(body, "toolKey").unwrap_or_default(),
    })
}

fn pending_consult(body: &Value) -> Option<FrameKind> {
    Some(FrameKind::PendingConsult {
        operation: id(body, "operationId")?,
        advisor: field(body, "advisor").unwrap_or_else(|| "an advisor".into()),
        question: field(body, "question").unwrap_or_default(),
    })
}
