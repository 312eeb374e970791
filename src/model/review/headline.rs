//! The sentence that Review opens with.

use crate::{
    actions::{kinds::ToolKind, usage::UsedActions},
    format::{count, counted},
};

/// `runs` counts the runs with an action, where the API tells that. With a `revision` it is all that is known, since
/// calls are counted only for all revisions together.
pub fn headline(actions: &UsedActions, revision: Option<u32>, runs: Option<u64>) -> String {
    let unknown = actions.of_kind(ToolKind::NotKnown).count();
    let doubt = match unknown {
        0 => String::new(),
        1 => " It is not known whether 1 other tool writes.".into(),
        tools => format!(" It is not known whether {} other tools write.", count(tools as u64)),
    };
    // Old runs age out, so an empty record does not show that nothing happened.
    let nothing = if unknown == 0 { "No write and no hand-off" } else { "No hand-off, and no known write," };
    let sentence = match (revision, runs) {
        (None, _) if actions.known().next().is_none() => format!("{nothing} is recorded for this window."),
        (None, _) => format!("In this window the agent {}.", deeds(actions)),
        (Some(revision), Some(0)) => format!("{nothing} is recorded for revision {revision} in this window."),
        (Some(revision), Some(runs)) => {
            format!("In this window revision {revision} wrote or handed off in {}.", counted(runs as usize, "run"))
        }
        (Some(revision), None) => format!("These are the runs in which revision {revision} wrote or handed off."),
    };
    sentence + &doubt
}

fn deeds(actions: &UsedActions) -> String {
    let calls = |kind: ToolKind| actions.of_kind(kind).map(|action| action.calls).sum::<u64>() as usize;
    let failed: Option<u64> = actions.of_kind(ToolKind::Write).map(|action| action.failures).sum();
    let failed = failed.filter(|failed| *failed > 0).map(|failed| format!(", of which {} failed", count(failed)));
    let writes = format!("tried {}{}", counted(calls(ToolKind::Write), "write"), failed.unwrap_or_default());
    let hand_offs = match calls(ToolKind::HandOff) {
        1 => "asked for a person once".into(),
        times => format!("asked for a person {}", counted(times, "time")),
    };
    match (calls(ToolKind::Write), calls(ToolKind::HandOff)) {
        (0, _) => hand_offs,
        (_, 0) => writes,
        _ => format!("{writes}, and {hand_offs}"),
    }
}
