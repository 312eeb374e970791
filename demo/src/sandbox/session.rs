use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use tokio::sync::{
    mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    oneshot,
};
use uuid::Uuid;

use crate::{clock::now_ms, workspace::Row};

#[derive(Default)]
pub struct Session {
    pub id: Uuid,
    /// The episode that the sandbox writes to, which its approvals name.
    pub target: Uuid,
    pub agent: String,
    pub participant: Uuid,
    /// The source's customer rows from the anchor on. Each turn plays the next, whatever its text.
    pub upcoming: VecDeque<Row>,
    pub is_running: bool,
    /// Closed or expired.
    pub is_gone: bool,
    pub recorded: Vec<RecordedMessage>,
    pub consults: HashMap<Uuid, Consult>,
    pub streams: Vec<UnboundedSender<Frame>>,
    pub last_timestamp: i64,
}

pub struct Consult {
    pub advisor_is_agent: bool,
    pub scripted_advice: String,
    /// Takes the advice, or `None` to decline. Gone once answered.
    pub answer: Option<oneshot::Sender<Option<String>>>,
}

#[derive(Clone, Serialize)]
pub struct Frame {
    pub kind: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub at: i64,
}

#[derive(Serialize)]
pub struct RecordedMessage {
    pub from: &'static str,
    pub text: String,
    pub at: i64,
}

impl Session {
    pub fn open_stream(&mut self) -> UnboundedReceiver<Frame> {
        let (sender, receiver) = unbounded_channel();
        self.streams.push(sender);
        receiver
    }

    pub fn open_streams(&self) -> usize {
        self.streams.iter().filter(|stream| !stream.is_closed()).count()
    }

    /// Only streams that are open now get the frame. Replies and blocked sends are also recorded.
    pub fn emit(&mut self, kind: &'static str, text: String, target: Option<String>) {
        let at = match kind {
            "REPLY" => self.record("agent", text.clone()),
            "BLOCKED" => self.record("blocked", text.clone()),
            _ => self.next_timestamp(),
        };
        let frame = Frame { kind, text, target, at };
        self.streams.retain(|stream| stream.send(frame.clone()).is_ok());
    }

    pub fn record(&mut self, from: &'static str, text: String) -> i64 {
        let at = self.next_timestamp();
        self.recorded.push(RecordedMessage { from, text, at });
        at
    }

    /// Strictly rising, so that `since` loses nothing when frames come without a pause.
    fn next_timestamp(&mut self) -> i64 {
        self.last_timestamp = now_ms().max(self.last_timestamp + 1);
        self.last_timestamp
    }
}
