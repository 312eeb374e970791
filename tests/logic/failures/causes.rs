//! Grouping, and what is said about its counts.

use api::reliability::Window;
use model::failures::{
    causes::{Coverage, absence, disagreement, group, headline},
    customers::Affected,
    reading::{Gap, Reading},
    view::Kind,
};
use proptest::prelude::*;
use serde_json::json;

use super::{failed_with, read, run, tool};
use crate::seeded;

const WINDOW: Window = Window { from: 0, to: 240 };

#[test]
fn a_cause_has_a_real_example_and_the_facts_of_its_runs() {
    let runs = [run(239, 6, &["ida"]), run(100, 5, &[]), run(15, 5, &["ida"]), run(10, 5, &["tom"])];
    let long = |tokens: &str| failed_with(&format!("Prompt is too long: {tokens} tokens"));
    let causes = group(&runs, &[long("213,402"), failed_with("No answer"), long("207,118"), long("9")], WINDOW);
    let [top, other] = causes.as_slice() else { panic!("{causes:?}") };
    assert_eq!((top.example.as_str(), &top.runs), ("Prompt is too long: 213,402 tokens", &vec![0, 2, 3]));
    assert_eq!((top.customers, top.seen, Vec::from_iter(top.revisions.clone())), (2, Some((10, 239)), vec![5, 6]));
    assert_eq!((top.trend[1], top.trend[23], top.source_label().unwrap().as_str()), (2, 1, "Step: Answer"));
    assert_eq!((other.runs.len(), other.customers), (1, 0));
}

#[test]
fn traces_with_no_cause_get_rows_of_their_own_below_the_rest() {
    let gap = |gap| Some(Reading::Gap(gap));
    let readings = [gap(Gap::NotFound), gap(Gap::NotFound), gap(Gap::Forbidden), None, failed_with("No answer")];
    let causes = group(&vec![run(1, 1, &[]); 5], &readings, WINDOW);
    let rows: Vec<_> = causes.iter().map(|cause| (cause.example.as_str(), cause.runs.len())).collect();
    assert_eq!(rows, [("No answer", 1), ("The trace was not found", 2), ("Access to the trace was refused", 1)]);
}

#[test]
fn a_run_counts_once_for_a_tool_error_however_often_it_met_it() {
    let calls =
        json!([tool("book", "No seats on LX1"), tool("book", "No seats on LX2"), tool("move", "No seats on LX1")]);
    let causes = group(&[run(1, 1, &[])], &[Some(read(Kind::Tools, calls))], WINDOW);
    let mut rows: Vec<_> = causes.iter().map(|one| (one.source_label().unwrap(), one.runs.len(), one.errors)).collect();
    rows.sort();
    assert_eq!(rows, [("Tool: crm.book".into(), 1, 2), ("Tool: crm.move".into(), 1, 1)]);
}

#[test]
fn the_headline_claims_a_cause_only_for_what_was_read() {
    let runs = [run(3, 1, &["ida"]), run(2, 1, &["ida"]), run(1, 1, &[])];
    let said = |third: Option<Reading>| {
        let readings = [failed_with("Too long"), failed_with("Too long"), third];
        let read = readings.iter().flatten().count();
        headline(Kind::Runs, coverage(read, 3), &Affected::of(&runs), &group(&runs, &readings, WINDOW))
    };
    let start = "3 runs failed, and 1 customer was affected.";
    assert_eq!(said(None), format!("{start} The commonest cause among the 2 read is “Too long”"));
    assert_eq!(said(failed_with("No answer")), format!("{start} The commonest cause is “Too long”"));
    assert_eq!(said(failed_with("Too long")), format!("{start} The cause is “Too long”"));
}

#[test]
fn a_sample_is_called_one() {
    assert!(coverage(200, 3_000).of_traces().starts_with("Read 200 of 3,000 traces, spread evenly"));
    assert!(coverage(200, 3_000).of_traces().contains("count only these runs"));
    assert_eq!(coverage(109, 109).of_traces(), "Read 109 of 109 traces.");
    assert!(!Coverage { is_sample_even: false, ..coverage(90, 3_000) }.of_traces().contains("evenly"));
}

#[test]
fn where_chart_and_list_differ_both_counts_are_given() {
    let said = disagreement(25, 40, true).unwrap();
    assert!(said.starts_with("The chart counts 40 errors, and 25 failed runs can be listed. Fruxon has kept only"));
    assert!(disagreement(41, 40, false).unwrap().contains("chose to ignore"));
    assert_eq!(disagreement(40, 40, true), None);
}

proptest! {
    #![proptest_config(seeded::cases(64))]

    #[test]
    fn the_rows_add_up_to_the_traces_that_were_read(kinds in prop::collection::vec(0..6_u8, 0..60)) {
        let readings: Vec<_> = kinds.iter().enumerate().map(|(place, kind)| match kind {
            0 => None,
            1 => Some(Reading::Gap(Gap::NoErrorText)),
            _ => failed_with(&format!("Provider answered 50{kind} after {place} ms")),
        }).collect();
        let runs: Vec<_> = (0..kinds.len()).map(|place| run(place as i64 * 5 - 20, 1, &[])).collect();
        let causes = group(&runs, &readings, WINDOW);
        let read = readings.iter().flatten().count();
        prop_assert!(causes.len() <= 5);
        prop_assert_eq!(causes.iter().map(|cause| cause.runs.len()).sum::<usize>(), read);
        prop_assert_eq!(causes.iter().flat_map(|cause| cause.trend).sum::<u32>() as usize, read);
    }
}

fn coverage(read: usize, listed: usize) -> Coverage {
    Coverage { listed, is_list_whole: true, read, is_sample_even: true }
}

#[test]
fn runs_that_have_aged_out_are_not_said_to_have_had_no_tool_error() {
    use api::reliability::{Interval, Point};
    use model::calendar::DAY;

    use crate::samples::{point, series};
    let said = |summarized: [bool; 2]| {
        let points = (0..).zip(summarized).map(|(day, summarized)| Point { summarized, ..point(day * DAY, 9, 0, 1.0) });
        absence(Kind::Tools, Some(&series(Interval::Day, Window { from: 0, to: 2 * DAY }, points.collect())))
    };
    assert_eq!(said([true, true]).0, "The runs of this window have aged out");
    assert!(said([true, false]).1.contains("older runs of this window have aged out"));
    assert!(said([false, false]).1.starts_with("No tool step failed"));
    assert!(!absence(Kind::Tools, None).1.starts_with("No tool step failed"));
}
