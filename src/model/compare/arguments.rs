//! A held write's arguments against those of the same tool in the original run.

use itertools::Itertools;
use serde_json::Value;

use super::tools::same_tool;
use crate::{numbers::same_value, runs::trace::ToolUse};

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentMatch {
    /// The original run's trace is not at hand, or one side lists no arguments.
    Unknown,
    NotCalled,
    Same,
    /// The arguments are the same, and that call failed.
    SameButFailed,
    Different(Vec<ArgumentChange>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArgumentChange {
    /// Such as `address.city`. It is empty where the arguments are no object.
    pub name: String,
    /// As JSON. `None` where that side has no such argument.
    pub original: Option<String>,
    pub now: Option<String>,
}

/// Where the original run called the tool several times, the call that differs least is taken.
pub fn compare(tool: &str, arguments: Option<&str>, original: Option<&[ToolUse]>) -> ArgumentMatch {
    let Some(original) = original else { return ArgumentMatch::Unknown };
    let calls: Vec<&ToolUse> = original.iter().filter(|call| same_tool(&call.name, tool)).collect();
    if calls.is_empty() {
        return ArgumentMatch::NotCalled;
    }
    let Some(now) = arguments.map(parsed) else { return ArgumentMatch::Unknown };
    let against = |call: &&ToolUse| {
        let mut changes = Vec::new();
        collect_changes("", &parsed(call.arguments.as_deref()?), &now, &mut changes);
        Some((changes, call.failed))
    };
    match calls.iter().filter_map(against).min_by_key(|(changes, failed)| (changes.len(), *failed)) {
        None => ArgumentMatch::Unknown,
        Some((changes, _)) if !changes.is_empty() => ArgumentMatch::Different(changes),
        Some((_, true)) => ArgumentMatch::SameButFailed,
        Some((_, false)) => ArgumentMatch::Same,
    }
}

fn parsed(text: &str) -> Value {
    api::json::parse(text.as_bytes()).unwrap_or_else(|_| text.into())
}

fn collect_changes(name: &str, original: &Value, now: &Value, changes: &mut Vec<ArgumentChange>) {
    if let (Value::Object(original), Value::Object(now)) = (original, now) {
        for key in original.keys().chain(now.keys()).unique() {
            let inner = if name.is_empty() { key.clone() } else { format!("{name}.{key}") };
            let [original, now] = [original, now].map(|side| side.get(key).unwrap_or(&Value::Null));
            collect_changes(&inner, original, now, changes);
        }
    } else if !same_value(original, now) {
        let [original, now] = [original, now].map(|value| (!value.is_null()).then(|| value.to_string()));
        changes.push(ArgumentChange { name: name.to_owned(), original, now });
    }
}

impl ArgumentMatch {
    /// For a comparison with the conversation's other turns. Only some were read, so finding nothing says nothing.
    pub fn warning_of_other_turns(&self) -> Option<&'static str> {
        match self {
            Self::Same => Some("The real conversation made this same write in another turn, so this would repeat it."),
            Self::Different(_) => Some("The real conversation called this tool in another turn, with other arguments."),
            Self::Unknown => Some("The real conversation may have made this write in another turn."),
            Self::NotCalled | Self::SameButFailed => None,
        }
    }

    pub fn sentence(&self) -> &'static str {
        match self {
            Self::Unknown => {
                "Its arguments cannot be compared with the original run's, which may have made this write."
            }
            Self::NotCalled => "The original run did not call this tool.",
            Self::Same => "The original run called this tool with the same arguments, so this would repeat its write.",
            Self::SameButFailed => "The original run called this tool with the same arguments, and that call failed.",
            Self::Different(_) => "The original run called this tool too, with different arguments.",
        }
    }
}
