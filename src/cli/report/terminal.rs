//! The report for a person: each result that needs a look, and one last line.

use console::Style;

use super::{Entry, Grade, JobReport};
use crate::{exit::Exit, job::JobEnding, output::Output};

pub fn print(report: &JobReport, output: &Output) {
    report.entries.iter().filter(|entry| !entry.details.is_empty()).for_each(|entry| print_entry(entry, output));
    output.line("");
    if let Some(coverage) = &report.coverage {
        output.styled(&[(coverage, Style::new().dim())]);
    }
    for doubt in report.doubts() {
        output.styled(&[(&doubt, Style::new().yellow())]);
    }
    print_what_is_left(&report.ending, output);
    let style = match report.exit() {
        Exit::Passed => Style::new().green(),
        Exit::CannotTell => Style::new().yellow(),
        Exit::Failed | Exit::NotStarted | Exit::LeftBehind => Style::new().red(),
    };
    output.styled(&[(&report.last_line(), style.bold())]);
}

pub fn print_what_is_left(ending: &JobEnding, output: &Output) {
    for left in &ending.left_behind {
        output.styled(&[("Left behind: ", Style::new().red().bold()), (left, Style::new())]);
    }
}

fn print_entry(entry: &Entry, output: &Output) {
    let style = match entry.grade {
        Grade::Good => Style::new().green(),
        Grade::Tolerated | Grade::Unknown => Style::new().yellow(),
        Grade::Failed => Style::new().red(),
    };
    let message = if entry.message.is_empty() { String::new() } else { format!("  {}", entry.message) };
    output.line("");
    output.styled(&[
        (entry.label, style.bold()),
        (&format!("  {}", entry.name), Style::new().bold()),
        (&message, Style::new().dim()),
    ]);
    for (start, rest) in entry.details.iter().map(|detail| detail.columns()) {
        output
            .styled(&[(&start, if rest.is_empty() { Style::new() } else { Style::new().dim() }), (rest, Style::new())]);
    }
}
