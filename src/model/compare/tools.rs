//! Two runs' tool calls, by name and order. Frames carry only a summary of the arguments, so those are not compared.

use super::{DiffKind, sequence};

/// `crm__issue_refund` in a frame is `crm.issue_refund` as a key and in a trace.
pub fn tool_key(name: &str) -> String {
    if name.contains('.') { name.to_owned() } else { name.replacen("__", ".", 1) }
}

pub fn same_tool(first: &str, second: &str) -> bool {
    comparable(first) == comparable(second)
}

fn comparable(name: &str) -> String {
    name.replace("__", ".").to_ascii_lowercase()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallChange {
    Same,
    Added,
    Missing,
    Moved,
}

impl CallChange {
    pub fn label(self) -> &'static str {
        match self {
            Self::Same => "Same",
            Self::Added => "Added",
            Self::Missing => "Missing",
            Self::Moved => "In a different order",
        }
    }
}

pub fn diff(old: &[String], new: &[String]) -> Vec<(CallChange, String)> {
    let [old_keys, new_keys] = [old, new].map(|names| names.iter().map(|name| comparable(name)).collect::<Vec<_>>());

    let mut calls = Vec::new();
    for (change, range) in sequence::steps(&old_keys, &new_keys) {
        let (change, names) = match change {
            DiffKind::Same => (CallChange::Same, new),
            DiffKind::Added => (CallChange::Added, new),
            DiffKind::Removed => (CallChange::Missing, old),
        };
        calls.extend(names.get(range).unwrap_or_default().iter().map(|name| (change, tool_key(name))));
    }
    // A call that is missing in one place and added in another has moved.
    for (_, name) in calls.clone().iter().filter(|(change, _)| *change == CallChange::Missing) {
        let is = |wanted: CallChange| {
            move |(change, other): &(CallChange, String)| *change == wanted && same_tool(name, other)
        };
        if let Some((change, _)) = calls.iter_mut().find(|call| is(CallChange::Added)(call)) {
            *change = CallChange::Moved;
            calls.iter().position(is(CallChange::Missing)).map(|index| calls.remove(index));
        }
    }
    calls
}
