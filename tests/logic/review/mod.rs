mod cards;
mod conversations;
mod drawing;
mod headline;
mod items;
mod marks;
mod reading;
mod shown;

use std::sync::Arc;

use api::ids::MessageId;
use model::{
    review::{item::ReviewItem, words::TurnWords},
    runs::{locate::Place, trace::ToolUse, turns::TurnRun},
};
use serde_json::json;

use crate::samples::{crm_kinds, wire};

/// A completed run of revision 4 that answered "Yes." in the conversation `t`.
fn item(run: &str, calls: Vec<ToolUse>) -> ReviewItem {
    let record = wire(json!({ "id": run, "status": "COMPLETED", "startTime": 1_000, "agentRevision": 4 }));
    let words = TurnWords {
        place: Place { topic: "t".into(), message: MessageId(7), unanswered_run: None },
        before: None,
        customer: Some("Yes.".into()),
        customer_name: Some("Mia Li".into()),
        reply: Some("Done, Mia.".into()),
    };
    let run = TurnRun { id: run.into(), record: Some(record), calls: Some(calls), kinds: crm_kinds(), failure: None };
    ReviewItem { run: Arc::new(run), words: Ok(words), hand_off: None }
}
