//! The checks that hold a turn to what it did, for a case that is saved in one click.

use api::tools::HAND_OFF;
use itertools::Itertools;

use super::{ArgumentChoice, Check, Evidence, WriteCheck};
use crate::actions::kinds::ToolKind;

impl Evidence {
    /// Its actions up to the first writes, or that it has none. Of a write's arguments only the numbers are kept, since
    /// the others hold customers' data. It is empty where the turn's tools are not known.
    pub fn guards(&self) -> Vec<Check> {
        if self.lacks_tools {
            return Vec::new();
        }
        let deeds = self.leading_deeds().unique_by(|deed| &deed.tool).collect_vec();
        let has_actions = deeds.iter().any(|deed| deed.kind.is_action());
        let guard = |tool: &String, kind: ToolKind| match kind {
            ToolKind::Write => Some(self.write_guard(tool)),
            ToolKind::NotKnown if has_actions => None,
            _ => Some(Check::ToolCalled(tool.clone())),
        };
        let guards = deeds.iter().filter_map(|deed| guard(&deed.tool, deed.kind)).collect_vec();
        if guards.is_empty() { vec![Check::NO_WRITE, Check::ToolNotCalled(HAND_OFF.into())] } else { guards }
    }

    fn write_guard(&self, tool: &str) -> Check {
        let calls = self.leading_deeds().filter(|deed| deed.tool == tool).filter_map(|deed| deed.parsed_arguments());
        let numbers = ArgumentChoice::of_calls(&calls.collect_vec()).into_iter().filter(|choice| choice.is_kept);
        Check::Write(WriteCheck { tool: tool.into(), args: numbers.filter_map(|choice| choice.rule().ok()).collect() })
    }
}
