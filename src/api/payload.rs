//! All that a draft or a revision says about an agent. A save replaces it whole, so it is kept as the text that came.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::{
    error::ApiError,
    json,
    json_text::{Object, items, quoted},
};

/// What a new revision may hold. The API refuses any other key.
const KEYS: [&str; 7] =
    ["comment", "definition", "parametersMetadata", "integrationSlots", "integrationBindings", "slots", "assets"];

pub const PROMPT_PATH: [&str; 3] = ["definition", "systemPrompt", "template"];

#[derive(Clone, Debug)]
pub struct Payload(Arc<Parsed>);

#[derive(Debug)]
struct Parsed {
    json: String,
    tree: Value,
}

impl Payload {
    pub fn parse(json: &[u8]) -> Result<Self, ApiError> {
        let tree = json::parse(json).map_err(|error| ApiError::from_body(json, &error))?;
        if !tree.is_object() {
            return Err(ApiError::WrongShape("a draft or a revision must be an object".into()));
        }
        Ok(Self(Arc::new(Parsed { json: String::from_utf8_lossy(json).into_owned(), tree })))
    }

    /// For reading only. What is sent is the text.
    pub fn tree(&self) -> &Value {
        &self.0.tree
    }

    fn at(&self, path: &[&str]) -> Option<&Value> {
        path.iter().try_fold(self.tree(), |value, key| value.get(key)).filter(|value| !value.is_null())
    }

    pub fn prompt(&self) -> &str {
        self.at(&PROMPT_PATH).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn comment(&self) -> &str {
        self.at(&["comment"]).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn has_definition(&self) -> bool {
        self.at(&["definition"]).is_some_and(Value::is_object)
    }

    /// Whether there is a definition, and nothing but a text or a gap where its prompt belongs.
    pub fn can_hold_a_prompt(&self) -> bool {
        self.has_definition()
            && self.at(&["definition", "systemPrompt"]).is_none_or(Value::is_object)
            && self.at(&PROMPT_PATH).is_none_or(Value::is_string)
    }

    pub fn has_dialogue_profile(&self) -> bool {
        self.at(&["definition", "dialogueProfile"]).is_some()
    }

    /// `None` where it cannot hold a prompt.
    pub fn with_prompt(&self, prompt: &str) -> Option<Self> {
        if !self.can_hold_a_prompt() {
            return None;
        }
        self.with_text(&PROMPT_PATH, prompt)
    }

    pub fn with_comment(&self, comment: &str) -> Option<Self> {
        self.with_text(&["comment"], comment)
    }

    fn with_text(&self, path: &[&str], text: &str) -> Option<Self> {
        Self::parse(replaced(&self.0.json, path, text)?.as_bytes()).ok()
    }

    /// Only the keys that a new revision may hold, with each asset cut to its id.
    pub fn publishable(&self) -> Option<Self> {
        let mut object = Object::parse(&self.0.json)?;
        object.keep_only(&KEYS);
        if let Some(assets) = items(object.get("assets")) {
            let assets: Vec<String> = assets.into_iter().map(only_its_id).collect();
            object.set("assets", format!("[{}]", assets.join(",")));
        }
        Self::parse(object.json().as_bytes()).ok()
    }

    /// The keys that [`Self::publishable`] leaves out.
    pub fn unpublishable_keys(&self) -> Vec<String> {
        let Some(object) = Object::parse(&self.0.json) else { return Vec::new() };
        object.keys().filter(|key| !KEYS.contains(&key.as_str())).collect()
    }
}

impl PartialEq for Payload {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.json == other.0.json
    }
}

/// It is stored as its text, which keeps every digit.
impl Serialize for Payload {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Payload {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::parse(String::deserialize(input)?.as_bytes()).map_err(serde::de::Error::custom)
    }
}

impl fmt::Display for Payload {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.json)
    }
}

fn replaced(json: &str, path: &[&str], text: &str) -> Option<String> {
    let Some((key, deeper)) = path.split_first() else { return Some(quoted(text)) };
    let mut object = Object::parse(json)?;
    object.set(key, replaced(object.get(key), deeper, text)?);
    Some(object.json())
}

fn only_its_id(asset: &str) -> String {
    let Some(mut object) = Object::parse(asset) else { return asset.to_owned() };
    object.keep_only(&["id"]);
    object.json()
}
