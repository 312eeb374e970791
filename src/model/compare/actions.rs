//! An attempt's writes and hand-offs against those of the original run.

use super::{
    arguments::{self, ArgumentMatch},
    tools::{same_tool, tool_key},
};
use crate::{
    actions::kinds::{ToolKind, ToolKinds},
    fork::{Gate, Outcome, Turn},
    runs::trace::ToolUse,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionChange {
    Same,
    /// The original did not do this, or not as often.
    New,
    OtherArguments,
    /// The same tool, with arguments that are not known on one side.
    SameTool,
    Missing,
    /// It may have been hidden by a gap, or have been meant to follow a write that did not run.
    NotSeen,
}

impl ActionChange {
    pub fn label(self) -> &'static str {
        match self {
            Self::Same => "As in the original",
            Self::New => "Not in the original",
            Self::OtherArguments => "Other arguments than the original's",
            Self::SameTool => "The original used this tool too",
            Self::Missing => "Only in the original",
            Self::NotSeen => "In the original, and not seen here",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ComparedAction {
    pub tool: String,
    pub change: ActionChange,
    /// The attempt's, or the original's where the attempt lacks the action.
    pub arguments: Option<String>,
    /// Whether it has a card of its own, as a held write.
    pub was_held: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActionComparison {
    pub actions: Vec<ComparedAction>,
    /// Whether every action of both sides is known to be listed.
    pub is_complete: bool,
}

pub fn compare(turn: &Turn, original: &[ToolUse], kinds: &ToolKinds) -> ActionComparison {
    let mut unheld = turn.tool_names();
    let mut asked: Vec<(String, Option<&str>, bool)> = Vec::new();
    for gate in &turn.gates {
        let Some(tool) = gate.tool() else { continue };
        unheld.iter().position(|name| same_tool(name, tool)).map(|place| unheld.remove(place));
        asked.push((tool_key(tool), gate.arguments(), true));
    }
    // A simulated connection holds nothing, and neither does a turn with holding off.
    asked.extend(unheld.iter().filter(|name| kinds.kind(name).is_action()).map(|name| (name.clone(), None, false)));

    let is_asked = |call: &ToolUse| asked.iter().any(|(tool, ..)| same_tool(tool, &call.name));
    let (mut theirs, their_others): (Vec<&ToolUse>, Vec<&ToolUse>) =
        original.iter().partition(|call| kinds.kind(&call.name).is_action() || is_asked(call));
    let mut changes = vec![ActionChange::New; asked.len()];
    // Equal calls pair up first, so that two refunds in another order are no change.
    for wanted in [ActionChange::Same, ActionChange::OtherArguments, ActionChange::SameTool] {
        for ((tool, arguments, _), change) in asked.iter().zip(&mut changes) {
            let fits = |call: &&ToolUse| change_from(call, tool, *arguments) == Some(wanted);
            if let Some(place) = theirs.iter().position(fits).filter(|_| *change == ActionChange::New) {
                theirs.remove(place);
                *change = wanted;
            }
        }
    }

    let was_cut_short = turn.gates.iter().any(|gate| gate.is_write() && !gate.was_approved());
    let has_finished = matches!(turn.outcome(), Some(Outcome::Replied | Outcome::Silent));
    let saw_all = has_finished && !turn.may_lack_steps() && !was_cut_short && turn.gates.iter().all(Gate::is_settled);
    let own = asked.iter().zip(changes).map(|((tool, arguments, was_held), change)| ComparedAction {
        tool: tool.clone(),
        change,
        arguments: arguments.map(str::to_owned),
        was_held: *was_held,
    });
    let lacking = theirs.into_iter().filter(|_| turn.outcome().is_some()).map(|call| ComparedAction {
        tool: call.name.clone(),
        change: if saw_all { ActionChange::Missing } else { ActionChange::NotSeen },
        arguments: call.arguments.clone(),
        was_held: false,
    });
    let mut others = unheld.iter().chain(their_others.iter().map(|call| &call.name));
    let knows_every_kind = others.all(|tool| kinds.kind(tool) != ToolKind::NotKnown);
    ActionComparison {
        actions: own.chain(lacking).collect(),
        is_complete: has_finished && !turn.may_lack_steps() && knows_every_kind,
    }
}

fn change_from(original: &ToolUse, tool: &str, arguments: Option<&str>) -> Option<ActionChange> {
    match arguments::compare(tool, arguments, Some(std::slice::from_ref(original))) {
        ArgumentMatch::NotCalled => None,
        ArgumentMatch::Same | ArgumentMatch::SameButFailed => Some(ActionChange::Same),
        ArgumentMatch::Different(_) => Some(ActionChange::OtherArguments),
        ArgumentMatch::Unknown => Some(ActionChange::SameTool),
    }
}
