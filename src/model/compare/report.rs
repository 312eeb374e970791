//! A fork as Markdown for a ticket. Everything that a customer, agent or tool wrote stands inside a code fence or span.

use itertools::Itertools;

use super::{
    arguments::{self, ArgumentMatch},
    original::{NO_PREFETCH, OriginalRun},
    summary::{Round, SideSummary, group_name, merged, rounds, version_name},
    tools::tool_key,
};
use crate::{
    fork::{Answer, Attempt, Fork, Gate, GateState, Mark, Step, Subject, Turn},
    format::duration,
    quoting::{fence, span},
};

/// What a report says that the fork itself does not know.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub link: String,
    pub original: OriginalRun,
    pub has_prefetch_tools: bool,
    /// How many attempts of the latest Send meet the checks, if there are any checks.
    pub check_counts: Option<String>,
    /// Markdown that follows the result.
    pub sections: Vec<String>,
}

pub const DRAFT_CHANGED: &str = "The draft has changed since. These attempts tested an earlier one.";

pub fn markdown<'a>(fork: &Fork, attempts: impl Iterator<Item = &'a Attempt>, around: &Surroundings) -> String {
    let rounds = rounds(attempts);
    let mut parts =
        rounds.first().map_or_else(|| vec!["# Nothing has been sent".into()], |round| result(fork, round, around));
    parts.push(format!("A fork of a conversation with {}: <{}>", span(fork.anchor.agent.as_str()), around.link));
    let mut turns = rounds.iter().flat_map(|round| &round.attempts).flat_map(|attempt| &attempt.turns);
    let prefetch = (around.has_prefetch_tools && turns.any(|turn| !turn.ran_unheld)).then_some(NO_PREFETCH);
    parts.push(
        ["Tools ran for real, on the data of the day of the test, unless a connection simulates them."]
            .into_iter()
            .chain(prefetch)
            .join(" "),
    );
    parts.extend(around.sections.iter().cloned());
    parts.extend(original(fork, &around.original));
    for (index, round) in rounds.iter().enumerate() {
        parts.push(if index == 0 {
            "## Attempts".into()
        } else {
            format!("## Attempts of an earlier Send ({})", round.number)
        });
        if Some(round.text) != fork.customer_words() {
            parts.push(format!("The message was changed to:\n\n{}", fence(round.text)));
        }
        if index > 0 {
            parts.push(side_lines(fork, round));
        }
        for (_, attempts) in round.sides() {
            parts.extend(merged(&attempts).iter().flat_map(|group| group_parts(group, attempts.len(), around)));
        }
    }
    parts.join("\n\n") + "\n"
}

/// The latest Send is the result. Checks lead where there are any, and else marks, since a reply can be a wrong one.
fn result(fork: &Fork, round: &Round<'_>, around: &Surroundings) -> Vec<String> {
    let verdict = |(side, attempts): &(_, Vec<&Attempt>)| {
        let summary = SideSummary::new(*side, attempts);
        format!("{}: {}.", side.label(), summary.marks().unwrap_or_else(|| summary.outcomes()))
    };
    let heading = match &around.check_counts {
        Some(counts) => format!("Checks passed: {counts}."),
        None => round.sides().iter().rev().map(verdict).join(" "),
    };
    vec![format!("# {heading}"), side_lines(fork, round)]
}

fn side_lines(fork: &Fork, round: &Round<'_>) -> String {
    let line = |(side, attempts): &(_, Vec<&Attempt>)| {
        let summary = SideSummary::new(*side, attempts);
        let versions = if summary.tested.is_empty() { String::new() } else { format!(" ({})", summary.versions()) };
        let facts = [Some(summary.outcomes()), summary.marks(), summary.writes(), summary.time()];
        let line = format!("- {}{versions}: {}.", side.label(), facts.into_iter().flatten().join("; "));
        let has_changed = attempts.iter().any(|attempt| fork.draft_changed_since(attempt));
        if has_changed { format!("{line} {DRAFT_CHANGED}") } else { line }
    };
    round.sides().iter().rev().map(line).join("\n")
}

fn original(fork: &Fork, run: &OriginalRun) -> Vec<String> {
    let mut parts = Vec::new();
    if let Some(words) = fork.customer_words().filter(|words| !words.is_empty()) {
        parts.extend(["## Customer message".into(), fence(words)]);
    }
    parts.push(run.revision.map_or("## Original".into(), |number| format!("## Original (revision {number})")));
    parts.extend(fork.original.reply.as_deref().map(fence));
    parts.extend(run.explanation(fork).map(str::to_owned));
    parts.extend(run.error.as_deref().map(fence));
    parts.push(format!("Tools: {}", run.tool_names().as_deref().map_or("not known".into(), names)));
    parts
}

