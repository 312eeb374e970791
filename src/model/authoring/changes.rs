//! What differs between two payloads besides the prompt: the model, tools, parameters and whatever else they hold.

use api::payload::{PROMPT_PATH, Payload};
use itertools::Itertools;
use serde_json::Value;

use super::steps;

/// From 2^53 on, two whole numbers can be the same double.
const FIRST_INEXACT_INTEGER: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Debug, PartialEq)]
pub struct SettingChange {
    /// Such as `definition.tools[2].id`.
    pub path: String,
    /// As JSON. `None` where that side has no such value.
    pub old: Option<String>,
    pub new: Option<String>,
    /// Both values, where both are texts, so that long ones can get a word diff.
    pub texts: Option<(String, String)>,
}

impl SettingChange {
    /// The value, if both sides are the same double. A server that reads numbers as doubles can make such a change.
    pub(super) fn as_one_double(&self) -> Option<f64> {
        let [old, new] = [&self.old, &self.new].map(|text| text.as_ref()?.parse::<f64>().ok());
        old.filter(|_| old == new)
    }

    /// Such as `0.70` and `0.7`.
    fn is_only_notation(&self) -> bool {
        self.as_one_double().is_some_and(|value| value.abs() < FIRST_INEXACT_INTEGER)
    }
}

/// The comment is left out: it describes a revision, and is no part of what the agent does.
pub fn other_changes(old: &Payload, new: &Payload) -> Vec<SettingChange> {
    let mut changes = Vec::new();
    compare("", old.tree(), new.tree(), &mut changes);
    let prompt_is_diffed = old.can_hold_a_prompt() && new.can_hold_a_prompt();
    let prompt_path = PROMPT_PATH.join(".");
    changes.retain(|change| change.path != "comment" && !(prompt_is_diffed && change.path == prompt_path));
    changes
}

/// A legacy revision has no definition, so Retake does not see what it tells the agent.
pub fn can_be_compared(old: &Payload, new: &Payload) -> bool {
    old.has_definition() && new.has_definition()
}

/// Whether the two are known to make the same agent.
pub fn are_alike(old: &Payload, new: &Payload) -> bool {
    can_be_compared(old, new)
        && old.prompt() == new.prompt()
        && other_changes(old, new).iter().all(SettingChange::is_only_notation)
}

/// To the API, a null is an absent value.
fn compare(path: &str, old: &Value, new: &Value, changes: &mut Vec<SettingChange>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys()).unique() {
                let below = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(&below, old.get(key).unwrap_or(&Value::Null), new.get(key).unwrap_or(&Value::Null), changes);
            }
        }
        (Value::Array(old), Value::Array(new)) => compare_lists(path, old, new, changes),
        _ => changes.push(change(path, Some(old).filter(|old| !old.is_null()), Some(new).filter(|new| !new.is_null()))),
    }
}

/// Lines up equal items first, so that one tool added at the top does not read as a change to every tool.
fn compare_lists(path: &str, old: &[Value], new: &[Value], changes: &mut Vec<SettingChange>) {
    let texts = [old, new].map(|items| items.iter().map(Value::to_string).collect_vec());
    let [old_texts, new_texts] = texts.each_ref().map(|texts| texts.iter().map(String::as_str).collect_vec());
    let at = |index: usize| format!("{path}[{index}]");
    for step in steps::between(&old_texts, &new_texts).into_iter().filter(|step| !step.is_same) {
        if step.old.len() != step.new.len() {
            changes.extend(step.old.map(|index| change(&at(index), old.get(index), None)));
            changes.extend(step.new.map(|index| change(&at(index), None, new.get(index))));
            continue;
        }
        for (old_index, new_index) in step.old.zip(step.new) {
            if let (Some(old), Some(new)) = (old.get(old_index), new.get(new_index)) {
                compare(&at(new_index), old, new, changes);
            }
        }
    }
}

fn change(path: &str, old: Option<&Value>, new: Option<&Value>) -> SettingChange {
    let text = |value: Option<&Value>| value.and_then(Value::as_str).map(str::to_owned);
    SettingChange {
        path: path.to_owned(),
        old: old.map(Value::to_string),
        new: new.map(Value::to_string),
        texts: text(old).zip(text(new)),
    }
}
