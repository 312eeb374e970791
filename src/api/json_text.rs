//! Takes JSON apart and puts it together as text, so that a value that is not touched keeps its every byte.
//!
//! A parsed tree would not do: it respells some numbers, and cannot hold half an emoji.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

use crate::call::decode;

/// An object's members in their order, each as the text of its key and of its value.
#[derive(Default)]
pub(crate) struct Object(Vec<(String, String)>);

impl Object {
    /// `null` reads as an object without members. Any other kind of value gives `None`.
    pub fn parse(json: &str) -> Option<Self> {
        let object: Option<Self> = serde_json::from_str(json.trim_start_matches('\u{feff}')).ok()?;
        Some(object.unwrap_or_default())
    }

    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(key, _)| name_of(key))
    }

    /// An absent member reads as `null`. Of two with one name the last counts, as it does for a parser.
    pub fn get(&self, name: &str) -> &str {
        self.0.iter().rfind(|(key, _)| name_of(key) == name).map_or("null", |(_, value)| value)
    }

    pub fn set(&mut self, name: &str, json: String) {
        match self.0.iter_mut().rfind(|(key, _)| name_of(key) == name) {
            Some((_, value)) => *value = json,
            None => self.0.push((quoted(name), json)),
        }
    }

    pub fn keep_only(&mut self, names: &[&str]) {
        self.0.retain(|(key, _)| names.contains(&name_of(key).as_str()));
    }

    pub fn json(&self) -> String {
        let members: Vec<String> = self.0.iter().map(|(key, value)| format!("{key}:{value}")).collect();
        format!("{{{}}}", members.join(","))
    }
}

/// A map would drop a repeated key, and refuse one that holds half an emoji.
impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((key.get().to_owned(), value.get().to_owned()));
        }
        Ok(self)
    }
}

pub(crate) fn items(json: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(items.into_iter().map(RawValue::get).collect())
}

pub(crate) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn name_of(key: &str) -> String {
    decode(key.as_bytes()).unwrap_or_default()
}
