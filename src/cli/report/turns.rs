//! The report of `retake backtest`.

use api::ids::Id;
use itertools::Itertools;
use model::{
    backtest::{BacktestRun, BacktestSummary, SampleCoverage, TurnTrial, TurnVerdict, report},
    calendar::Utc,
    fork::Side,
    quoting::in_quotes,
};
use serde_json::{Value, json};

use super::{Detail, Entry, Grade, JobReport, json, source_of};
use crate::job::{JobEnding, Tried};

const NOT_FINISHED: &str = "The backtest stopped before it had finished this turn.";

pub fn of_backtest<'a>(agent: &'a Id, run: &'a BacktestRun, tried: &'a Tried) -> JobReport<'a> {
    let summary = BacktestSummary::of(run);
    let unchanged = run.turns().into_iter().filter(|turn| turn.verdict().and_then(TurnVerdict::change).is_none());
    JobReport {
        command: "backtest",
        entries_key: "turns",
        entries: run.changed_turns().into_iter().chain(unchanged).map(|turn| entry(agent, turn, &summary)).collect(),
        states: vec![run.state().clone()],
        finding: summary.to_string(),
        coverage: SampleCoverage::of(run).map(|coverage| coverage.with_its_limits(&summary, &Utc, in_quotes)),
        markdown: Box::new(|| report::parts(agent, run, source_of("backtest", tried))),
        ending: JobEnding::default(),
    }
}

fn verdict_of(turn: &TurnTrial) -> TurnVerdict {
    turn.verdict().cloned().unwrap_or_else(|| TurnVerdict::NotKnown(NOT_FINISHED.into()))
}

fn entry<'a>(agent: &Id, turn: &'a TurnTrial, summary: &BacktestSummary) -> Entry<'a> {
    let verdict = verdict_of(turn);
    let (grade, details) = match &verdict {
        TurnVerdict::Changed(_) => (Grade::Failed, comparison(turn)),
        TurnVerdict::Unstable => (Grade::Tolerated, comparison(turn)),
        TurnVerdict::NotKnown(why) => {
            let cause = turn.verdict().map(|_| Detail::quote("Cause", why));
            (if summary.is_whole() { Grade::Tolerated } else { Grade::Unknown }, Vec::from_iter(cause))
        }
        TurnVerdict::Same | TurnVerdict::SameButUnlikeOriginal => (Grade::Good, Vec::new()),
    };
    let tool = verdict.change().and_then(|change| change.tool.as_deref());
    Entry {
        agent: agent.to_string(),
        name: format!("Conversation {}, message {}", turn.real.topic, turn.real.message),
        label: verdict.label(),
        grade,
        message: tool.or(turn.verdict().is_none().then_some(NOT_FINISHED)).unwrap_or_default().to_owned(),
        details,
        json: Box::new(|| turn_json(turn)),
    }
}

fn turn_json(turn: &TurnTrial) -> Value {
    let verdict = verdict_of(turn);
    let ways = |side: Side| {
        let ways = turn.ways(side).into_iter();
        ways.map(|way| json::joined(json!({ "count": way.attempts }), json::of_turn(&way.example))).collect_vec()
    };
    json!({
        "topic": turn.real.topic,
        "message": turn.real.message.to_string(),
        "change": json::snake_case(verdict.label()),
        "tool": verdict.change().and_then(|change| change.tool.as_deref()),
        "remark": verdict.remark(),
        "original": json::of_turn(&turn.real.original),
        "deployed": ways(Side::Deployed),
        "draft": ways(Side::Draft),
    })
}

fn comparison(turn: &TurnTrial) -> Vec<Detail> {
    let mut details = vec![Detail::quote("Customer", &turn.real.original.sent)];
    // In an unstable turn, neither side has a usual value.
    let shifts = turn.verdict().and_then(TurnVerdict::change).map(|_| turn.argument_shifts()).unwrap_or_default();
    details.extend(shifts.iter().map(|shift| Detail::quote("Changed", &shift.sentence(str::to_owned))));
    for side in [Side::Deployed, Side::Draft] {
        for way in turn.ways(side) {
            details.push(Detail::attempts(side, way.attempts, turn.attempts_on(side).len()));
            details.extend(Detail::of_turn(&way.example));
        }
    }
    details
}
