//! What the agent did in a turn, in order. Adding a tool step costs the same however many came before it.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Deref,
};

use api::ids::Id;
use serde::{Deserialize, Serialize, Serializer};

use crate::compare::tools::same_tool;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Reply(String),
    /// A message that was read from the sandbox's record, which does not tell a reply from a blocked send.
    Recovered(String),
    Blocked {
        text: String,
        target: Option<String>,
    },
    Tool {
        name: String,
        call: Option<Id>,
        summary: Option<String>,
        outcome: Option<ToolOutcome>,
    },
    /// The place of one of the turn's gates.
    Gate(Id),
    Failure(String),
}

impl Step {
    /// The text of a step that the sandbox's record lists.
    pub(super) fn message(&self) -> Option<&str> {
        match self {
            Self::Reply(text) | Self::Recovered(text) | Self::Blocked { text, .. } => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolOutcome {
    /// `completed`, `refused`, or another word of the server's.
    pub word: String,
    pub summary: Option<String>,
}

impl ToolOutcome {
    pub fn is_completed(&self) -> bool {
        self.word == "completed"
    }

    /// A call that was refused never ran, so it did not fail.
    pub fn has_failed(&self) -> bool {
        !self.is_completed() && self.word != "refused"
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Vec<Step>")]
pub(super) struct Steps {
    list: Vec<Step>,
    /// The places of the calls that have no result yet.
    unanswered: BTreeSet<usize>,
    unanswered_by_id: BTreeMap<String, usize>,
    /// The places of the steps that are no tool calls.
    others: Vec<usize>,
    failed: BTreeSet<usize>,
}

impl Steps {
    pub fn push(&mut self, step: Step) {
        let place = self.list.len();
        match &step {
            Step::Tool { call, outcome: None, .. } => {
                self.unanswered.insert(place);
                self.unanswered_by_id.extend(call.as_ref().map(|call| (call.to_string(), place)));
            }
            Step::Tool { outcome: Some(outcome), .. } => self.failed.extend(outcome.has_failed().then_some(place)),
            _ => self.others.push(place),
        }
        self.list.push(step);
    }

    /// Every step but the tool calls, of which there can be thousands.
    pub fn without_tools(&self) -> impl DoubleEndedIterator<Item = &Step> + Clone {
        self.others.iter().filter_map(|place| self.list.get(*place))
    }

    /// Each call that failed: its tool, and what it said.
    pub fn failed_calls(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.failed.iter().filter_map(|place| match self.list.get(*place)? {
            Step::Tool { name, outcome, .. } => Some((name.as_str(), outcome.as_ref()?.summary.as_deref())),
            _ => None,
        })
    }

    pub fn tool_count(&self) -> usize {
        self.list.len() - self.others.len()
    }

    /// A call may be announced again when its run resumes, and is then not added twice.
    pub fn add_call(&mut self, name: String, call: Option<Id>, summary: Option<String>) {
        if call.as_ref().is_none_or(|call| !self.unanswered_by_id.contains_key(call.as_str())) {
            self.push(Step::Tool { name, call, summary, outcome: None });
        }
    }

    pub fn add_result(&mut self, name: Option<String>, call: Option<Id>, result: ToolOutcome) {
        let Some(place) = self.place_of_call(name.as_deref(), call.as_ref()) else {
            let name = name.unwrap_or_else(|| "Unnamed tool".into());
            return self.push(Step::Tool { name, call, summary: None, outcome: Some(result) });
        };
        self.unanswered.remove(&place);
        self.failed.extend(result.has_failed().then_some(place));
        if let Some(Step::Tool { call, outcome, .. }) = self.list.get_mut(place) {
            *outcome = Some(result);
            if let Some(call) = call {
                self.unanswered_by_id.remove(call.as_str());
            }
        }
    }

    /// A result may lack the call's id, its name or both. It then belongs to the oldest call that it could answer.
    fn place_of_call(&self, result_name: Option<&str>, result_call: Option<&Id>) -> Option<usize> {
        if let Some(place) = result_call.and_then(|call| self.unanswered_by_id.get(call.as_str())) {
            return Some(*place);
        }
        self.unanswered.iter().copied().find(|place| {
            let Some(Step::Tool { name, call, .. }) = self.list.get(*place) else { return false };
            (call.is_none() || result_call.is_none()) && result_name.is_none_or(|other| same_tool(name, other))
        })
    }

    /// The record can be read before the frame of the same message arrives. The frame then takes its place.
    pub fn add_message(&mut self, step: Step) {
        let is_twin = |known: &Step| matches!(known, Step::Recovered(text) if Some(text.as_str()) == step.message());
        let twin = self.others.iter().copied().find(|place| self.list.get(*place).is_some_and(is_twin));
        match twin.and_then(|place| self.list.get_mut(place)) {
            Some(twin) => *twin = step,
            None => self.push(step),
        }
    }

    /// For the rare change that moves steps, after which they are indexed anew.
    pub fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Step>)) {
        let mut list = std::mem::take(&mut self.list);
        change(&mut list);
        *self = list.into();
    }
}

impl From<Vec<Step>> for Steps {
    fn from(list: Vec<Step>) -> Self {
        let mut steps = Self::default();
        list.into_iter().for_each(|step| steps.push(step));
        steps
    }
}

impl Deref for Steps {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.list
    }
}

impl Serialize for Steps {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.list.serialize(out)
    }
}
