//! The versioned envelope around everything that is kept in browser storage.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::api::lenient;

pub trait Stored: Serialize + DeserializeOwned {
    const KEY: &'static str;
    const VERSION: u32;
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    data: T,
}

pub fn encode<T: Stored>(data: &T) -> Option<String> {
    serde_json::to_string(&Envelope { version: T::VERSION, data }).ok()
}

/// `None` for text that is damaged, or that a later release wrote.
pub fn decode<T: Stored>(text: &str) -> Option<T> {
    let envelope: Envelope<T> = lenient::from_slice(text.as_bytes()).ok()?;
    (envelope.version == T::VERSION).then_some(envelope.data)
}
