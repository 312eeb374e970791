//! The versioned envelope around everything that is kept in browser storage.

use api::lenient;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Turns the data of one version into the data of the next. It gives `None` if the data is damaged.
pub type Migration = fn(Value) -> Option<Value>;

pub trait Stored: Serialize + DeserializeOwned {
    const KEY: &'static str;
    /// The first step leads from version 1 to version 2, and so on. A new format adds a step at the end.
    const MIGRATIONS: &'static [Migration] = &[];
    const VERSION: usize = Self::MIGRATIONS.len() + 1;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    /// A later release wrote it, so it must be neither overwritten nor removed.
    LaterVersion,
}

#[derive(Serialize)]
struct Envelope<T> {
    version: usize,
    data: T,
}

pub fn encode<T: Stored>(data: &T) -> Option<String> {
    serde_json::to_string(&Envelope { version: T::VERSION, data }).ok()
}

pub fn decode<T: Stored>(text: &str) -> Result<T, Unreadable> {
    lenient::from_value(&migrated(text, T::MIGRATIONS)?).map_err(|_| Unreadable::Damaged)
}

fn migrated(text: &str, migrations: &[Migration]) -> Result<Value, Unreadable> {
    let mut envelope: Value = serde_json::from_slice(text.as_bytes()).map_err(|_| Unreadable::Damaged)?;
    let version = envelope.get("version").and_then(Value::as_u64).ok_or(Unreadable::Damaged)?;
    let steps_done = version.checked_sub(1).ok_or(Unreadable::Damaged)?;
    let steps_left = usize::try_from(steps_done).ok().and_then(|done| migrations.get(done..));
    let steps_left = steps_left.ok_or(Unreadable::LaterVersion)?;
    let data = envelope.get_mut("data").ok_or(Unreadable::Damaged)?.take();
    steps_left.iter().try_fold(data, |data, step| step(data)).ok_or(Unreadable::Damaged)
}
