//! Runs grouped by their errors. Every count is of traces that were read: none is scaled up.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap, HashSet},
};

use api::{excerpt::excerpt_of, ids::Id, order::InOrder, paging::Extent, reliability::Window, runs::Run, wire::Millis};

use super::{
    customers::Affected,
    reading::{Gap, Reading, StepError},
    sample::is_even,
    view::Kind,
};
use crate::{
    format::{count, counted},
    reliability::series::Series,
};

pub const TREND_BARS: usize = 24;
const LONGEST_QUOTE: usize = 120;

/// A tool's error belongs to that tool. Any other is one cause, whichever step met it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CauseKey {
    Error { tool: Option<String>, pattern: String },
    Gap(Gap),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub key: CauseKey,
    /// The error of the latest run, or why there is none.
    pub example: String,
    /// The tool, or the steps that met the error.
    pub sources: BTreeSet<String>,
    /// Places in the list, ascending.
    pub runs: Vec<usize>,
    /// More than the runs where one run called a tool several times.
    pub errors: usize,
    pub customers: usize,
    /// When the first and the last of its runs started.
    pub seen: Option<(Millis, Millis)>,
    pub revisions: BTreeSet<u32>,
    /// Runs in equal parts of the window.
    pub trend: [u32; TREND_BARS],
}

/// Most runs first, and the rows with no error last. `readings` has an entry for each run, `None` until it is read.
pub fn group(runs: &[Run], readings: &[Option<Reading>], window: Window) -> Vec<Cause> {
    let mut causes = Vec::new();
    let mut indexes = HashMap::new();
    for (place, reading) in readings.iter().enumerate() {
        let mut add = |key: CauseKey, example: &str, source: Option<&String>| {
            let index = *indexes.entry(key).or_insert_with_key(|key: &CauseKey| {
                causes.push(Cause::new(key.clone(), example));
                causes.len() - 1
            });
            let Some(cause) = causes.get_mut(index) else { return };
            cause.errors += 1;
            cause.sources.extend(source.cloned());
            if cause.runs.last() != Some(&place) {
                cause.runs.push(place);
            }
        };
        match reading {
            Some(Reading::Errors(errors)) => {
                errors.iter().for_each(|error| add(CauseKey::of(error), &error.example, Some(&error.source)));
            }
            Some(Reading::Gap(gap)) => add(CauseKey::Gap(*gap), gap.label(), None),
            None => {}
        }
    }
    let causes = causes.into_iter().map(|cause| cause.described(runs, window));
    // The sort is stable, so among equals the cause that was seen last comes first.
    causes.in_order_of(|cause| (cause.is_gap(), Reverse(cause.runs.len())))
}

impl CauseKey {
    fn of(error: &StepError) -> Self {
        Self::Error { tool: error.is_tool.then(|| error.source.clone()), pattern: error.pattern.clone() }
    }
}

impl Cause {
    fn new(key: CauseKey, example: &str) -> Self {
        Self {
            key,
            example: if example.is_empty() { "The tool failed and gave no error text" } else { example }.to_owned(),
            sources: BTreeSet::new(),
            runs: Vec::new(),
            errors: 0,
            customers: 0,
            seen: None,
            revisions: BTreeSet::new(),
            trend: [0; TREND_BARS],
        }
    }

    fn described(mut self, listed: &[Run], window: Window) -> Self {
        let mut customers: HashSet<&Id> = HashSet::new();
        for run in self.runs.iter().filter_map(|place| listed.get(*place)) {
            customers.extend(run.customers());
            self.revisions.extend(run.agent_revision);
            let Some(at) = run.start_time else { continue };
            self.seen = Some(self.seen.map_or((at, at), |(first, last)| (first.min(at), last.max(at))));
            let share = at.saturating_sub(window.from) as f64 / window.length() as f64;
            if let Some(bar) = self.trend.get_mut(((share * TREND_BARS as f64) as usize).min(TREND_BARS - 1)) {
                *bar += 1;
            }
        }
        self.customers = customers.len();
        self
    }

    pub fn is_gap(&self) -> bool {
        matches!(self.key, CauseKey::Gap(_))
    }

    /// `Tool: crm.refund`, `Steps: Choose tools, Write the answer`
    pub fn source_label(&self) -> Option<String> {
        let noun = match (&self.key, self.sources.len()) {
            (CauseKey::Gap(_), _) => return None,
            (CauseKey::Error { tool: Some(_), .. }, _) => "Tool",
            (_, 1) => "Step",
            _ => "Steps",
        };
        Some(format!("{noun}: {}", Vec::from_iter(self.sources.iter().map(String::as_str)).join(", ")))
    }
}

