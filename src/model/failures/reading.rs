//! The little that is kept of a trace: the error that ended its run, or the errors of its tools.

use api::{
    error::ApiError,
    runs::{StepKind, TraceStep},
};

use super::{mask::pattern, stack::without_frames, view::Kind};
use crate::runs::trace::{error_of, has_failed, tool_name};

const LONGEST_EXAMPLE: usize = 400;
/// An error that has no other words says only that something inside it failed.
const EMPTY_WORDS: &str = "a an the one or more of in has was error errors occurred failed failure step steps tool \
    call execution run flow agent inner child exception see details #";

#[derive(Clone, Debug, PartialEq)]
pub struct StepError {
    /// The tool's key, or else the step's name.
    pub source: String,
    pub is_tool: bool,
    /// Empty where a tool failed and gave no text.
    pub example: String,
    pub pattern: String,
}

/// Why a trace names no cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    NoErrorText,
    NoFailedTool,
    NotFound,
    Forbidden,
    Unreadable,
}

impl Gap {
    /// `None` for a failure that may pass, after which the trace is worth asking for again.
    pub fn of(error: &ApiError) -> Option<Self> {
        match error {
            ApiError::Status { status: 404 | 410, .. } | ApiError::UnusableId(_) => Some(Self::NotFound),
            ApiError::Status { status: 403, .. } => Some(Self::Forbidden),
            ApiError::TooDeep | ApiError::TooLarge | ApiError::WrongShape(_) => Some(Self::Unreadable),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::NoErrorText => "The trace has no error text",
            Self::NoFailedTool => "The trace shows no failed tool",
            Self::NotFound => "The trace was not found",
            Self::Forbidden => "Access to the trace was refused",
            Self::Unreadable => "The trace could not be read",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// One for a failed run, and one for each failed call where tools are looked at.
    Errors(Vec<StepError>),
    Gap(Gap),
}

impl Reading {
    pub fn of(kind: Kind, steps: &[TraceStep]) -> Self {
        let (failed, gap) = match kind {
            Kind::Runs => (Vec::from_iter(fatal_step(steps)), Gap::NoErrorText),
            Kind::Tools => (failed_tools(steps), Gap::NoFailedTool),
        };
        if failed.is_empty() { Self::Gap(gap) } else { Self::Errors(failed.into_iter().map(StepError::of).collect()) }
    }
}

impl StepError {
    fn of(step: &TraceStep) -> Self {
        let tool = tool_name(step);
        let text = without_frames(&text_of(step).unwrap_or_default());
        let mut example: String = text.chars().take(LONGEST_EXAMPLE).collect();
        if example.len() < text.len() {
            example.push('…');
        }
        let step_name = || step.display_name.clone().unwrap_or_else(|| "Unnamed step".into());
        Self { is_tool: tool.is_some(), source: tool.unwrap_or_else(step_name), example, pattern: pattern(&text) }
    }
}

fn text_of(step: &TraceStep) -> Option<String> {
    let text = error_of(step)?.trim().to_owned();
    if text.is_empty() { None } else { Some(text) }
}

/// In the order in which they were called.
fn failed_tools(steps: &[TraceStep]) -> Vec<&TraceStep> {
    let mut found = Vec::new();
    for step in steps {
        let inner = failed_tools(&step.steps);
        if has_failed(step) && tool_name(step).is_some() && !inner.iter().any(|tool| wraps(step, tool)) {
            found.push(step);
        }
        found.extend(inner);
    }
    found
}

/// The step whose error ended the run: the innermost one, and not one that repeats or wraps it.
pub fn fatal_step(steps: &[TraceStep]) -> Option<&TraceStep> {
    let last = last_error(steps)?;
    if tool_name(last).is_some() {
        return Some(last);
    }
    Some(failed_tools(steps).into_iter().rev().find(|tool| wraps(last, tool)).unwrap_or(last))
}

fn last_error(steps: &[TraceStep]) -> Option<&TraceStep> {
    let latest_first = || steps.iter().rev();
    let in_a_failed_step = latest_first().filter(|step| has_failed(step)).find_map(innermost);
    in_a_failed_step.or_else(|| latest_first().filter(|step| !has_failed(step)).find_map(innermost))
}

fn innermost(step: &TraceStep) -> Option<&TraceStep> {
    let Some(own) = text_of(step) else { return last_error(&step.steps) };
    let Some(inner) = last_error(&step.steps) else { return Some(step) };
    // A model goes on after a tool's error, so an error of its own that says something else came later.
    let ended_in_failure = step.kind != StepKind::Model && step.steps.last().is_some_and(has_failed);
    let says_nothing = pattern(&own).split(' ').all(|word| EMPTY_WORDS.split(' ').any(|empty| empty == word));
    if ended_in_failure || says_nothing || wraps(step, inner) { Some(inner) } else { Some(step) }
}

/// Whether the error of `outer` quotes that of `inner`, or names its tool.
fn wraps(outer: &TraceStep, inner: &TraceStep) -> bool {
    let (Some(outer_text), Some(inner_text)) = (text_of(outer), text_of(inner)) else { return false };
    let tool = tool_name(inner).unwrap_or_default();
    let short_name = tool.rsplit('.').next().unwrap_or_default();
    // A name such as `search` could be any word of the sentence.
    let telling_name = if short_name.contains('_') { short_name } else { &tool };
    outer_text.contains(&inner_text) || (!telling_name.is_empty() && outer_text.contains(telling_name))
}
