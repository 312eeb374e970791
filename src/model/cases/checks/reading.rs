//! Makes a check of what was typed, or of its JSON.

use std::fmt;

use api::excerpt::excerpt;
use serde::{
    Deserialize, Deserializer,
    de::{Error, IgnoredAny, MapAccess, Visitor},
};
use serde_json::Value;

use super::{Check, CheckKind, Expected, WriteCheck, pattern::Pattern};
use crate::folding::fold;

const MOST_ITEMS: usize = 50;

impl Check {
    /// `subject` has a phrase on each line, or tools with commas between them, where the kind takes several. Only a
    /// judge's check looks at `min_score`.
    pub fn new(kind: CheckKind, subject: &str, min_score: &str) -> Result<Self, String> {
        let items = |separators: &[char]| subject.split(separators).filter(|item| !item.trim().is_empty()).collect();
        let value: Value = match kind {
            CheckKind::ReplyContainsAny => Vec::<&str>::into(items(&['\n'])),
            CheckKind::ToolOrder => Vec::<&str>::into(items(&[',', ';', '→', '\n'])),
            CheckKind::Write => serde_json::json!({ "tool": subject }),
            CheckKind::NoWrite => true.into(),
            CheckKind::ReplyJudge => serde_json::json!({ "metric": subject, "min_score": min_score }),
            _ => subject.into(),
        };
        let check = Self::of_kind(kind, &value)?;
        check.can_be_met().map(|()| check)
    }

    /// Refuses a broken pattern or an empty range. Stored checks are read without this, since it needs much more code.
    pub fn can_be_met(&self) -> Result<(), String> {
        match self {
            Self::ReplyMatches(pattern) => Pattern::new(pattern).map(drop),
            Self::Write(write) => write.check_ranges(),
            _ => Ok(()),
        }
    }

    fn of_kind(kind: CheckKind, value: &Value) -> Result<Self, String> {
        let subject = |value: Option<&Value>| subject_of(kind, value);
        Ok(match kind {
            CheckKind::ReplyContains => Self::ReplyContains(subject(Some(value))?),
            CheckKind::ReplyNotContains => Self::ReplyNotContains(subject(Some(value))?),
            CheckKind::ReplyContainsAny => Self::ReplyContainsAny(subjects_of(kind, value)?),
            // Space is part of a pattern.
            CheckKind::ReplyMatches => Self::ReplyMatches(subject(Some(value)).map(|_| text_of(Some(value)))?),
            CheckKind::ToolCalled => Self::ToolCalled(subject(Some(value))?),
            CheckKind::ToolNotCalled => Self::ToolNotCalled(subject(Some(value))?),
            CheckKind::ToolOrder => Self::ToolOrder(subjects_of(kind, value)?),
            CheckKind::Write => Self::Write(WriteCheck::from_json(subject(value.get("tool")), value)?),
            CheckKind::NoWrite if *value == true || text_of(Some(value)).eq_ignore_ascii_case("true") => Self::NO_WRITE,
            CheckKind::NoWrite => return Err("The check no_write must be true. To expect a write, use write".into()),
            CheckKind::Outcome => Self::Outcome(outcome_from(&subject(Some(value))?)?),
            CheckKind::ReplyJudge => Self::ReplyJudge {
                metric: subject(value.get("metric"))?,
                min_score: score_from(&text_of(value.get("min_score")))?,
            },
        })
    }
}

fn text_of(value: Option<&Value>) -> String {
    match value {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) => number.to_string(),
        _ => String::new(),
    }
}

fn subject_of(kind: CheckKind, value: Option<&Value>) -> Result<String, String> {
    let subject = text_of(value).trim().to_owned();
    // Every reply contains a phrase that folds to nothing, so such a check would say nothing.
    if fold(&subject).is_empty() { Err(format!("The check needs {}", kind.subject())) } else { Ok(subject) }
}

fn subjects_of(kind: CheckKind, value: &Value) -> Result<Vec<String>, String> {
    match value.as_array().map(Vec::as_slice) {
        None => Err(format!(r#"The check {} needs a list, such as ["a", "b"]"#, kind.key())),
        Some([]) => Err(format!("The check needs {}", kind.subject())),
        Some(items) if items.len() > MOST_ITEMS => Err(format!("A check can list {MOST_ITEMS} items at most")),
        Some(items) => items.iter().map(|item| subject_of(kind, Some(item))).collect(),
    }
}

fn outcome_from(name: &str) -> Result<Expected, String> {
    let named = Expected::ALL.into_iter().find(|outcome| outcome.name().eq_ignore_ascii_case(name));
    named.ok_or(format!("The outcome “{}” must be replied, silent or failed", excerpt(name)))
}

fn score_from(text: &str) -> Result<f64, String> {
    match text.trim().replace(',', ".").parse() {
        Ok(score @ 0.0..=1.0) => Ok(score),
        _ => Err(format!("The least score (min_score) must be a number from 0 to 1, not “{}”", excerpt(text.trim()))),
    }
}

/// Written by hand, since a JSON map would keep only the last of two checks that share one pair of braces.
impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(OneCheck)
    }
}

struct OneCheck;

impl<'de> Visitor<'de> for OneCheck {
    type Value = Check;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(r#"a check such as {"reply_contains": "14 days"}"#)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut entries: M) -> Result<Check, M::Error> {
        let (key, value): (String, Value) = entries.next_entry()?.ok_or(M::Error::custom("A check is empty"))?;
        let Some(kind) = CheckKind::from_key(&key) else {
            let known = CheckKind::ALL.map(CheckKind::key).join(", ");
            return Err(M::Error::custom(format!("The check “{}” is unknown (known checks: {known})", excerpt(&key))));
        };
        let check = Check::of_kind(kind, &value).map_err(M::Error::custom)?;
        match entries.next_key::<IgnoredAny>()? {
            Some(_) => Err(M::Error::custom("Each check needs its own pair of braces")),
            None => Ok(check),
        }
    }
}
