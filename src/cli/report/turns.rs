//! The report of `retake backtest`.

use api::ids::Id;
use itertools::Itertools;
use model::{
    backtest::{BacktestRun, BacktestSummary, SampleCoverage, TurnTrial, TurnVerdict, report, what_it_can_miss},
    calendar::Utc,
    fork::Side,
};
use serde_json::json;

use super::{Detail, Entry, Grade, JobReport, json, source_of};
use crate::job::{JobEnding, Tried};

const NOT_FINISHED: &str = "The backtest stopped before it had finished this turn.";

pub fn of_backtest(agent: &Id, run: &BacktestRun, tried: &Tried) -> JobReport {
    let summary = BacktestSummary::of(run);
    let unchanged = run.turns().into_iter().filter(|turn| turn.verdict().and_then(TurnVerdict::change).is_none());
    let coverage = SampleCoverage::of(run).map(|coverage| coverage.sentences(&Utc, |title| format!("“{title}”")));
    JobReport {
        command: "backtest",
        entries_key: "turns",
        entries: run.changed_turns().into_iter().chain(unchanged).map(|turn| entry(agent, turn, &summary)).collect(),
        states: vec![run.state().clone()],
        finding: summary.to_string(),
        coverage: coverage.map(|coverage| format!("{coverage} {}", what_it_can_miss(&summary))),
        markdown: report::parts(agent, run, source_of("backtest", tried)),
        ending: JobEnding::default(),
    }
}

fn entry(agent: &Id, turn: &TurnTrial, summary: &BacktestSummary) -> Entry {
    let unfinished = TurnVerdict::NotKnown(NOT_FINISHED.into());
    let verdict = turn.verdict().unwrap_or(&unfinished);
    let tool = verdict.change().and_then(|change| change.tool.as_deref());
    let (grade, details) = match verdict {
        TurnVerdict::Changed(_) => (Grade::Failed, comparison(turn)),
        TurnVerdict::Unstable => (Grade::Tolerated, comparison(turn)),
        TurnVerdict::NotKnown(why) => {
            let cause = turn.verdict().map(|_| Detail::quote("Cause", why));
            (if summary.is_whole() { Grade::Tolerated } else { Grade::Unknown }, Vec::from_iter(cause))
        }
        TurnVerdict::Same | TurnVerdict::SameButUnlikeOriginal => (Grade::Good, Vec::new()),
    };
    let ways = |side: Side| {
        let ways = turn.ways(side).into_iter();
        ways.map(|way| json::joined(json!({ "count": way.attempts }), json::of_turn(&way.example))).collect_vec()
    };
    Entry {
        agent: agent.to_string(),
        name: format!("Conversation {}, message {}", turn.real.topic, turn.real.message),
        label: verdict.label(),
        grade,
        message: tool.or(turn.verdict().is_none().then_some(NOT_FINISHED)).unwrap_or_default().to_owned(),
        details,
        json: json!({
            "topic": turn.real.topic,
            "message": turn.real.message.to_string(),
            "change": json::snake_case(verdict.label()),
            "tool": tool,
            "remark": verdict.remark(),
            "original": json::of_turn(&turn.real.original),
            "deployed": ways(Side::Deployed),
            "draft": ways(Side::Draft),
        }),
    }
}

fn comparison(turn: &TurnTrial) -> Vec<Detail> {
    let mut details = vec![Detail::quote("Customer", &turn.real.original.sent)];
    details.extend(turn.argument_shifts().iter().map(|shift| {
        Detail::quote(
            "Changed",
            &format!("{} is {} on Deployed, and {} on Draft", shift.name, shift.deployed, shift.draft),
        )
    }));
    for side in [Side::Deployed, Side::Draft] {
        for way in turn.ways(side) {
            details.push(Detail::attempts(side, way.attempts, turn.attempts_on(side).len()));
            details.extend(Detail::of_turn(&way.example));
        }
    }
    details
}
