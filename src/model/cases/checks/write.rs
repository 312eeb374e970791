//! The check that a write is asked for, and the rules for its arguments.

use std::fmt;

use api::excerpt::excerpt;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Map, Number, Value};

use crate::{
    actions::arguments::{argument_name, shown},
    format::listed,
    numbers::{decimal, same_value},
};

#[derive(Clone, Debug, Serialize)]
pub struct WriteCheck {
    pub tool: String,
    /// Each rule with the JSON Pointer of its argument.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    pub args: Vec<(String, ArgumentRule)>,
}

/// A formatter that sorts a file's keys has changed no check.
impl PartialEq for WriteCheck {
    fn eq(&self, other: &Self) -> bool {
        self.tool == other.tool
            && self.args.len() == other.args.len()
            && self.args.iter().all(|own| other.args.contains(own))
    }
}

fn as_object<S: Serializer>(args: &[(String, ArgumentRule)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(args.iter().map(|(pointer, rule)| (pointer, rule.to_json())))
}

#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentRule {
    Equals(Value),
    OneOf(Vec<Value>),
    /// Both ends count as inside.
    Range {
        min: Option<Number>,
        max: Option<Number>,
    },
}

impl WriteCheck {
    pub(super) fn from_json(tool: Result<String, String>, value: &Value) -> Result<Self, String> {
        let fields = value.as_object().ok_or(r#"The check write needs an object, such as {"tool": "issue_refund"}"#)?;
        if let Some(other) = fields.keys().find(|key| !matches!(key.as_str(), "tool" | "args")) {
            return Err(format!("The check write has “tool” and “args”, and no “{}”", excerpt(other)));
        }
        let args = match fields.get("args") {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Object(args)) => args.iter().map(|(pointer, rule)| argument(pointer, rule)).try_collect()?,
            Some(_) => return Err(r#"“args” must be an object, such as {"/amount": 40}"#.into()),
        };
        Ok(Self { tool: tool?, args })
    }

    pub(super) fn check_ranges(&self) -> Result<(), String> {
        for (pointer, rule) in &self.args {
            let ArgumentRule::Range { min, max } = rule else { continue };
            let name = excerpt(&argument_name(pointer));
            match [min, max].map(|end| end.as_ref().map(exact)) {
                [Some(None), _] | [_, Some(None)] => return Err(format!("The range of “{name}” has over 28 digits")),
                [Some(min), Some(max)] if min > max => {
                    return Err(format!("The range of “{name}” ends before it starts"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What a call has in the place of each rule that it breaks, such as `amount 400`.
    pub(super) fn misfits(&self, arguments: &Value) -> Vec<String> {
        let misfit = |(pointer, rule): &(String, ArgumentRule)| {
            let name = argument_name(pointer);
            match arguments.pointer(pointer) {
                // To the API, a null is an absent value.
                value if rule.allows(value.unwrap_or(&Value::Null)) => None,
                Some(value) => Some(format!("{name} {}", shown(value))),
                None => Some(format!("no argument {name}")),
            }
        };
        self.args.iter().filter_map(misfit).collect()
    }
}

fn argument(pointer: &str, rule: &Value) -> Result<(String, ArgumentRule), String> {
    let name = excerpt(pointer);
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(format!("The argument “{name}” must be a JSON Pointer, such as “/amount” or “/payment/id”"));
    }
    let rule = match rule {
        Value::Object(fields) => ArgumentRule::from_fields(fields).ok_or(format!(
            "The rule for “{name}” must have “equals”, or a list as “one_of”, or numbers as “min” and “max”"
        ))?,
        bare => ArgumentRule::Equals(bare.clone()),
    };
    Ok((pointer.to_owned(), rule))
}

impl ArgumentRule {
    fn from_fields(fields: &Map<String, Value>) -> Option<Self> {
        if fields.len() == 1 {
            if let Some(value) = fields.get("equals") {
                return Some(Self::Equals(value.clone()));
            }
            if let Some(values) = fields.get("one_of") {
                return values.as_array().filter(|values| !values.is_empty()).cloned().map(Self::OneOf);
            }
        }
        let end = |name: &str| match fields.get(name) {
            None | Some(Value::Null) => Some(None),
            Some(Value::String(text)) => text.trim().parse().ok().map(Some),
            Some(other) => other.as_number().cloned().map(Some),
        };
        let min = end("min")?;
        let max = end("max")?;
        let is_a_range = fields.keys().all(|key| key == "min" || key == "max") && (min.is_some() || max.is_some());
        is_a_range.then_some(Self::Range { min, max })
    }

    fn to_json(&self) -> Value {
        let fields: Vec<(&str, Value)> = match self {
            Self::Equals(object @ Value::Object(_)) => vec![("equals", object.clone())],
            Self::Equals(bare) => return bare.clone(),
            Self::OneOf(values) => vec![("one_of", values.clone().into())],
            Self::Range { min, max } => {
                let ends = [("min", min), ("max", max)].into_iter();
                ends.filter_map(|(name, end)| Some((name, end.clone()?.into()))).collect()
            }
        };
        fields.into_iter().collect()
    }

    fn allows(&self, value: &Value) -> bool {
        match self {
            Self::Equals(wanted) => same_value(wanted, value),
            Self::OneOf(wanted) => wanted.iter().any(|wanted| same_value(wanted, value)),
            Self::Range { min, max } => decimal(value).is_some_and(|value| {
                min.as_ref().is_none_or(|min| exact(min).is_some_and(|min| min <= value))
                    && max.as_ref().is_none_or(|max| exact(max).is_some_and(|max| value <= max))
            }),
        }
    }
}

fn exact(number: &Number) -> Option<rust_decimal::Decimal> {
    decimal(&number.clone().into())
}

impl fmt::Display for ArgumentRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equals(value) => out.write_str(&shown(value)),
            Self::OneOf(values) => out.write_str(&values.iter().map(shown).join(" or ")),
            Self::Range { min: Some(min), max: Some(max) } => write!(out, "from {min} to {max}"),
            Self::Range { min: Some(min), .. } => write!(out, "at least {min}"),
            Self::Range { max, .. } => write!(out, "at most {}", max.iter().join("")),
        }
    }
}

/// `Asks for issue_refund with order “A-17” and amount from 1 to 40`
impl fmt::Display for WriteCheck {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = self.args.iter().map(|(pointer, rule)| format!("{} {rule}", argument_name(pointer))).collect_vec();
        match listed(&rules) {
            Some(rules) => write!(out, "Asks for {} with {rules}", self.tool),
            None => write!(out, "Asks for {}", self.tool),
        }
    }
}
