//! Why runs failed and who was hit.

mod calls;
mod causes;
mod customers;
mod finding;
mod mask;
mod note;
mod notices;
mod novelty;
mod reading;
mod sampling;
mod triage;

use api::{agents::Deploy, runs::Run, wire::Millis};
use model::failures::{reading::Reading, view::Kind};
use serde_json::{Value, json};

use crate::samples::wire;

fn run(at: Millis, revision: u32, customers: &[&str]) -> Run {
    let destinations: Vec<Value> = customers.iter().map(|id| json!({ "participantId": id })).collect();
    wire(json!({ "id": format!("run-{at}"), "startTime": at, "agentRevision": revision, "destinations": destinations }))
}

fn deploy(at: Millis, previous: u32, target: u32) -> Deploy {
    wire(json!({ "createdAt": at, "previousRevision": previous, "targetRevision": target, "status": "SUCCESS" }))
}

fn read(kind: Kind, steps: Value) -> Reading {
    Reading::of(kind, &wire::<Vec<_>>(steps))
}

fn tool(name: &str, error: &str) -> Value {
    let trace = json!({ "tool": { "integrationId": "crm", "id": name } });
    json!({ "type": "TOOL", "status": "ERROR", "error": error, "toolTrace": trace })
}

/// The trace of a run whose model step failed with `error`.
fn failed_with(error: &str) -> Option<Reading> {
    Some(read(Kind::Runs, json!([{ "type": "LLM_STEP", "displayName": "Answer", "status": "ERROR", "error": error }])))
}
