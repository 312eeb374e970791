//! What a run has found out about one case.

use api::order::InOrder;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Case, CheckResult, Evidence, Standing, Tally, Verdict};
use crate::{
    fork::Side,
    stored::{Migration, Stored},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// As it was when the run began.
    pub case: Case,
    /// Which of the agent's runs in this tab it is from.
    pub(super) run_number: u32,
    pub attempts_each: usize,
    pub has_draft: bool,
    pub samples: Vec<Sample>,
    /// Why its row cannot be forked.
    pub unplayable: Option<String>,
    /// Whether the replies were left out to fit it into storage.
    pub lacks_replies: bool,
}

impl Stored for CaseResult {
    const KEY: &'static str = "retake.case-result";
    const MIGRATIONS: &'static [Migration] = &[to_version_2];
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

/// The attempts of one side that went the same way. Keeping them as one holds a long run's memory level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub side: Side,
    pub attempts: usize,
    pub evidence: Evidence,
    /// One for each of the case's checks.
    pub findings: Vec<CheckResult>,
}

impl Sample {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }
}

impl CaseResult {
    pub(super) fn new(case: Case, run_number: u32, attempts_each: usize, has_draft: bool) -> Self {
        Self { case, run_number, attempts_each, has_draft, samples: Vec::new(), unplayable: None, lacks_replies: false }
    }

    pub fn sides(&self) -> &'static [Side] {
        if self.has_draft { &[Side::Deployed, Side::Draft] } else { &[Side::Deployed] }
    }

    pub(super) fn add(&mut self, sample: Sample) {
        let is_alike = |known: &&mut Sample| {
            known.side == sample.side && known.evidence == sample.evidence && known.findings == sample.findings
        };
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

    pub fn is_finished(&self) -> bool {
        self.sides().iter().all(|side| self.tally(*side).open == 0)
    }

    pub fn standing(&self) -> Standing {
        Standing::of(self.tally(Side::Deployed), self.has_draft.then(|| self.tally(Side::Draft)))
    }

    /// `Deployed 3 of 3, Draft 0 of 3`
    pub fn counts(&self) -> String {
        let counts = self.sides().iter().map(|side| format!("{} {}", side.label(), self.tally(*side)));
        counts.collect::<Vec<_>>().join(", ")
    }

    pub fn made_a_write(&self) -> bool {
        self.samples.iter().any(|sample| sample.evidence.made_a_write)
    }

    /// Each tool that any attempt asked for, once.
    pub fn tools_seen(&self) -> Vec<String> {
        self.samples.iter().flat_map(|sample| &sample.evidence.tools).unique().cloned().collect()
    }

    /// The same verdicts in far less room.
    pub fn without_replies(&self) -> Self {
        let mut small = Self { samples: Vec::new(), lacks_replies: true, ..self.clone() };
        for mut sample in self.samples.iter().cloned() {
            for text in [&mut sample.evidence.sent, &mut sample.evidence.reply, &mut sample.evidence.recovered] {
                text.clear();
            }
            small.add(sample);
        }
        small
    }
}
