//! How many conversations began, and how many of them ended with a person or in a dead end.

use serde::Deserialize;

use crate::{
    call::{Read, Target},
    ids::Id,
    reliability::{Interval, Window},
    wire::Millis,
};

/// Empty buckets are left out.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConversationCounts {
    #[serde(default)]
    pub interval: Interval,
    pub window: Window,
    /// Nothing was counted before this.
    pub counted_from_ms: Option<Millis>,
    #[serde(default)]
    pub points: Vec<ConversationPoint>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ConversationPoint {
    pub bucket_start_ms: Millis,
    #[serde(default)]
    pub conversations: u32,
    /// These two are parts of `conversations`.
    #[serde(default)]
    pub escalated: u32,
    #[serde(default)]
    pub dead_ended: u32,
}

/// It has no filter by revision or origin.
pub fn timeseries(agent: &Id, interval: Interval, window: Window) -> Read<ConversationCounts> {
    let target = Target::agent(agent).then("/conversationTimeseries");
    target.with("interval", interval.wire()).with("from", window.from).with("to", window.to).read()
}
