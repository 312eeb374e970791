//! What a run has found out about one case.

use std::cmp::Ordering;

use api::{ids::Id, order::InOrder, outcome::Outcome};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Case, CheckResult, Evidence, Example, ExampleRole, FurtherTurn, JudgeQuestion, KnownTools, RunState, Scores,
    Standing, Tally, Trial, Verdict, Versions, findings,
};
use crate::{
    fork::{MOST_ATTEMPTS, Side},
    stored::{Migration, Stored},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// As it was when the run began.
    pub case: Case,
    run_number: u32,
    pub attempts_each: usize,
    pub has_draft: bool,
    pub samples: Vec<Sample>,
    /// Why its row cannot be forked.
    pub unplayable: Option<String>,
    /// Whether the replies and arguments were left out to fit it into storage.
    pub lacks_replies: bool,
}

impl Stored for CaseResult {
    const KEY: &'static str = "retake.case-result";
    const MIGRATIONS: &'static [Migration] = &[to_version_2, to_version_3];
}

/// Version 1 kept a turn's outcome and its reason as one `ending`, such as `{"Failed": "Timed out"}`.
fn to_version_2(mut result: Value) -> Option<Value> {
    for sample in result.get_mut("samples")?.as_array_mut()? {
        let evidence = sample.get_mut("evidence")?.as_object_mut()?;
        let (name, reason) = match evidence.remove("ending")? {
            Value::String(name) => (name, Value::Null),
            Value::Object(ending) => ending.into_iter().next()?,
            _ => return None,
        };
        let outcome = match name.as_str() {
            "Unknown" => Value::Null,
            "NeverRan" => json!({ "NeverRan": { "reason": null } }),
            _ => name.into(),
        };
        evidence.extend([("outcome".into(), outcome), ("reason".into(), reason)]);
    }
    Some(result)
}

/// Version 2 knew of one turn only.
fn to_version_3(mut result: Value) -> Option<Value> {
    for sample in result.get_mut("samples")?.as_array_mut()? {
        let sample = sample.as_object_mut()?;
        let turn = json!({ "evidence": sample.remove("evidence")?, "findings": sample.remove("findings")? });
        sample.insert("turns".into(), json!([turn]));
    }
    Some(result)
}

/// The attempts of one side that went the same way. Keeping them as one holds a long run's memory level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub side: Side,
    pub attempts: usize,
    /// One for each of the case's turns.
    pub turns: Vec<CheckedTurn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckedTurn {
    pub evidence: Evidence,
    /// One for each of the turn's checks.
    pub findings: Vec<CheckResult>,
}

impl Sample {
    /// `played` lacks the turns that were never sent.
    fn judged(case: &Case, side: Side, played: Vec<Evidence>, scores: &Scores) -> Self {
        // Otherwise a draft that breaks the first turn would read as Incomplete, and not as Regressed.
        let (unsent, why) = match played.last().and_then(|last| last.outcome.as_ref()) {
            Some(Outcome::Failed) => (Verdict::Fail, "An earlier turn failed, so this one was not sent."),
            _ => (Verdict::Unknown, "An earlier turn did not come to a known end, so this one was not sent."),
        };
        let mut played = played.into_iter();
        let turns = case.turns().map(|checks| match played.next() {
            Some(evidence) => CheckedTurn { findings: findings(checks, &evidence, scores), evidence },
            None => {
                CheckedTurn { evidence: Evidence::never_ran(why), findings: vec![unsent.because(why); checks.len()] }
            }
        });
        Self { side, attempts: 1, turns: turns.collect() }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.turns.iter().flat_map(|turn| &turn.findings))
    }

    pub fn evidence(&self) -> impl Iterator<Item = &Evidence> {
        self.turns.iter().map(|turn| &turn.evidence)
    }

    /// `Replied; Asked for crm.issue_refund`
    fn in_brief(&self) -> String {
        self.evidence().map(Evidence::in_brief).join("; ")
    }
}

impl CaseResult {
    /// It has had no attempt yet.
    pub fn new(case: Case, attempts_each: u8, versions: Versions) -> Self {
        Self {
            case,
            run_number: 0,
            attempts_each: attempts_each.clamp(1, MOST_ATTEMPTS).into(),
            has_draft: versions.draft.is_some(),
            samples: Vec::new(),
            unplayable: None,
            lacks_replies: false,
        }
    }

