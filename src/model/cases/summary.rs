//! The one sentence that sums up a run.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Case, CaseRun, Standing};
use crate::format::{count, counted};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// In the order of `Standing::ALL`, and without those that no case has.
    pub standings: Vec<(Standing, usize)>,
    pub running: usize,
    pub not_run: usize,
    has_draft: bool,
}

impl Summary {
    /// It covers the cases as they now are, so that a run of a few cannot pass for a run of all.
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a Case>, run: &CaseRun) -> Self {
        let mut summary = Self { has_draft: run.state().versions.draft.is_some(), ..Self::default() };
        let mut standings = Vec::new();
        for case in cases {
            match run.result_of(case) {
                None => summary.not_run += 1,
                Some(result) if run.is_working_on(result) => summary.running += 1,
                Some(result) => standings.push(result.standing()),
            }
        }
        Self { standings: Self::of_standings(&standings).standings, ..summary }
    }

    pub fn of_standings(all: &[Standing]) -> Self {
        let with_count = |wanted: Standing| (wanted, all.iter().filter(|standing| **standing == wanted).count());
        Self {
            standings: Standing::ALL.into_iter().map(with_count).filter(|(_, cases)| *cases > 0).collect(),
            ..Self::default()
        }
    }

    /// `11 of 12 cases pass, 1 regressed`, for the `noun` "case". `None` while nothing has a verdict.
    pub fn in_brief(&self, noun: &str) -> Option<String> {
        let good = count(self.count(Standing::is_good) as u64);
        let verb = if self.total() == 1 { "passes" } else { "pass" };
        let passes = format!("{good} of {} {verb}", counted(self.total(), noun));
        let parts = [passes].into_iter().chain(self.parts_but(Standing::is_good));
        (self.count(|standing| standing != Standing::NoChecks) > 0).then(|| parts.collect_vec().join(", "))
    }

    fn total(&self) -> usize {
        self.count(|_| true) + self.running + self.not_run
    }

    fn count(&self, is_wanted: impl Fn(Standing) -> bool) -> usize {
        self.standings.iter().filter(|(standing, _)| is_wanted(*standing)).map(|(_, cases)| cases).sum()
    }

    pub fn regressed(&self) -> usize {
        self.count(|standing| standing == Standing::Regressed)
    }

    pub fn is_all_good(&self) -> bool {
        self.running + self.not_run + self.count(|standing| !standing.is_good()) == 0
    }

    /// Whether every case was played to its end.
    pub fn is_whole(&self) -> bool {
        self.running + self.not_run + self.count(|standing| standing == Standing::Incomplete) == 0
    }

    pub fn has_results(&self) -> bool {
        !self.standings.is_empty() || self.running > 0
    }

    /// Each verdict's count, leaving out those that the sentence has given already.
    fn parts_but(&self, is_told: impl Fn(Standing) -> bool) -> Vec<String> {
        let part = |&(standing, cases): &(Standing, usize)| {
            let (one, many) = match standing {
                Standing::Regressed => ("regressed", "regressed"),
                Standing::Fails => ("fails", "fail"),
                Standing::Flaky => ("is flaky", "are flaky"),
                Standing::Incomplete => ("is incomplete", "are incomplete"),
                Standing::NoChecks => ("has no checks", "have no checks"),
                Standing::Improved => ("improved", "improved"),
                Standing::Passes => ("passes", "pass"),
            };
            (cases, one, many)
        };
        let others =
            [(self.running, "is still running", "are still running"), (self.not_run, "was not run", "were not run")];
        let parts = self.standings.iter().filter(|(standing, _)| !is_told(*standing)).map(part).chain(others);
        parts
            .filter(|(cases, ..)| *cases > 0)
            .map(|(cases, one, many)| format!("{} {}", count(cases as u64), if cases == 1 { one } else { many }))
            .collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.total();
        let good = self.count(Standing::is_good);
        let cases = counted(total, "case");
        let tested = if self.has_draft { "The draft" } else { "The deployed revision" };
        if !self.has_results() {
            return write!(out, "{cases}, not run yet.");
        }
        if self.standings.is_empty() {
            return write!(out, "Running {}…", counted(self.running, "case"));
        }
        if self.count(|standing| standing == Standing::NoChecks) == total {
            return write!(out, "{cases} ran with no checks, so nothing passed or failed.");
        }
        if self.count(|standing| !matches!(standing, Standing::Incomplete | Standing::NoChecks)) == 0 {
            return write!(out, "No case has passed or failed; {}.", self.parts_but(|_| false).join(", "));
        }
        let (finding, told) = if self.regressed() > 0 {
            (format!("The draft breaks {} of {cases}", count(self.regressed() as u64)), Standing::Regressed)
        } else if good == total && total > 1 {
            (format!("{tested} passes all {cases}"), Standing::Passes)
        } else {
            (format!("{tested} passes {} of {cases}", count(good as u64)), Standing::Passes)
        };
        match self.parts_but(|standing| standing == told).as_slice() {
            [] => write!(out, "{finding}."),
            parts => write!(out, "{finding}; {}.", parts.iter().join(", ")),
        }
    }
}
