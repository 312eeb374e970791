//! The incident note: what the failures page knows, as Markdown for a ticket.

use std::collections::HashMap;

use api::{agents::Deploy, ids::Id, runs::Run, wire::Millis};

use super::{
    causes::{Cause, Coverage},
    customers::Affected,
    view::{FailuresView, Kind},
};
use crate::{
    calendar::{Utc, moment, period},
    format::{count, counted, or_none, percent},
    reliability::{
        deploys::{self, Period},
        finding::Comparison,
        statistics::Failures,
    },
};

pub const MOST_NAMED_CUSTOMERS: usize = 10;
const MOST_CAUSES: usize = 20;

/// What the window's error rate is set against.
#[derive(Clone, Debug, PartialEq)]
pub enum RateBaseline {
    Deploy(Box<Comparison>),
    /// No deploy came shortly before these runs, so this is the period of the same length before the window.
    PreviousPeriod(Failures),
}

pub struct Note<'a> {
    pub agent: &'a str,
    pub view: FailuresView,
    /// The chart's counts for the window. Like the baseline, they are `None` where they could not be read.
    pub totals: Option<Failures>,
    pub baseline: Option<RateBaseline>,
    pub coverage: Coverage,
    /// Why the list may not be all there is.
    pub caveat: Option<String>,
    /// Each with the revision that it is new in.
    pub causes: &'a [(Cause, Option<u32>)],
    pub affected: &'a Affected,
    pub names: &'a HashMap<Id, String>,
    pub link: &'a str,
}

/// The deploy after which most of `runs` started, with its two sides.
pub fn deploy_behind(runs: &[Run], all: &[Deploy], now: Millis) -> Option<(Deploy, [Period; 2])> {
    let with_runs = |deploy: &Deploy| {
        let sides @ [_, after] = deploys::sides(deploy, all, now)?;
        let started = runs.iter().filter(|run| run.start_time.is_some_and(|at| after.window.contains(at))).count();
        (started > 0).then(|| (started, deploy.clone(), sides))
    };
    let (_, deploy, sides) = all.iter().filter_map(with_runs).max_by_key(|(started, ..)| *started)?;
    Some((deploy, sides))
}

impl Note<'_> {
    /// Times are in UTC, since the note's readers may be anywhere.
    pub fn markdown(&self) -> String {
        let FailuresView { kind, window, revision, origin } = self.view;
        let revision = revision.map_or("all revisions".into(), |number| format!("revision {number}"));
        let at_least = if self.coverage.is_list_whole { "" } else { "at least " };
        let cut = self.coverage.of_customers().map(|cut| format!(". {cut}")).unwrap_or_default();
        let mut lines = vec![
            format!("## {}: {at_least}{}\n", literal(self.agent), kind.counted(self.coverage.listed)),
            format!("- Window: {} ({}, {revision})", period(window, &Utc), origin.label().to_lowercase()),
        ];
        lines.extend(self.rates());
        lines.push(format!("- Affected: {}{cut}", self.affected.summary()));
        lines.push(format!("- Link: <{}>", self.link));
        lines.push(format!("\n### Causes\n\n{}", self.coverage.of_traces()));
        lines.extend(self.caveat.clone());
        lines.extend(self.cause_table());
        lines.extend(self.customer_list());
        lines.join("\n") + "\n"
    }

    fn rates(&self) -> Vec<String> {
        let in_window = self.totals.map_or("not known".into(), rate);
        let aside = if self.view.kind == Kind::Tools { "; runs with a tool error are not in it" } else { "" };
        let mut lines = vec![format!("- Error rate in the window: {in_window}{aside}")];
        match &self.baseline {
            Some(RateBaseline::Deploy(compared)) => {
                let Comparison { deploy, sides: [first, second], before, after } = &**compared;
                let side = |side: &Period| format!("revision {}, {}", side.revision, period(side.window, &Utc));
                lines.push(format!("- {}: {}", deploys::title(deploy), moment(deploy.created_at, &Utc)));
                lines.push(format!("  - Before: {}, {}", rate(*before), side(first)));
                lines.push(format!("  - After: {}, {}", rate(*after), side(second)));
                let verdict = compared.change().verdict.label();
                lines.push(format!("  - Verdict: {verdict}. This compares two periods, and does not prove a cause."));
            }
            Some(RateBaseline::PreviousPeriod(before)) => {
                lines.push(format!("- Error rate in the period before: {}", rate(*before)));
                lines.push("- Deploy: none in the week before these runs".into());
            }
            None => lines.push("- Deploy and earlier error rate: not known".into()),
        }
        lines
    }

    fn cause_table(&self) -> Vec<String> {
        if self.causes.is_empty() {
            return Vec::new();
        }
        let mut lines = vec!["\n| Cause | Where | Runs | Customers |\n|---|---|--:|--:|".to_owned()];
        for (cause, new_in) in self.causes.iter().take(MOST_CAUSES) {
            let novelty = new_in.map(|revision| format!(" (new in revision {revision})")).unwrap_or_default();
            let example = literal(&cause.example);
            let source = literal(&cause.source_label().unwrap_or_default());
            let [runs, customers] = [cause.runs.len(), cause.customers].map(|number| count(number as u64));
            lines.push(format!("| {example}{novelty} | {source} | {runs} | {customers} |"));
        }
        if let Some(rest @ [_, ..]) = self.causes.get(MOST_CAUSES..) {
            let runs: usize = rest.iter().map(|(cause, _)| cause.runs.len()).sum();
            lines.push(format!("| {} | | {} | |", counted(rest.len(), "more cause"), count(runs as u64)));
        }
        lines
    }

    fn customer_list(&self) -> Vec<String> {
        let customers = &self.affected.customers;
        if customers.is_empty() {
            return Vec::new();
        }
        let mut lines = vec!["\n### Customers\n".to_owned()];
        for hit in customers.iter().take(MOST_NAMED_CUSTOMERS) {
            let name = self.names.get(&hit.customer).cloned().unwrap_or_else(|| format!("Customer {}", hit.customer));
            let last = hit.last_at.map(|at| format!(", last on {}", moment(at, &Utc))).unwrap_or_default();
            lines.push(format!("- {}: {}{last}", literal(&name), counted(hit.runs, "run")));
        }
        if customers.len() > MOST_NAMED_CUSTOMERS {
            lines.push(format!("- and {} more", count((customers.len() - MOST_NAMED_CUSTOMERS) as u64)));
        }
        lines
    }
}

fn rate(failures: Failures) -> String {
    let share = or_none(failures.rate(), percent);
    format!("{share} ({} of {})", count(failures.errors), counted(failures.runs as usize, "run"))
}

/// Other people's text on one line, where it can be no markup, image or table border.
fn literal(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut escaped = String::new();
    let mut previous = ' ';
    // At the start of a list item, `1.` or `-` would begin another list.
    let mut at_start = true;
    for letter in line.chars() {
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '~' | '&' => true,
            '_' => !previous.is_alphanumeric(),
            '#' | '-' | '+' | '.' | ')' => at_start,
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(letter);
        previous = letter;
        at_start &= letter.is_ascii_digit();
    }
    escaped
}