    pub fn sides(&self) -> &'static [Side] {
        if self.has_draft { &[Side::Deployed, Side::Draft] } else { &[Side::Deployed] }
    }

    fn add(&mut self, sample: Sample) {
        let is_alike = |known: &&mut Sample| known.side == sample.side && known.turns == sample.turns;
        match self.samples.iter_mut().find(is_alike) {
            Some(known) => known.attempts += sample.attempts,
            None => self.samples.push(sample),
        }
    }

    /// The most frequent first.
    pub fn samples_of(&self, side: Side) -> Vec<&Sample> {
        self.samples
            .iter()
            .filter(|sample| sample.side == side)
            .in_order_of(|sample| std::cmp::Reverse(sample.attempts))
    }

    pub fn tally(&self, side: Side) -> Tally {
        let mut tally = Tally::default();
        for sample in self.samples.iter().filter(|sample| sample.side == side) {
            tally.add(sample.verdict(), sample.attempts);
        }
        let missing = self.attempts_each.saturating_sub(tally.total());
        match self.unplayable {
            Some(_) => tally.unknown += missing,
            None => tally.open = missing,
        }
        tally
    }

    pub fn standing(&self) -> Standing {
        if !self.case.has_checks() {
            return Standing::NoChecks;
        }
        Standing::of(self.tally(Side::Deployed), self.has_draft.then(|| self.tally(Side::Draft)))
    }

    /// How many of a side's attempts passed. Without checks, it says what they did: `Replied (2 of 3), Failed (1 of 3)`.
    pub fn side_line(&self, side: Side) -> String {
        if self.case.has_checks() {
            return self.tally(side).to_string();
        }
        let samples = self.samples_of(side);
        let with_count = |deed: String| {
            let times: usize =
                samples.iter().filter(|sample| sample.in_brief() == deed).map(|sample| sample.attempts).sum();
            format!("{deed} ({times} of {})", self.attempts_each)
        };
        let line = samples.iter().map(|sample| sample.in_brief()).unique().map(with_count).join(", ");
        if line.is_empty() { "Not played".into() } else { line }
    }

    /// `Deployed 3 of 3, Draft 0 of 3`
    pub fn counts(&self) -> String {
        let colon = if self.case.has_checks() { "" } else { ":" };
        let counts = self.sides().iter().map(|side| format!("{}{colon} {}", side.label(), self.side_line(*side)));
        counts.collect::<Vec<_>>().join(", ")
    }

    pub fn made_a_write(&self) -> bool {
        self.samples.iter().flat_map(Sample::evidence).any(|evidence| evidence.made_a_write)
    }

    /// What each kind of attempt did in answer to the last of `then`, or at the first turn if that is empty.
    pub fn examples(&self, then: &[FurtherTurn]) -> Vec<Example> {
        if !self
            .case
            .then
            .iter()
            .take(then.len())
            .map(|turn| turn.text.trim())
            .eq(then.iter().map(|turn| turn.text.trim()))
        {
            return Vec::new();
        }
        let turn = then.len();
        let of_side = |side: &Side| {
            let samples = self.samples_of(*side).into_iter().zip(1..);
            samples.filter_map(move |(sample, number)| {
                let evidence = sample.turns.get(turn)?.evidence.clone();
                let name = format!("{} {number}", sample.side.label());
                evidence.why_it_never_ran().is_none().then_some(Example { name, role: ExampleRole::Attempt, evidence })
            })
        };
        self.sides().iter().flat_map(of_side).collect()
    }

    /// About the first check that names a tool which the agent is not known to have.
    pub fn warning(&self, known: &KnownTools) -> Option<String> {
        let seen = self.tools_seen();
        self.case.checks().find_map(|check| known.warning(check, &seen))
    }

    /// Each tool that any attempt asked for, once.
    pub fn tools_seen(&self) -> Vec<String> {
        self.samples.iter().flat_map(Sample::evidence).flat_map(|evidence| &evidence.tools).unique().cloned().collect()
    }
}

impl Trial for CaseResult {
    const RUN_KEY: &'static str = RunState::KEY;
    /// So a few cases can be run again.
    const OUTLASTS_ITS_RUN: bool = true;

    fn id(&self) -> &Id {
        &self.case.id
    }

    fn case(&self) -> Case {
        self.case.clone()
    }

    fn runs_each(&self) -> usize {
        self.case.turn_count()
    }

    fn play_order(&self, other: &Self) -> Ordering {
        self.case.name.cmp(&other.case.name)
    }

    fn run_number(&self) -> u32 {
        self.run_number
    }

    fn join_run(&mut self, number: u32) {
        self.run_number = number;
    }

    /// The sides alternate, so that a short outage does not hit only one.
    fn wanted(&self) -> Vec<Side> {
        let rounds = (0..self.attempts_each.min(MOST_ATTEMPTS.into())).cartesian_product(self.sides());
        rounds.filter(|(round, side)| *round < self.tally(**side).open).map(|(_, side)| *side).collect()
    }

    fn attempts_done(&self) -> usize {
        self.attempts_each.min(MOST_ATTEMPTS.into()) * self.sides().len() - self.wanted().len()
    }

    fn questions(&self, turns: &[Evidence]) -> Vec<JudgeQuestion> {
        self.case.turns().zip(turns).flat_map(|(checks, evidence)| JudgeQuestion::all(checks, evidence)).collect()
    }

    fn record(&mut self, side: Side, turns: Vec<Evidence>, scores: &Scores) -> Option<Side> {
        self.add(Sample::judged(&self.case, side, turns, scores));
        None
    }

    fn give_up(&mut self, why: String) {
        self.unplayable = Some(why);
    }

    fn shrunk(&self) -> Self {
        let mut small = Self { samples: Vec::new(), lacks_replies: true, ..self.clone() };
        for mut sample in self.samples.iter().cloned() {
            for CheckedTurn { evidence, .. } in &mut sample.turns {
                [&mut evidence.sent, &mut evidence.reply, &mut evidence.recovered].into_iter().for_each(String::clear);
                evidence.deeds.iter_mut().for_each(|deed| deed.arguments = None);
            }
            small.add(sample);
        }
        small
    }
}
