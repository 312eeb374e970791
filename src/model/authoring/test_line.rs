//! The line in a revision's comment that tells how it was tested. Unlike browser storage, it reaches everyone.

use itertools::Itertools;

use crate::{backtest::BacktestSummary, cases::Summary};

const START: &str = "Tested: ";
/// A comment is shown on one line in menus and on charts.
const SEPARATOR: &str = " · ";

/// `11 of 12 cases pass, 1 regressed; 1 of 1 fork passes`. It is `None` while nothing has a verdict.
pub fn results(cases: Option<&Summary>, forks: &Summary) -> Option<String> {
    let parts = [cases.and_then(|cases| cases.in_brief("case")), forks.in_brief("fork")];
    Some(parts.into_iter().flatten().join("; ")).filter(|results| !results.is_empty())
}

pub fn line(cases: Option<&Summary>, forks: &Summary, backtest: Option<&BacktestSummary>) -> Option<String> {
    let all = results(cases, forks).into_iter().chain(backtest.and_then(BacktestSummary::in_brief)).join("; ");
    (!all.is_empty()).then(|| format!("{START}{all}"))
}

/// The comment's own words, and its line about tests.
pub fn split(comment: &str) -> (&str, Option<&str>) {
    let starts_with_a_count = |at: &usize| {
        comment.get(at + START.len()..).is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    let start = comment.rmatch_indices(START).map(|(at, _)| at).find(starts_with_a_count);
    match start.and_then(|at| comment.split_at_checked(at)) {
        Some((words, line)) => (words.strip_suffix(SEPARATOR).unwrap_or(words).trim_end(), Some(line.trim_end())),
        None => (comment, None),
    }
}

pub fn added_to(comment: &str, line: &str) -> String {
    let words = comment.trim().strip_suffix(line).unwrap_or(comment).trim();
    if words.is_empty() { line.to_owned() } else { format!("{words}{SEPARATOR}{line}") }
}

pub fn tells_of_a_regression(line: &str) -> bool {
    let is_some = |count: &str| count.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
    line.split_whitespace().tuple_windows().any(|(count, word)| word.starts_with("regressed") && is_some(count))
}
