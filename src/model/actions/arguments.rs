//! The single values among a write's arguments, each named by its JSON Pointer.

use api::excerpt::excerpt;
use serde_json::Value;

use super::facts::is_an_amount;

pub fn pointers(arguments: &Value) -> Vec<String> {
    let mut pointers = Vec::new();
    collect_pointers("", arguments, &mut pointers);
    pointers
}

fn collect_pointers(pointer: &str, value: &Value, pointers: &mut Vec<String>) {
    match value {
        Value::Object(fields) if !fields.is_empty() || pointer.is_empty() => {
            for (key, inner) in fields {
                collect_pointers(&format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), inner, pointers);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                collect_pointers(&format!("{pointer}/{index}"), item, pointers);
            }
        }
        _ => pointers.push(pointer.to_owned()),
    }
}

/// `/payment/id` reads `payment.id`.
pub fn argument_name(pointer: &str) -> String {
    match pointer.strip_prefix('/') {
        Some(path) => path.replace('/', ".").replace("~1", "/").replace("~0", "~"),
        None => "arguments".into(),
    }
}

/// For a sentence: a text stands in quotation marks, and a long value is cut.
pub fn shown(value: &Value) -> String {
    match value.as_str() {
        Some(amount) if is_an_amount(amount) => excerpt(amount),
        Some(text) => format!("“{}”", excerpt(text)),
        None => excerpt(&value.to_string()),
    }
}

pub fn is_a_number(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(is_an_amount)
}
