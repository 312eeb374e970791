//! The report of `retake test`.

use std::rc::Rc;

use api::order::InOrder;
use itertools::Itertools;
use model::{
    cases::{Case, CaseResult, CaseRun, CheckedTurn, KnownTools, Sample, Standing, Summary, Tally, Verdict, report},
    fork::Side,
};
use serde_json::{Value, json};

use super::{Detail, Entry, Grade, JobReport, json, source_of};
use crate::{
    arguments::FailOn,
    files::Suite,
    job::{JobEnding, Tried},
};

pub struct PlayedSuite<'a> {
    pub suite: &'a Suite,
    pub run: Rc<CaseRun>,
    pub known_tools: Option<&'a KnownTools>,
}

pub fn of_cases<'a>(suites: &'a [PlayedSuite], tried: &'a Tried, fail_on: FailOn) -> JobReport<'a> {
    let finding = |played: &PlayedSuite| {
        let summary = Summary::of(&played.suite.cases, &played.run);
        if suites.len() > 1 { format!("{}: {summary}", played.suite.agent) } else { summary.to_string() }
    };
    let markdown = move |PlayedSuite { suite, run, known_tools }: &PlayedSuite| {
        report::parts(&suite.agent, &suite.cases, run, *known_tools, source_of("test", tried))
    };
    JobReport {
        command: "test",
        entries_key: "cases",
        entries: suites.iter().flat_map(|played| played.entries(fail_on)).collect(),
        states: suites.iter().map(|played| played.run.state().clone()).collect(),
        finding: suites.iter().map(finding).join(" "),
        coverage: None,
        markdown: Box::new(move || suites.iter().flat_map(markdown).collect()),
        ending: JobEnding::default(),
    }
}

impl PlayedSuite<'_> {
    /// What needs a look comes first, as on the screen.
    fn entries(&self, fail_on: FailOn) -> Vec<Entry<'_>> {
        let standing = |case: &Case| self.run.result_of(case).map_or(Standing::Incomplete, CaseResult::standing);
        let cases = self.suite.cases.iter().in_order_of(|case| standing(case));
        cases.into_iter().map(|case| self.entry(case, standing(case), fail_on)).collect()
    }

    fn entry<'a>(&'a self, case: &'a Case, standing: Standing, fail_on: FailOn) -> Entry<'a> {
        let result = self.run.result_of(case);
        let mut details = result.filter(|_| !standing.is_good()).map(details).unwrap_or_default();
        details.extend(self.warning(case).map(|warning| Detail::Fact("Warning", warning)));
        Entry {
            agent: self.suite.agent.to_string(),
            name: format!("{} ({})", case.name, case.id),
            label: standing.label(),
            grade: grade(standing, fail_on),
            message: result.map_or("Not run".into(), counts),
            details,
            json: Box::new(move || self.case_json(case, standing)),
        }
    }

    fn warning(&self, case: &Case) -> Option<String> {
        self.run.result_of(case)?.warning(self.known_tools?)
    }

    fn case_json(&self, case: &Case, standing: Standing) -> Value {
        let result = self.run.result_of(case);
        let tally = |side: Side| {
            let Tally { passed, failed, unknown, open } =
                result.filter(|result| result.sides().contains(&side))?.tally(side);
            Some(json!({ "passed": passed, "failed": failed, "unknown": unknown, "not_finished": open }))
        };
        let samples = result.iter().flat_map(|result| result.samples.iter().map(|sample| sample_json(case, sample)));
        json!({
            "id": case.id,
            "verdict": json::snake_case(standing.label()),
            "name": case.name,
            "agent": self.suite.agent,
            "topic": case.topic,
            "message": case.message.to_string(),
            "deployed": tally(Side::Deployed),
            "draft": tally(Side::Draft),
            "cause": result.and_then(|result| result.unplayable.as_ref()),
            "warning": self.warning(case),
            "attempts": samples.collect_vec(),
        })
    }
}

fn counts(result: &CaseResult) -> String {
    if result.case.has_checks() { format!("Attempts passed: {}", result.counts()) } else { result.counts() }
}

fn grade(standing: Standing, fail_on: FailOn) -> Grade {
    match standing {
        Standing::Passes | Standing::Improved => Grade::Good,
        Standing::Fails | Standing::Flaky if fail_on == FailOn::Regression => Grade::Tolerated,
        Standing::Regressed | Standing::Fails | Standing::Flaky => Grade::Failed,
        Standing::Incomplete | Standing::NoChecks => Grade::Unknown,
    }
}

/// Each way in which a side did not pass. A model words every attempt differently, so those that missed the same checks
/// are shown as one.
fn details(result: &CaseResult) -> Vec<Detail> {
    if let Some(why) = &result.unplayable {
        return vec![Detail::quote("Cause", why)];
    }
    if !result.case.has_checks() {
        return vec![Detail::Fact("Cause", "A case without checks can neither pass nor fail. Add one.".into())];
    }
    let mut details = Vec::new();
    for side in result.sides() {
        let samples = result.samples_of(*side).into_iter().filter(|sample| sample.verdict() != Verdict::Pass);
        for sample in samples.unique_by(|sample| verdicts(sample)) {
            let alike = result.samples_of(*side).into_iter().filter(|other| verdicts(other) == verdicts(sample));
            let attempts: usize = alike.map(|other| other.attempts).sum();
            details.push(Detail::attempts(*side, attempts, result.attempts_each));
            details.extend(sample_details(&result.case, sample));
        }
    }
    details
}

fn verdicts(sample: &Sample) -> Vec<&'static str> {
    sample.turns.iter().flat_map(|turn| &turn.findings).map(|finding| finding.verdict.label()).collect()
}

fn sample_details(case: &Case, sample: &Sample) -> Vec<Detail> {
    let mut details = Vec::new();
    for (CheckedTurn { evidence, findings }, checks) in sample.turns.iter().zip(case.turns()) {
        let unmet = checks.iter().zip(findings).filter(|(_, finding)| finding.verdict != Verdict::Pass).collect_vec();
        if unmet.is_empty() {
            continue;
        }
        details.extend((!evidence.sent.is_empty()).then(|| Detail::quote("Customer", &evidence.sent)));
        details.extend(Detail::of_turn(evidence));
        for (check, finding) in unmet {
            let label = if finding.verdict == Verdict::Fail { "Happened" } else { "Unknown" };
            details.extend([Detail::quote("Expected", &check.to_string()), Detail::quote(label, &finding.reason)]);
        }
    }
    details
}

fn sample_json(case: &Case, sample: &Sample) -> Value {
    let turns = sample.turns.iter().zip(case.turns()).map(|(CheckedTurn { evidence, findings }, checks)| {
        let checks = checks.iter().zip(findings).map(|(check, finding)| {
            let verdict = json::snake_case(finding.verdict.label());
            json!({ "check": check.to_string(), "verdict": verdict, "reason": finding.reason })
        });
        json::joined(json::of_turn(evidence), json!({ "checks": checks.collect_vec() }))
    });
    json!({
        "side": json::snake_case(sample.side.label()),
        "count": sample.attempts,
        "verdict": json::snake_case(sample.verdict().label()),
        "turns": turns.collect_vec(),
    })
}
