//! Writes that were made twice with the same arguments.

use std::collections::VecDeque;

use api::{digest::Digest, ids::Id};
use serde_json::{Value, json};

use super::item::ReviewItem;
use crate::{actions::kinds::ToolKind, runs::turns::TurnRun, sampling::lot};

/// The turns of one conversation lie close together in the queue, so older writes can be forgotten.
const MOST_REMEMBERED: usize = 500;

/// One for each write whose arguments are known. Equal writes have equal digests.
pub(super) fn write_digests(run: &TurnRun) -> impl Iterator<Item = u64> {
    let writes = run.calls().map(|(_, call)| call).filter(|call| run.kinds.kind(&call.name) == ToolKind::Write);
    writes.filter_map(|call| {
        let text = call.arguments.as_deref()?;
        let arguments: Value = api::json::parse(text.as_bytes()).unwrap_or_else(|_| text.into());
        Some(Digest::of(&json!([call.name, arguments])).0)
    })
}

/// The writes of the items that were read last. It shows a repeat across turns without any further request.
#[derive(Clone, Debug, Default)]
pub struct SeenWrites(VecDeque<(u64, Id)>);

impl SeenWrites {
    pub fn add(&mut self, item: &ReviewItem) {
        for write in writes_in_conversation(item).map(|write| (write, item.run.id.clone())) {
            if !self.0.contains(&write) {
                self.0.push_front(write);
            }
        }
        self.0.truncate(MOST_REMEMBERED);
    }

    /// Whether another turn of the same conversation made one of its writes.
    pub fn has_a_repeat_of(&self, item: &ReviewItem) -> bool {
        writes_in_conversation(item).any(|own| self.0.iter().any(|(write, run)| *write == own && *run != item.run.id))
    }
}

fn writes_in_conversation(item: &ReviewItem) -> impl Iterator<Item = u64> {
    write_digests(&item.run).filter_map(|write| Some(lot(write, item.words.as_ref().ok()?.place.topic.as_str())))
}
