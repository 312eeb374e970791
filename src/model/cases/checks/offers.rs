//! The checks that a turn suggests, so that nobody types a tool's name. Nothing after its first held writes is offered,
//! since a run rejects those.

use api::{excerpt::excerpt, outcome::Outcome};
use itertools::Itertools;

use super::{ArgumentChoice, Check, Evidence, Expected, WriteCheck, tool_name};
use crate::actions::kinds::{ToolKind, ToolKinds};

/// The name of the original as an example.
pub const ORIGINAL: &str = "Original";
const MOST_OFFERED_TOOLS: usize = 4;

/// A turn that happened: the original, or an attempt.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// Such as `Draft 2`.
    pub name: String,
    pub role: ExampleRole,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExampleRole {
    /// It may be the mistake, so what it did is also offered as what must not happen.
    Original,
    Attempt,
    /// The operator marked it as good.
    LikedAttempt,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub label: String,
    /// A write comes without its arguments, which the operator picks.
    pub check: Check,
}

impl Example {
    pub fn original(evidence: Evidence) -> Self {
        Self { name: ORIGINAL.into(), role: ExampleRole::Original, evidence }
    }

    /// Each tool that any of them asked for, once.
    pub fn tools_of(examples: &[Self]) -> Vec<String> {
        examples.iter().flat_map(|example| &example.evidence.tools).unique().cloned().collect()
    }

    /// Those that a run can reach, since no write came before them.
    pub fn leading_tools_of(examples: &[Self]) -> Vec<String> {
        examples.iter().flat_map(|example| example.evidence.leading_tools()).unique().cloned().collect()
    }

    /// For a check on a tool that was called only after a write. A run may never get that far, and so never fail it.
    pub fn warning_of_a_late_tool(examples: &[Self], check: &Check) -> Option<String> {
        let [all, leading] = [Self::tools_of(examples), Self::leading_tools_of(examples)];
        let is_among = |tools: &[String], name: &str| tools.iter().any(|tool| check.means(name, tool));
        let late = check.tools().iter().find(|name| is_among(&all, name) && !is_among(&leading, name))?;
        Some(format!(
            "The agent called {} only after a write. A run rejects that write, so it may never get that far.",
            excerpt(late)
        ))
    }

    /// The one with this name, or else the last that the operator likes, or else the first.
    pub fn chosen<'a>(examples: &'a [Self], name: Option<&str>) -> Option<&'a Self> {
        let named = examples.iter().find(|example| Some(example.name.as_str()) == name);
        named.or(examples.iter().rfind(|example| example.role == ExampleRole::LikedAttempt)).or(examples.first())
    }

    pub fn offers(&self, kinds: &ToolKinds) -> Vec<Offer> {
        let evidence = &self.evidence;
        let is_original = self.role == ExampleRole::Original;
        let title = |tool: &str| format!("“{}”", kinds.title(tool));
        let mut offers: Vec<(String, Check)> = Vec::new();

        let actions = evidence.leading_deeds().filter(|deed| deed.kind.is_action()).unique_by(|deed| &deed.tool);
        let actions = actions.take(MOST_OFFERED_TOOLS).collect_vec();
        for action in &actions {
            let tool = action.tool.clone();
            let (deed, must) = match action.kind {
                ToolKind::HandOff => ("hand over to a person".into(), Check::ToolCalled(tool.clone())),
                _ => {
                    (format!("do {}", title(&tool)), Check::Write(WriteCheck { tool: tool.clone(), args: Vec::new() }))
                }
            };
            let has_arguments = matches!(must, Check::Write(_)) && !self.arguments_of(&tool).is_empty();
            offers.extend(is_original.then(|| (format!("Must not {deed}"), Check::ToolNotCalled(tool))));
            offers.push((format!("Must {deed}{}", if has_arguments { ", with these arguments…" } else { "" }), must));
        }
        let has_written = evidence.writes().next().is_some();
        if !evidence.lacks_tools && (is_original || !has_written) {
            offers.push(("Must not write anything".into(), Check::NO_WRITE));
        }

        let before_actions =
            evidence.leading_tools().iter().take(actions.first().map_or(usize::MAX, |first| first.place));
        let look_ups = before_actions.unique().take(MOST_OFFERED_TOOLS).collect_vec();
        for tool in look_ups {
            offers.push(match actions.first() {
                Some(action) => (
                    format!("Must call {} before {}", title(tool), title(&action.tool)),
                    Check::ToolOrder(vec![tool.clone(), action.tool.clone()]),
                ),
                None => (format!("Must call {}", title(tool)), Check::ToolCalled(tool.clone())),
            });
        }

        let has_no_reply = matches!(evidence.outcome, Some(Outcome::Silent | Outcome::Failed));
        if evidence.outcome == Some(Outcome::Silent) && !has_written {
            offers.push(("Must stay silent".into(), Check::Outcome(Expected::Silent)));
        }
        if is_original && has_no_reply && !has_written {
            offers.push(("Must reply".into(), Check::Outcome(Expected::Replied)));
        }
        offers.into_iter().map(|(label, check)| Offer { label, check }).collect()
    }

    /// It is empty where the turn has no call of that tool whose arguments are known.
    pub fn arguments_of(&self, name: &str) -> Vec<ArgumentChoice> {
        let calls = self.evidence.leading_deeds().filter(|deed| tool_name::names(name, &deed.tool));
        ArgumentChoice::of_calls(&calls.filter_map(|deed| deed.parsed_arguments()).collect_vec())
    }
}
