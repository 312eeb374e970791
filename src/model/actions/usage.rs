//! The tools that an agent called in a window and that are not known to be reads.

use std::cmp::Reverse;

use api::{order::InOrder, reliability::Window, tools::ToolUsage, wire::Millis};

use super::kinds::{ToolKind, ToolKinds};
use crate::calendar::MINUTE;

/// The list of runs learns a run's tools about a minute late.
const TOOL_FILTER_LAG: Millis = 2 * MINUTE;

/// The part of a window in which the filter by tool misses no run. It ends on a whole minute, so that it can be cached.
pub fn settled(window: Window, now: Millis) -> Option<Window> {
    let latest = (now - TOOL_FILTER_LAG).div_euclid(MINUTE) * MINUTE;
    Some(Window { to: window.to.min(latest), ..window }).filter(|window| window.length() > 0)
}

#[derive(Clone, Debug, PartialEq)]
pub struct UsedAction {
    pub key: String,
    pub title: String,
    pub kind: ToolKind,
    pub calls: u64,
    pub failures: Option<u64>,
}

/// Writes and hand-offs come first, and then the tools of unknown kind. Each part has its most called tool first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UsedActions(pub Vec<UsedAction>);

impl UsedActions {
    pub fn of(usage: &ToolUsage, kinds: &ToolKinds) -> Self {
        let actions = usage.tools.iter().filter(|tool| tool.invocations > 0).map(|tool| UsedAction {
            key: tool.tool_key.clone(),
            title: kinds.title(&tool.tool_key),
            kind: kinds.kind(&tool.tool_key),
            calls: tool.invocations,
            failures: tool.errors,
        });
        let actions = actions.filter(|action| action.kind != ToolKind::Read);
        Self(actions.in_order_of(|action| (!action.kind.is_action(), Reverse(action.calls))))
    }

    pub fn of_kind(&self, kind: ToolKind) -> impl Iterator<Item = &UsedAction> + Clone {
        self.0.iter().filter(move |action| action.kind == kind)
    }

    /// The writes and hand-offs.
    pub fn known(&self) -> impl Iterator<Item = &UsedAction> {
        self.0.iter().filter(|action| action.kind.is_action())
    }

    pub fn known_keys(&self) -> Vec<String> {
        self.known().map(|action| action.key.clone()).collect()
    }
}
