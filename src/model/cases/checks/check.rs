//! A check, in the form that a cases file gives it and as a sentence.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::{WriteCheck, tool_name};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    ReplyContains(String),
    ReplyNotContains(String),
    ReplyContainsAny(Vec<String>),
    ReplyMatches(String),
    /// The text is a part of the tool's name, in any of its spellings.
    ToolCalled(String),
    ToolNotCalled(String),
    /// Other calls may come between these.
    ToolOrder(Vec<String>),
    Write(WriteCheck),
    NoWrite(#[serde(serialize_with = "as_true")] ()),
    Outcome(Expected),
    ReplyJudge {
        metric: String,
        min_score: f64,
    },
}

fn as_true<S: Serializer>((): &(), out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(true)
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

impl Check {
    pub const NO_WRITE: Self = Self::NoWrite(());

    pub fn metric(&self) -> Option<&str> {
        if let Self::ReplyJudge { metric, .. } = self { Some(metric) } else { None }
    }

    /// The names of tools in it, as they were typed.
    pub fn tools(&self) -> &[String] {
        match self {
            Self::ToolCalled(tool) | Self::ToolNotCalled(tool) | Self::Write(WriteCheck { tool, .. }) => {
                std::slice::from_ref(tool)
            }
            Self::ToolOrder(tools) => tools,
            _ => &[],
        }
    }

    /// Whether one of its names means this tool.
    pub(super) fn means(&self, name: &str, tool: &str) -> bool {
        match self {
            Self::ToolCalled(_) | Self::ToolNotCalled(_) => tool_name::is_part_of(name, tool),
            _ => tool_name::names(name, tool),
        }
    }

    /// Whether its verdict depends on which tools write.
    pub fn is_about_writes(&self) -> bool {
        matches!(self, Self::Write(_) | Self::NoWrite(()))
    }

    /// Whether a file that has it is of version 2.
    pub fn is_of_version_2(&self) -> bool {
        self.is_about_writes() || matches!(self, Self::ReplyContainsAny(_) | Self::ReplyMatches(_) | Self::ToolOrder(_))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ReplyContains(phrase) => write!(out, "Reply contains “{phrase}”"),
            Self::ReplyNotContains(phrase) => write!(out, "Reply lacks “{phrase}”"),
            Self::ReplyContainsAny(phrases) => write!(out, "Reply contains “{}”", phrases.iter().join("” or “")),
            Self::ReplyMatches(pattern) => write!(out, "Reply matches the pattern {pattern}"),
            Self::ToolCalled(tool) => write!(out, "Calls {tool}"),
            Self::ToolNotCalled(tool) => write!(out, "Does not call {tool}"),
            Self::ToolOrder(tools) => write!(out, "Calls {}", tools.iter().join(", then ")),
            Self::Write(write) => write.fmt(out),
            Self::NoWrite(()) => out.write_str("Does not write anything"),
            Self::Outcome(outcome) => out.write_str(outcome.sentence()),
            Self::ReplyJudge { metric, min_score } => write!(out, "Scores at least {min_score} for {metric}"),
        }
    }
}
