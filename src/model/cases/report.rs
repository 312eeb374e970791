//! A run of cases as Markdown for a ticket. What anyone else wrote stands inside a code fence or span.

use api::{ids::Id, order::InOrder};
use itertools::Itertools;

use super::{
    Case, CaseResult, CaseRun, Check, CheckResult, CheckedTurn, KnownTools, Phase, REJECTED_WRITES_CAVEAT, RunState,
    Sample, Summary, Verdict,
};
use crate::{
    compare::tools::tool_key,
    quoting::{fence, span},
};

/// `known` is `None` where the agent's tools were not read.
pub fn markdown(agent: &Id, cases: &[Case], run: &CaseRun, known: Option<&KnownTools>, link: &str) -> String {
    parts(agent, cases, run, known, format!("<{link}>")).join("\n\n") + "\n"
}

/// The report's blocks, each whole in itself. `source` is one that says where the run was made.
pub fn parts(agent: &Id, cases: &[Case], run: &CaseRun, known: Option<&KnownTools>, source: String) -> Vec<String> {
    let state = run.state();
    let mut parts = vec![format!("# {}", Summary::of(cases, run))];
    if state.phase != Phase::NotStarted {
        parts.push(format!("Cases of {}, played on {}.", span(agent.as_str()), state.versions));
    }
    parts.extend(halt_part(state));
    let results = cases.iter().filter_map(|case| Some((case, run.result_of(case)?)));
    let results = results.in_order_of(|(case, result)| (result.standing(), &case.name));
    for (case, _) in results.iter().filter(|(_, result)| result.made_a_write()) {
        parts.push(format!("**A write ran** in {}: it was approved elsewhere first.", span(&case.name)));
    }
    parts.extend([REJECTED_WRITES_CAVEAT.to_owned(), source]);

    let line = |(case, result): &(&Case, &CaseResult)| {
        let warning = known.and_then(|known| result.warning(known));
        let warning = warning.map(|warning| format!(". {}", span(&warning))).unwrap_or_default();
        format!("- **{}** {}: {}{warning}", result.standing().label(), span(&case.name), counts(result))
    };
    let not_run = cases.iter().filter(|case| run.result_of(case).is_none());
    parts.push(
        results.iter().map(line).chain(not_run.map(|case| format!("- Not run: {}", span(&case.name)))).join("\n"),
    );

    for (case, result) in results.iter().filter(|(_, result)| !result.standing().is_good()) {
        parts.push(format!("## {}: {}", result.standing().label(), span(&case.name)));
        parts.push(format!("Conversation {}, message {}.", span(case.topic.as_str()), case.message));
        parts.extend(case.note.iter().chain(&result.unplayable).map(|text| fence(text)));
        for sample in result.sides().iter().flat_map(|side| result.samples_of(*side)) {
            parts.extend(sample_parts(sample, result));
        }
    }
    parts
}

/// Why the run ended early, if it did.
pub(crate) fn halt_part(state: &RunState) -> Option<String> {
    let Phase::Halted(halt) = &state.phase else { return None };
    Some(format!("{}.\n\n{}", halt.title(), fence(&halt.detail(state.versions))))
}

/// Without checks, the counts name tools, and a tool's name is not our text.
fn counts(result: &CaseResult) -> String {
    if result.case.has_checks() { result.counts() } else { span(&result.counts()) }
}

fn sample_parts(sample: &Sample, result: &CaseResult) -> Vec<String> {
    let verdict = if result.case.has_checks() { format!(": {}", sample.verdict().label()) } else { String::new() };
    let mut parts =
        vec![format!("### {}, {} of {}{verdict}", sample.side.label(), sample.attempts, result.attempts_each)];
    for (index, (turn, checks)) in sample.turns.iter().zip(result.case.turns()).enumerate() {
        if let Some(further) = index.checked_sub(1).and_then(|before| result.case.then.get(before)) {
            parts.extend(["Then the customer:".to_owned(), fence(&further.text)]);
        }
        parts.extend(turn_parts(turn, checks));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn turn_parts(CheckedTurn { evidence, findings }: &CheckedTurn, checks: &[Check]) -> Vec<String> {
    let tools = evidence.tools.iter().map(|tool| span(&tool_key(tool))).join(", ");
    let mut parts =
        vec![format!("{}. Tools seen: {}.", evidence.label(), if tools.is_empty() { "none" } else { &tools })];
    for write in evidence.writes() {
        parts.extend(
            write.arguments.iter().map(|json| format!("Arguments of {}:\n\n{}", span(&write.tool), fence(json))),
        );
    }
    parts.extend(evidence.caveats().into_iter().map(str::to_owned));
    let texts = [evidence.reason.as_deref().unwrap_or_default(), &evidence.reply, &evidence.recovered];
    parts.extend(texts.into_iter().filter(|text| !text.is_empty()).map(fence));
    let unmet = checks.iter().zip(findings).filter(|(_, finding)| finding.verdict != Verdict::Pass);
    parts.push(unmet.map(|(check, finding)| finding_line(check, finding)).join("\n"));
    parts
}

pub fn finding_line(check: &Check, finding: &CheckResult) -> String {
    format!("- {} {}: {}", finding.verdict.label(), span(&check.to_string()), span(&finding.reason))
}
