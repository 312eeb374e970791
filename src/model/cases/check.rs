//! What an operator expects of a turn, in the form that a cases file gives it.

use api::excerpt::excerpt;
use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, IgnoredAny, MapAccess, Visitor},
};
use serde_json::Value;

use crate::folding::fold;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    ReplyContains(String),
    ReplyNotContains(String),
    /// The text is a part of the tool's name, in any of its spellings.
    ToolCalled(String),
    ToolNotCalled(String),
    Outcome(Expected),
    ReplyJudge {
        metric: String,
        min_score: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    Replied,
    Silent,
    Failed,
}

impl Expected {
    pub const ALL: [Self; 3] = [Self::Replied, Self::Silent, Self::Failed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Replied => "replied",
            Self::Silent => "silent",
            Self::Failed => "failed",
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Replied => "The agent replies",
            Self::Silent => "The agent stays silent",
            Self::Failed => "The turn fails",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckKind {
    ReplyContains,
    ReplyNotContains,
    ToolCalled,
    ToolNotCalled,
    Outcome,
    ReplyJudge,
}

impl CheckKind {
    pub const ALL: [Self; 6] = [
        Self::ReplyContains,
        Self::ReplyNotContains,
        Self::ToolCalled,
        Self::ToolNotCalled,
        Self::Outcome,
        Self::ReplyJudge,
    ];

    /// Its name in a cases file.
    pub fn key(self) -> &'static str {
        match self {
            Self::ReplyContains => "reply_contains",
            Self::ReplyNotContains => "reply_not_contains",
            Self::ToolCalled => "tool_called",
            Self::ToolNotCalled => "tool_not_called",
            Self::Outcome => "outcome",
            Self::ReplyJudge => "reply_judge",
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::ReplyContains => "Reply contains",
            Self::ReplyNotContains => "Reply lacks",
            Self::ToolCalled => "Tool is called",
            Self::ToolNotCalled => "Tool is not called",
            Self::Outcome => "Outcome is",
            Self::ReplyJudge => "Judge's score",
        }
    }

    fn subject(self) -> &'static str {
        match self {
            Self::ReplyContains | Self::ReplyNotContains => "a phrase",
            Self::ToolCalled | Self::ToolNotCalled => "a tool's name",
            Self::Outcome => "an outcome",
            Self::ReplyJudge => "a metric",
        }
    }
}

impl Check {
    /// Makes a check of what was typed, or read from a file. Only a judge's check looks at `min_score`.
    pub fn new(kind: CheckKind, subject: &str, min_score: &str) -> Result<Self, String> {
        let subject = subject.trim().to_owned();
        // Every reply contains a phrase that folds to nothing, so such a check would say nothing.
        if fold(&subject).is_empty() {
            return Err(format!("The check needs {}", kind.subject()));
        }
        Ok(match kind {
            CheckKind::ReplyContains => Self::ReplyContains(subject),
            CheckKind::ReplyNotContains => Self::ReplyNotContains(subject),
            CheckKind::ToolCalled => Self::ToolCalled(subject),
            CheckKind::ToolNotCalled => Self::ToolNotCalled(subject),
            CheckKind::Outcome => {
                let named = Expected::ALL.into_iter().find(|outcome| outcome.name().eq_ignore_ascii_case(&subject));
                Self::Outcome(
                    named.ok_or(format!("The outcome “{}” must be replied, silent or failed", excerpt(&subject)))?,
                )
            }
            CheckKind::ReplyJudge => Self::ReplyJudge { metric: subject, min_score: score_from(min_score)? },
        })
    }

    fn from_entry(key: &str, value: &Value) -> Result<Self, String> {
        let Some(kind) = CheckKind::from_key(key) else {
            let known = CheckKind::ALL.map(CheckKind::key).join(", ");
            return Err(format!("The check “{}” is unknown (known checks: {known})", excerpt(key)));
        };
        let text = |value: Option<&Value>| match value {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Number(number)) => number.to_string(),
            _ => String::new(),
        };
        match kind {
            CheckKind::ReplyJudge => Self::new(kind, &text(value.get("metric")), &text(value.get("min_score"))),
            _ => Self::new(kind, &text(Some(value)), ""),
        }
    }

    pub fn metric(&self) -> Option<&str> {
        if let Self::ReplyJudge { metric, .. } = self { Some(metric) } else { None }
    }
}

fn score_from(text: &str) -> Result<f64, String> {
    match text.trim().replace(',', ".").parse() {
        Ok(score @ 0.0..=1.0) => Ok(score),
        _ => Err(format!("The least score (min_score) must be a number from 0 to 1, not “{}”", excerpt(text.trim()))),
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ReplyContains(phrase) => write!(out, "Reply contains “{phrase}”"),
            Self::ReplyNotContains(phrase) => write!(out, "Reply lacks “{phrase}”"),
            Self::ToolCalled(tool) => write!(out, "Calls {tool}"),
            Self::ToolNotCalled(tool) => write!(out, "Does not call {tool}"),
            Self::Outcome(outcome) => out.write_str(outcome.sentence()),
            Self::ReplyJudge { metric, min_score } => write!(out, "Scores at least {min_score} for {metric}"),
        }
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
        let check = Check::from_entry(&key, &value).map_err(M::Error::custom)?;
        match entries.next_key::<IgnoredAny>()? {
            Some(_) => Err(M::Error::custom("Each check needs its own pair of braces")),
            None => Ok(check),
        }
    }
}
