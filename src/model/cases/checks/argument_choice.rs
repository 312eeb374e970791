//! The arguments of a write that happened, from which the operator picks those that a check keeps.
//!
//! Arguments hold customers' data, and cases go into git. So only numbers are kept unless the operator ticks more.

use api::{excerpt::excerpt, order::InOrder};
use itertools::Itertools;
use serde_json::Value;

use super::ArgumentRule;
use crate::{
    actions::arguments::{argument_name, is_a_number, pointers},
    numbers::typed_number,
};

/// Past this, the numbers come first and the rest is not offered.
const MOST_CHOICES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleKind {
    Equals,
    OneOf,
    Range,
}

impl RuleKind {
    pub const ALL: [Self; 3] = [Self::Equals, Self::OneOf, Self::Range];

    pub fn label(self) -> &'static str {
        match self {
            Self::Equals => "is",
            Self::OneOf => "is one of",
            Self::Range => "is between",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArgumentChoice {
    pub is_kept: bool,
    pub kind: RuleKind,
    /// The value, the values with commas between them, or the least value.
    pub text: String,
    /// The greatest value of a range.
    pub upper: String,
    pointer: String,
    seen: Vec<Value>,
}

impl ArgumentChoice {
    /// One for each argument that all of `calls` have. Every call must fit a check, so differing values are all allowed.
    pub fn of_calls(calls: &[Value]) -> Vec<Self> {
        let pointers = calls.first().map(pointers).unwrap_or_default();
        let choice = |pointer: String| {
            let values: Option<Vec<&Value>> = calls.iter().map(|call| call.pointer(&pointer)).collect();
            let seen = values?.into_iter().unique().cloned().collect_vec();
            let kind = if seen.len() > 1 { RuleKind::OneOf } else { RuleKind::Equals };
            let choice = Self { is_kept: false, kind, text: as_typed(&seen), upper: String::new(), pointer, seen };
            Some(Self { is_kept: choice.is_a_number(), ..choice })
        };
        let mut choices = pointers.into_iter().filter_map(choice).collect_vec();
        if choices.len() > MOST_CHOICES {
            choices = choices.in_order_of(|choice| !choice.is_kept);
            choices.truncate(MOST_CHOICES);
        }
        choices
    }

    pub fn name(&self) -> String {
        argument_name(&self.pointer)
    }

    pub fn is_a_number(&self) -> bool {
        self.seen.iter().all(is_a_number)
    }

    /// The rule with its JSON Pointer.
    pub fn rule(&self) -> Result<(String, ArgumentRule), String> {
        let rule = match (self.kind, self.seen.as_slice()) {
            (RuleKind::Equals, [seen]) if self.is_as_seen() => ArgumentRule::Equals(seen.clone()),
            (RuleKind::OneOf, seen) if self.is_as_seen() => ArgumentRule::OneOf(seen.to_vec()),
            (RuleKind::Equals, _) => ArgumentRule::Equals(self.value(&self.text)?),
            (RuleKind::OneOf, _) => {
                let items = self.text.trim_matches([',', ' ']).split(if self.text.contains(", ") { ", " } else { "," });
                ArgumentRule::OneOf(items.map(|item| self.value(item)).try_collect()?)
            }
            (RuleKind::Range, _) => {
                let end = |text: &str| match text.trim() {
                    "" => Ok(None),
                    text => typed_number(text).map(Some).ok_or_else(|| self.needs("a number")),
                };
                match (end(&self.text)?, end(&self.upper)?) {
                    (None, None) => return Err(self.needs("a least or a greatest value")),
                    (min, max) => ArgumentRule::Range { min, max },
                }
            }
        };
        Ok((self.pointer.clone(), rule))
    }

    fn is_as_seen(&self) -> bool {
        self.text == as_typed(&self.seen)
    }

    /// What is typed takes the type of what was seen.
    fn value(&self, typed: &str) -> Result<Value, String> {
        let typed = typed.trim();
        if self.is_a_number() {
            return typed_number(typed).map(Value::from).ok_or_else(|| self.needs("a number"));
        }
        match api::json::parse(typed.as_bytes()) {
            _ if typed.is_empty() => Err(self.needs("a value")),
            Ok(value) if !self.seen.iter().all(Value::is_string) => Ok(value),
            _ => Ok(typed.into()),
        }
    }

    fn needs(&self, what: &str) -> String {
        format!("The argument “{}” needs {what}", excerpt(&self.name()))
    }
}

fn as_typed(values: &[Value]) -> String {
    values.iter().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)).join(", ")
}
