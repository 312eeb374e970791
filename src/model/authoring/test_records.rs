//! What this browser knows of the tests on an agent's texts, for the Deploy dialog. It outlasts the tab, so it holds
//! counts and ids, and nobody's words.

use api::{digest::Digest, ids::MessageId, wire::Millis};
use serde::{Deserialize, Serialize};

use super::test_line;
use crate::{
    backtest::BacktestSummary,
    cases::{Standing, Summary},
    stored::{Migration, Stored},
};

const MOST_RECORDS: usize = 50;
const MOST_FORKS: usize = 50;

/// One agent's, with the one that changed last at the end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestRecords(Vec<TestRecord>);

impl Stored for TestRecords {
    const KEY: &'static str = "retake.test-records";
    /// Version 2 adds the backtest.
    const MIGRATIONS: &'static [Migration] = &[Some];
}

/// The tests of one text of a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestRecord {
    draft: Digest,
    /// The revisions that this browser published from it.
    revisions: Vec<u32>,
    cases: Option<CasesRecord>,
    forks: Vec<(MessageId, Standing)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backtest: Option<BacktestRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BacktestRecord {
    pub summary: BacktestSummary,
    pub started_at: Millis,
    /// The revision that was deployed then, and that the draft was compared with.
    pub deployed: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CasesRecord {
    pub summary: Summary,
    pub started_at: Millis,
    /// The revision that was deployed then, and that the draft was compared with.
    pub deployed: Option<u32>,
}

impl BacktestRecord {
    /// `deployed` is the revision that customers get now.
    pub fn sentences(&self, deployed: Option<u32>) -> String {
        let against = self.deployed.map(|revision| format!(" against revision {revision}")).unwrap_or_default();
        let since = if self.is_outdated(deployed) { " Another revision was deployed since." } else { "" };
        format!("Backtest{against}: {}{since}", self.summary)
    }

    pub fn needs_a_look(&self, deployed: Option<u32>) -> bool {
        self.summary.changed() > 0 || !self.summary.is_whole() || self.is_outdated(deployed)
    }

    fn is_outdated(&self, deployed: Option<u32>) -> bool {
        self.deployed.zip(deployed).is_some_and(|(then, now)| then != now)
    }
}

impl TestRecords {
    /// Another tab's older run replaces nothing. Nor does a run of a few cases make a regression forgotten.
    pub fn note_cases(&mut self, draft: Digest, run: CasesRecord) {
        self.change(draft, |record| {
            let replaces = |known: &CasesRecord| {
                let may_hide_one = run.summary.regressed() < known.summary.regressed() && !run.summary.is_whole();
                run.started_at >= known.started_at && !may_hide_one
            };
            if record.cases.as_ref().is_none_or(replaces) {
                record.cases = Some(run);
            }
        });
    }

    /// Nor does a smaller backtest against the same revision make a change forgotten.
    pub fn note_backtest(&mut self, draft: Digest, run: BacktestRecord) {
        self.change(draft, |record| {
            let replaces = |known: &BacktestRecord| {
                let is_smaller = run.deployed == known.deployed && run.summary.compared() < known.summary.compared();
                let may_hide_one = is_smaller && run.summary.changed() < known.summary.changed();
                run.started_at >= known.started_at && !may_hide_one
            };
            if record.backtest.as_ref().is_none_or(replaces) {
                record.backtest = Some(run);
            }
        });
    }

    /// `None` takes back what the fork at this message had found.
    pub fn note_fork(&mut self, draft: Digest, message: MessageId, standing: Option<Standing>) {
        self.change(draft, |record| {
            record.forks.retain(|(known, _)| *known != message);
            record.forks.extend(standing.map(|standing| (message, standing)));
            record.forks.drain(..record.forks.len().saturating_sub(MOST_FORKS));
        });
    }

    pub fn note_published(&mut self, draft: Digest, revision: u32) {
        self.change(draft, |record| record.revisions.push(revision));
    }

    /// `same_texts` are drafts that are known to make the same agent as the revision.
    pub fn of_revision(&self, revision: u32, same_texts: &[Digest]) -> Vec<TestRecord> {
        let is_of_it =
            |record: &&TestRecord| record.revisions.contains(&revision) || same_texts.contains(&record.draft);
        self.0
            .iter()
            .filter(is_of_it)
            .filter(|record| record.sentence().is_some() || record.backtest.is_some())
            .cloned()
            .collect()
    }

    pub fn of_draft(&self, draft: Digest) -> Option<&TestRecord> {
        self.0.iter().find(|record| record.draft == draft)
    }

    fn change(&mut self, draft: Digest, change: impl FnOnce(&mut TestRecord)) {
        let known = self.0.iter().position(|record| record.draft == draft).map(|place| self.0.remove(place));
        let mut record = known.unwrap_or(TestRecord {
            draft,
            revisions: Vec::new(),
            cases: None,
            forks: Vec::new(),
            backtest: None,
        });
        change(&mut record);
        if record.cases.is_some()
            || record.backtest.is_some()
            || !record.forks.is_empty()
            || !record.revisions.is_empty()
        {
            self.0.push(record);
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_RECORDS));
    }
}

impl TestRecord {
    fn summaries(&self) -> (Option<&Summary>, Summary) {
        let forks: Vec<Standing> = self.forks.iter().map(|(_, standing)| *standing).collect();
        (self.cases.as_ref().map(|cases| &cases.summary), Summary::of_standings(&forks))
    }

    /// The results that a comment tells: this tab's `cases` and `forks`, unless the record has what they lack. An
    /// unfinished run, or one of a few cases, must not hide a regression from a colleague.
    pub fn completing(&self, cases: Option<Summary>, forks: Summary) -> (Option<Summary>, Summary) {
        let (known_cases, known_forks) = self.summaries();
        let fuller = |own: Summary, known: Summary| {
            if !own.has_results() || known.regressed() > own.regressed() { known } else { own }
        };
        (
            known_cases.map(|known| fuller(cases.clone().unwrap_or_default(), known.clone())).or(cases),
            fuller(forks, known_forks),
        )
    }

    pub fn has_a_regression(&self) -> bool {
        let (cases, forks) = self.summaries();
        cases.into_iter().chain([&forks]).any(|summary| summary.regressed() > 0)
    }

    pub fn is_all_good(&self) -> bool {
        let (cases, forks) = self.summaries();
        cases.into_iter().chain([&forks]).all(Summary::is_all_good)
    }

    /// Of its cases and forks. `None` while none has a verdict.
    pub fn sentence(&self) -> Option<String> {
        let (cases, forks) = self.summaries();
        let deployed = self.cases.as_ref().and_then(|cases| cases.deployed);
        let against = deployed.map(|revision| format!(" The cases were compared with revision {revision}."));
        Some(format!("In this browser: {}.{}", test_line::results(cases, &forks)?, against.unwrap_or_default()))
    }
}
