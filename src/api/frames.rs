//! A sandbox stream's bytes as frames. A frame's `kind` decides what it is; the event name says too little.

use std::num::NonZeroUsize;

use serde_json::Value;
use sse_core::{SseDecoder, SseEvent};

use crate::{
    error::{ApiError, MOST_FRAME_BYTES},
    ids::Id,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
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
    TurnComplete(TurnEnd),
    /// It may have been a reply or a held write, so the sandbox's record has to be read.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TurnEnd {
    Replied,
    Silent,
    Failed,
    /// Not the end: the run goes on once its gate is answered.
    Suspended,
    Other,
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
        frames.retain(|frame| *frame != Ok(Frame::Unreadable));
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
    let Ok(frame @ Value::Object(_)) = serde_json::from_slice(data.as_bytes()) else {
        return (!data.trim().is_empty()).then_some(Frame::Unreadable);
    };
    let (Some(kind), Value::String(_) | Value::Null) =
        (frame.get("kind")?.as_str(), frame.get("text").unwrap_or(&Value::Null))
    else {
        return Some(Frame::Unreadable);
    };
    let text = field(&frame, "text").unwrap_or_default();
    Some(match kind.to_ascii_uppercase().as_str() {
        "REPLY" => Frame::Reply(text),
        "TYPING" => Frame::Typing,
        "STATUS" => Frame::Status(text),
        "BLOCKED" => Frame::Blocked { text, target: field(&frame, "target") },
        "FAILED" => Frame::Failed(text),
        "TURN_COMPLETE" => Frame::TurnComplete(match text.trim().to_ascii_lowercase().as_str() {
            "replied" => TurnEnd::Replied,
            "silent" => TurnEnd::Silent,
            "failed" => TurnEnd::Failed,
            "suspended" => TurnEnd::Suspended,
            _ => TurnEnd::Other,
        }),
        "TOOL_CALL" => with_json(&text, tool_call),
        "TOOL_RESULT" => with_json(&text, tool_result),
        "PENDING_APPROVAL" => with_json(&text, pending_approval),
        "PENDING_CONSULT" => with_json(&text, pending_consult),
        _ => return None,
    })
}

fn with_json(text: &str, read: fn(&Value) -> Option<Frame>) -> Frame {
    serde_json::from_slice(text.as_bytes()).ok().as_ref().and_then(read).unwrap_or(Frame::Unreadable)
}

fn id(object: &Value, key: &str) -> Option<Id> {
    field(object, key).map(|text| text.as_str().into())
}

fn tool_call(body: &Value) -> Option<Frame> {
    let name = field(body, "toolName")?;
    Some(Frame::ToolCall { name, call: id(body, "toolCallId"), summary: field(body, "argsSummary") })
}

fn tool_result(body: &Value) -> Option<Frame> {
    Some(Frame::ToolResult {
        name: field(body, "toolName").or_else(|| field(body, "displayName")),
        call: id(body, "toolCallId"),
        outcome: field(body, "outcome")?.to_ascii_lowercase(),
        summary: ["resultSummary", "message", "refusalReason"].into_iter().find_map(|key| field(body, key)),
    })
}

fn pending_approval(body: &Value) -> Option<Frame> {
    Some(Frame::PendingApproval { request: id(body, "requestId")?, tool: field(body, "toolKey").unwrap_or_default() })
}

fn pending_consult(body: &Value) -> Option<Frame> {
    Some(Frame::PendingConsult {
        operation: id(body, "operationId")?,
        advisor: field(body, "advisor").unwrap_or_else(|| "an advisor".into()),
        question: field(body, "question").unwrap_or_default(),
    })
}