/// The sentence that the page opens with. It speaks of a cause only for the runs whose traces were read.
pub fn headline(kind: Kind, coverage: Coverage, affected: &Affected, causes: &[Cause]) -> String {
    let Coverage { listed, read, is_list_whole, .. } = coverage;
    let runs = format!("{}{}", if is_list_whole { "" } else { "At least " }, counted(listed, "run"));
    let fault = if kind == Kind::Runs { "failed" } else { "had a tool error" };
    let customers = match affected.customers.len() {
        0 => format!("{} had a customer", if is_list_whole { "none" } else { "none of these" }),
        1 => "1 customer was affected".into(),
        several => format!("{} were affected", counted(several, "customer")),
    };
    let named = |cause: &Cause| excerpt_of(cause.example.lines().next().unwrap_or_default(), LONGEST_QUOTE);
    let top = match causes {
        [first, ..] if first.is_gap() => String::new(),
        [first, ..] if first.runs.len() == listed => format!(" The cause is “{}”", named(first)),
        [first, second, ..] if first.runs.len() == second.runs.len() => String::new(),
        [first, ..] if read == listed => format!(" The commonest cause is “{}”", named(first)),
        [first, ..] => format!(" The commonest cause among the {} read is “{}”", count(read as u64), named(first)),
        [] => String::new(),
    };
    format!("{runs} {fault}, and {customers}.{top}")
}

/// How much of a window's failures the page knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    pub listed: usize,
    pub is_list_whole: bool,
    /// How many traces were read.
    pub read: usize,
    pub is_sample_even: bool,
}

impl Coverage {
    pub fn of(readings: &[Option<Reading>], extent: Extent) -> Self {
        Self {
            listed: readings.len(),
            is_list_whole: extent == Extent::Whole,
            read: readings.iter().flatten().count(),
            is_sample_even: is_even(readings),
        }
    }

    /// `Read 200 of 3,000 traces.`, with what that means for the counts.
    pub fn of_traces(self) -> String {
        let progress = format!("Read {} of {}", count(self.read as u64), counted(self.listed, "trace"));
        if self.read == self.listed || self.read == 0 {
            return format!("{progress}.");
        }
        let spread = if self.is_sample_even { ", spread evenly over the list" } else { "" };
        format!("{progress}{spread}. The numbers below count only these runs.")
    }

    /// What has to stand beside a count of customers. `None` for a whole list.
    pub fn of_customers(self) -> Option<String> {
        let listed = counted(self.listed, "run");
        (!self.is_list_whole).then(|| format!("There are too many to list, so only the latest {listed} are counted."))
    }
}

/// A title and an explanation for a list with no runs. `series` is the chart's own for the window, if it was read.
pub fn absence(kind: Kind, series: Option<&Series>) -> (&'static str, &'static str) {
    let has = |is_summarized: bool| {
        series.is_some_and(|series| {
            series.slots.iter().any(|slot| slot.summarized == is_summarized && slot.failures.runs > 0)
        })
    };
    match kind {
        Kind::Runs => ("No failed runs to list", "Pick another window, or look at tool errors."),
        Kind::Tools if series.is_none() => ("No tool errors to list", "Runs that have aged out cannot be listed."),
        Kind::Tools if has(true) && has(false) => (
            "No tool errors among the runs that are kept",
            "The older runs of this window have aged out, so their tool errors are not known.",
        ),
        Kind::Tools if has(true) => (
            "The runs of this window have aged out",
            "Only their counts remain, so their tool errors are not known. Pick a later window.",
        ),
        Kind::Tools => ("No tool errors in this window", "No tool step failed in a run that completed."),
    }
}

/// Says why the list and the chart's `charted` errors disagree, if they do.
pub fn disagreement(listed: usize, charted: u64, has_summarized_buckets: bool) -> Option<String> {
    let why = match (listed as u64).cmp(&charted) {
        std::cmp::Ordering::Equal => return None,
        std::cmp::Ordering::Less if has_summarized_buckets => {
            "Fruxon has kept only the totals of the older runs, so those cannot be listed."
        }
        std::cmp::Ordering::Less => {
            "The chart may also count cancelled runs, old runs that Fruxon no longer lists, or runs just outside the window."
        }
        std::cmp::Ordering::Greater => {
            "The chart may lag behind, and does not count messages that the agent chose to ignore."
        }
    };
    let charted = counted(charted as usize, "error");
    Some(format!("The chart counts {charted}, and {} can be listed. {why}", Kind::Runs.counted(listed)))
}
