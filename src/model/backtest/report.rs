//! A backtest as Markdown for a ticket. What anyone else wrote stands inside a code fence or span.

use api::ids::Id;
use itertools::Itertools;

use super::{BacktestRun, BacktestSummary, SampleCoverage, TurnTrial, TurnVerdict, Way};
use crate::{
    calendar::Utc,
    cases::{Evidence, Phase, REJECTED_WRITES_CAVEAT, report::halt_part},
    fork::Side,
    format::counted,
    quoting::{fence, span},
};

pub fn markdown(agent: &Id, run: &BacktestRun, link: &str) -> String {
    parts(agent, run, format!("<{link}>")).join("\n\n") + "\n"
}

/// The report's blocks, each whole in itself. `source` is one that says where the backtest was run.
pub fn parts(agent: &Id, run: &BacktestRun, source: String) -> Vec<String> {
    let state = run.state();
    let summary = BacktestSummary::of(run);
    let mut parts = vec![format!("# {}", summary.finding(span))];
    parts.extend(summary.reservations());
    if state.phase != Phase::NotStarted {
        let attempts = counted(run.attempts_done(), "attempt");
        parts.push(format!("Backtest of {}, played on {} in {attempts}.", span(agent.as_str()), state.versions));
    }
    parts.extend(halt_part(state));
    for turn in run.turns().into_iter().filter(|turn| turn.made_a_write()) {
        parts.push(format!("**A write ran** at message {}: it was approved elsewhere first.", turn.real.message));
    }
    parts.extend(SampleCoverage::of(run).map(|coverage| coverage.with_its_limits(&summary, &Utc, span)));
    parts.extend([REJECTED_WRITES_CAVEAT.to_owned(), source]);

    for (change, turns) in &run.changed_turns().into_iter().chunk_by(|turn| turn.verdict()?.change()) {
        let Some(change) = change else { continue };
        let tool = change.tool.as_deref().map(|tool| format!(": {}", span(tool))).unwrap_or_default();
        parts.push(format!("## {}{tool}", change.kind.label()));
        parts.extend(turns.flat_map(change_parts));
    }
    let open_lines = run.turns().into_iter().filter_map(open_line).join("\n");
    if !open_lines.is_empty() {
        parts.extend(["## Turns with no clear result".to_owned(), open_lines]);
    }
    parts
}

fn place(turn: &TurnTrial) -> String {
    format!("Conversation {}, message {}", span(turn.real.topic.as_str()), turn.real.message)
}

fn open_line(turn: &TurnTrial) -> Option<String> {
    let verdict =
        turn.verdict().filter(|verdict| matches!(verdict, TurnVerdict::Unstable | TurnVerdict::NotKnown(_)))?;
    let ways = [Side::Deployed, Side::Draft].into_iter().flat_map(|side| {
        let all = turn.attempts_on(side).len();
        let line = move |way: Way| format!("{}, {} of {all}: {}", side.label(), way.attempts, way.example.in_brief());
        turn.ways(side).into_iter().map(line)
    });
    let original = format!("Original: {}", turn.real.original.in_brief());
    let what = verdict.remark().map_or_else(|| [original].into_iter().chain(ways).join(". "), str::to_owned);
    Some(format!("- **{}** {}: {}", verdict.label(), place(turn), span(&what)))
}

fn change_parts(turn: &TurnTrial) -> Vec<String> {
    let mut parts = vec![format!("### {}", place(turn)), "The customer wrote:".into(), fence(&turn.real.original.sent)];
    parts.push(turn.argument_shifts().iter().map(|shift| format!("- {}", shift.sentence(span))).join("\n"));
    parts.extend(conduct_parts("Original", &turn.real.original));
    for side in [Side::Deployed, Side::Draft] {
        for way in turn.ways(side) {
            let title = format!("{}, {} of {}", side.label(), way.attempts, turn.attempts_on(side).len());
            parts.extend(conduct_parts(&title, &way.example));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

/// A reply after a rejected write is left out, since production would not give it.
fn conduct_parts(title: &str, turn: &Evidence) -> Vec<String> {
    let actions = turn.compared_actions();
    let what = match actions.iter().map(|deed| span(&deed.tool)).join(", ") {
        tools if tools.is_empty() => turn.without_actions(),
        tools => format!("Asked for {tools}"),
    };
    let arguments = actions.iter().filter_map(|deed| deed.arguments.as_deref());
    let texts = [turn.reason.as_deref().unwrap_or_default(), &turn.reply].into_iter().filter(|_| !turn.was_refused);
    let quoted = arguments.chain(texts).filter(|text| !text.is_empty()).map(fence);
    [format!("**{title}:** {what}.")].into_iter().chain(quoted).collect()
}
