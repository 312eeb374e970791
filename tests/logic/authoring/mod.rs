//! Editing a draft, comparing, publishing, deploying and watching.

mod access;
mod changes;
mod deploying;
mod diff;
mod editor;
mod kept;
mod line_endings;
mod payload;
mod properties;
mod publishing;
mod saving;
mod server;
mod shipping;
mod temporary;
mod tests_known;
mod which_draft;
mod world;

use api::payload::Payload;
use serde_json::{Value, json};

fn parsed(json: Value) -> Payload {
    Payload::parse(json.to_string().as_bytes()).unwrap()
}

fn saying(prompt: &str) -> Payload {
    parsed(json!({ "definition": { "systemPrompt": { "template": prompt } } }))
}