fn group_parts(group: &[&Attempt], on_its_side: usize, around: &Surroundings) -> Vec<String> {
    let Some(first) = group.first() else { return Vec::new() };
    let share = if group.len() > 1 { format!(" ({} of {on_its_side})", group.len()) } else { String::new() };
    let state = first.turns.first().map_or("", Turn::state_label).to_ascii_lowercase();
    let mark = match first.mark {
        Some(Mark::Good) => ", marked good",
        Some(Mark::Bad) => ", marked bad",
        None => "",
    };
    let mut parts = vec![format!("### {}{share}: {state}{mark}", group_name(group))];
    for (index, turn) in first.turns.iter().enumerate() {
        if index > 0 {
            parts.push(format!("Then the customer wrote:\n\n{}", fence(&turn.text)));
            parts.push(format!("{} ({}).", turn.state_label(), version_name(first.side, turn.tested)));
        }
        parts.extend(turn.steps_without_tools().filter_map(|step| step_part(turn, step, index == 0, around)));
        parts.extend(turn.explanation().as_deref().map(sentence));
        if turn.may_have_arrived() {
            parts.push(tools_line(turn));
        }
        for (tool, said) in turn.failed_calls() {
            parts.push(format!("The tool {} failed.", span(&tool)));
            parts.extend(said.as_deref().map(fence));
        }
        let times = group.iter().filter_map(|attempt| attempt.turns.get(index)?.reply_ms);
        let times = times.map(|ms| duration(ms as f64)).join(", ");
        parts.extend((!times.is_empty()).then(|| format!("Time to reply: {times}")));
        parts.extend(turn.caveats().iter().map(|caveat| format!("Caveat: {}", sentence(&caveat.to_string()))));
    }
    let unread = first.catch_up_error();
    parts
        .extend(unread.map(|error| format!("Caveat: what was missed could not be read. {}", sentence(&error.cause()))));
    parts
}

fn step_part(turn: &Turn, step: &Step, replays_original: bool, around: &Surroundings) -> Option<String> {
    Some(match step {
        Step::Reply(text) => fence(text),
        Step::Recovered(text) => format!("A reply or a blocked send, from the sandbox's record:\n\n{}", fence(text)),
        Step::Failure(reason) => format!("Failure:\n\n{}", fence(reason)),
        Step::Blocked { text, target } => {
            let target = target.as_ref().map(|target| format!(" to {}", span(target))).unwrap_or_default();
            format!("Blocked send{target}:\n\n{}", fence(text))
        }
        Step::Gate(id) => gate_part(turn.gate(id)?, replays_original.then_some(&around.original)),
        Step::Tool { .. } => return None,
    })
}

fn gate_part(gate: &Gate, original: Option<&OriginalRun>) -> String {
    let elsewhere = if gate.was_approved_elsewhere() { " outside this tab" } else { "" };
    let state = format!("{}{elsewhere}", gate.state_label().to_ascii_lowercase());
    match &gate.subject {
        Subject::Write { tool, arguments, .. } => {
            let mut parts = vec![format!("Write {}: {state}", span(&tool_key(tool)))];
            parts.extend(arguments.as_deref().map(fence));
            let against = original.map(|run| arguments::compare(tool, arguments.as_deref(), run.tools.as_deref()));
            parts.extend(against.as_ref().map(|against| against.sentence().to_owned()));
            if let Some(ArgumentMatch::Different(changes)) = against {
                let shown = |value: &Option<String>| value.as_deref().map_or("absent".into(), span);
                let line = |change: &arguments::ArgumentChange| {
                    format!(
                        "- {}: {} in the original, {} here",
                        span(&change.name),
                        shown(&change.original),
                        shown(&change.now)
                    )
                };
                parts.push(changes.iter().map(line).join("\n"));
            }
            parts.join("\n\n")
        }
        Subject::Consult { advisor, question, .. } => {
            let asked = format!("Consult with {}: {state}\n\n{}", span(advisor), fence(question));
            match gate.state() {
                GateState::Answered(Answer::Advise(answer)) => format!("{asked}\n\nThe answer:\n\n{}", fence(answer)),
                _ => asked,
            }
        }
    }
}

fn tools_line(turn: &Turn) -> String {
    let tools = turn.tool_names();
    let unheld = if turn.ran_unheld && !tools.is_empty() {
        ". None waited for approval, and any may have been a write"
    } else {
        ""
    };
    format!("Tools{}: {}{unheld}", if turn.may_lack_steps() { " seen" } else { "" }, names(&tools))
}

fn names(tools: &[String]) -> String {
    if tools.is_empty() { "none".into() } else { tools.iter().map(|name| span(&tool_key(name))).join(", ") }
}

/// One of our own sentences, which may quote the server. It stands bare unless Markdown could read something into it.
fn sentence(text: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || " .,:;'()".contains(character);
    if text.chars().all(is_plain) { text.to_owned() } else { span(text) }
}
