//! The versioned envelope around everything that is kept in browser storage.

use api::{ids::Id, lenient};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Texts by key, such as the browser's `sessionStorage`.
pub trait Store {
    /// Those that begin with `prefix`.
    fn keys(&self, prefix: &str) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    /// Says whether the text was saved. If not, the key keeps what it had.
    fn set(&self, key: &str, text: &str) -> bool;
    fn delete(&self, key: &str);

    fn delete_all(&self, prefix: &str) {
        self.keys(prefix).iter().for_each(|key| self.delete(key));
    }
}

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

/// What the storage keys of every `T` below `owners` begin with: `retake.case/{workspace}/{agent}/`.
///
/// A single item's key is the same with its own id last. Ids are encoded, so none can pose as two.
pub fn storage_key<T: Stored>(owners: &[&Id]) -> String {
    key_below(T::KEY, owners)
}

/// The same for data that is stored under more than one name.
pub fn key_below(name: &str, owners: &[&Id]) -> String {
    owners.iter().fold(format!("{name}/"), |key, owner| key + &owner.encoded() + "/")
}

pub fn encode<T: Stored>(data: &T) -> Option<String> {
    serde_json::to_string(&Envelope { version: T::VERSION, data }).ok()
}

pub fn decode<T: Stored>(text: &str) -> Result<T, Unreadable> {
    lenient::from_value(&migrated(text, T::MIGRATIONS)?).map_err(|_| Unreadable::Damaged)
}

fn migrated(text: &str, migrations: &[Migration]) -> Result<Value, Unreadable> {
    let mut envelope: Value = serde_json::from_str(text).map_err(|_| Unreadable::Damaged)?;
    let version = envelope.get("version").and_then(Value::as_u64).ok_or(Unreadable::Damaged)?;
    let steps_done = version.checked_sub(1).ok_or(Unreadable::Damaged)?;
    let steps_left = usize::try_from(steps_done).ok().and_then(|done| migrations.get(done..));
    let steps_left = steps_left.ok_or(Unreadable::LaterVersion)?;
    let data = envelope.get_mut("data").ok_or(Unreadable::Damaged)?.take();
    steps_left.iter().try_fold(data, |data, step| step(data)).ok_or(Unreadable::Damaged)
}
