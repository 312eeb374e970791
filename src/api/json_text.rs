//! Takes JSON apart and puts it together as text, so that a value that is not touched keeps its every byte.
//!
//! A parsed tree would not do: it respells some numbers, and cannot hold half an emoji.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::call::decode;

/// An object's members in their order, each as the text of its key and of its value.
pub(crate) struct Object(Vec<(String, String)>);

impl Object {
    /// `null` reads as an object without members. Any other kind of value gives `None`.
    pub fn parse(json: &str) -> Option<Self> {
        if json.trim() == "null" {
            return Some(Self(Vec::new()));
        }
        let mut values = values_between(json, '{', '}')?.into_iter().map(str::to_owned);
        Some(Self(std::iter::from_fn(|| values.next().zip(values.next())).collect()))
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

pub(crate) fn items(json: &str) -> Option<Vec<&str>> {
    values_between(json, '[', ']')
}

pub(crate) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn name_of(key: &str) -> String {
    decode(key.as_bytes()).unwrap_or_default()
}

/// The text of each key and value inside a pair of brackets. `json` is known to be valid.
fn values_between(json: &str, open: char, close: char) -> Option<Vec<&str>> {
    let mut rest = json.trim_start_matches('\u{feff}').trim().strip_prefix(open)?;
    let mut values = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if rest.starts_with(close) {
            return Some(values);
        }
        let mut parser = Deserializer::from_slice(rest.as_bytes()).into_iter::<IgnoredAny>();
        parser.next()?.ok()?;
        let (value, after) = rest.split_at_checked(parser.byte_offset())?;
        values.push(value);
        rest = after;
    }
}
