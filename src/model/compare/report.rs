//! A fork as Markdown for a ticket. Everything that a customer, agent or tool wrote stands inside a code fence or span.

use super::{
    summary::{marks, rounds},
    tools::tool_key,
};
use crate::{
    fork::{Attempt, Machine, Mark, Opening, Step, Turn},
    format::duration,
};

/// What is known of the production run beyond its reply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProductionRun {
    pub revision: Option<u32>,
    pub failed: bool,
    pub error: Option<String>,
    /// `None` where the trace is not at hand, which is not the same as no tools.
    pub tools: Option<Vec<String>>,
}

pub fn markdown(machine: &Machine, link: &str, run: &ProductionRun) -> String {
    let Some(fork) = &machine.fork else { return String::new() };
    let mut parts =
        vec![format!("# Fork of a conversation with {}", span(fork.anchor.agent.as_str())), format!("<{link}>")];
    if let Opening::Ready { customer_words, .. } = &fork.opening {
        parts.extend(["## Customer message".into(), fence(customer_words)]);
    }
    parts
        .push(format!("## Original{}", run.revision.map(|number| format!(" (revision {number})")).unwrap_or_default()));
    parts.push(fork.production.reply.as_deref().map_or("No reply.".into(), fence));
    parts.extend(run.error.as_ref().map(|error| format!("The run failed:\n\n{}", fence(error))));
    parts.push(format!("Tools: {}", run.tools.as_deref().map_or("not known".into(), names)));
    for round in rounds(machine) {
        parts.extend(["## Attempts that answered".into(), fence(round.text)]);
        let sides = round.sides();
        parts.extend(sides.iter().map(|side| {
            let counts = format!(
                "{} replied, {} silent, {} failed, {} unknown",
                side.replied, side.silent, side.failed, side.unknown
            );
            format!("- {}: {counts}; writes asked for: {}", side.side.label(), side.writes_asked)
        }));
        parts.extend(marks(&sides).map(|line| format!("Marks: {line}")));
        parts.extend(round.attempts.iter().flat_map(|(attempt, _)| attempt_parts(attempt)));
    }
    parts.join("\n\n") + "\n"
}

fn attempt_parts(attempt: &Attempt) -> Vec<String> {
    let mark = match attempt.mark {
        Some(Mark::Good) => ", marked good",
        Some(Mark::Bad) => ", marked bad",
        None => "",
    };
    let mut parts = vec![format!("### {}{mark}", attempt.name())];
    for (index, turn) in attempt.turns.iter().enumerate() {
        if index > 0 {
            parts.push(format!("Then the customer wrote:\n\n{}", fence(&turn.text)));
        }
        parts.push(turn_line(turn));
        parts.extend(turn.steps.iter().filter_map(|step| match step {
            Step::Reply { text, .. } => Some(fence(text)),
            Step::Failure(reason) => Some(format!("Failure:\n\n{}", fence(reason))),
            Step::Blocked { text, .. } => Some(format!("Blocked send:\n\n{}", fence(text))),
            Step::Hold(hold) => {
                hold.tool().map(|tool| format!("Write {}: {}", span(tool), hold.state_label().to_ascii_lowercase()))
            }
            Step::Tool { .. } => None,
        }));
    }
    parts
}

fn turn_line(turn: &Turn) -> String {
    let time = turn.reply_ms.map(|ms| format!(" in {}", duration(ms as f64))).unwrap_or_default();
    let gap = if turn.gap.is_some() { " (some may be missing)" } else { "" };
    let unheld = if turn.held { "" } else { " Writes were not held." };
    format!("{}{time}. Tools: {}{gap}.{unheld}", turn.state_label(), names(&turn.tool_names()))
}

fn names(tools: &[String]) -> String {
    if tools.is_empty() {
        "none".into()
    } else {
        tools.iter().map(|name| span(&tool_key(name))).collect::<Vec<_>>().join(", ")
    }
}

/// More backticks than any run of them in `text`, so that the text cannot close its own quotation.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn fence(text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

fn span(text: &str) -> String {
    let (ticks, padding) = (backticks(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{ticks}{padding}{}{padding}{ticks}", text.replace(['\n', '\r'], " "))
}
