//! A short name for a JSON value's content. It is stored, so it must be the same in every release and on every target.

use std::hash::Hasher;

use crate::order::InOrder;
use fnv::FnvHasher;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The 64-bit FNV-1a hash of a value. Spacing, the order of keys and null fields make no difference to it, since they
/// make none to the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(pub u64);

impl Digest {
    pub fn of(value: &Value) -> Self {
        let mut hasher = FnvHasher::default();
        feed(&mut hasher, value);
        Self(hasher.finish())
    }
}

/// Only bytes are written, because the `Hash` of a text or a length can differ between targets and compilers.
fn feed(hasher: &mut FnvHasher, value: &Value) {
    match value {
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(_, value)| !value.is_null()).in_order_of(|(key, _)| *key);
            hasher.write(b"{");
            for (key, value) in fields {
                hasher.write(Value::from(key.as_str()).to_string().as_bytes());
                feed(hasher, value);
            }
            hasher.write(b"}");
        }
        Value::Array(items) => {
            hasher.write(b"[");
            items.iter().for_each(|item| feed(hasher, item));
            hasher.write(b"]");
        }
        _ => hasher.write(format!("{value},").as_bytes()),
    }
}
