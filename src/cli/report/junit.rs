//! The report as JUnit XML. It has a failure or an error exactly when the exit code is not 0.

use std::io::{self, Write};

use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Detail, Entry, Grade, JobReport};
use crate::output::Output;

pub fn write(report: &JobReport, output: &Output, file: &mut dyn Write) -> io::Result<()> {
    let name = format!("retake {}", report.command);
    let mut junit = Report::new(&name);
    for (agent, entries) in &report.entries.iter().chunk_by(|entry| &entry.agent) {
        let mut suite = TestSuite::new(output.safe(agent));
        suite.add_test_cases(entries.map(|entry| test_case(entry, output)));
        junit.add_test_suite(suite);
    }
    // A job that stopped early has errors already, in the entries that it did not finish.
    let is_told = report.entries.iter().any(|entry| entry.grade == Grade::Unknown);
    let troubles = [report.ending.left_behind.clone(), if is_told { Vec::new() } else { report.doubts() }].concat();
    if !troubles.is_empty() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(output.safe(&troubles.join(" ")));
        let mut suite = TestSuite::new(&name);
        suite.add_test_case(TestCase::new("The job ends cleanly", status));
        junit.add_test_suite(suite);
    }
    junit.serialize(file).map_err(io::Error::other)
}

fn test_case(entry: &Entry, output: &Output) -> TestCase {
    let mut status = match entry.grade {
        Grade::Good => TestCaseStatus::success(),
        Grade::Tolerated => TestCaseStatus::skipped(),
        Grade::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Grade::Unknown => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let message = [entry.label, &entry.message].into_iter().filter(|part| !part.is_empty()).join(". ");
    let details = output.safe(&entry.details.iter().map(Detail::columns).map(|(start, rest)| start + rest).join("\n"));
    status.set_type(entry.label).set_message(output.safe(&message)).set_description(&details);
    let mut case = TestCase::new(output.safe(&entry.name), status);
    case.set_classname(output.safe(&entry.agent));
    if entry.grade == Grade::Good && !details.is_empty() {
        case.set_system_out(details);
    }
    case
}
