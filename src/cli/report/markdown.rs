//! The browser's Markdown report, with what only a job can add, at a length that a pull request takes.

use std::io::{self, Write};

use model::quoting::fence;

use super::JobReport;
use crate::output::Output;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const CUT: &str = "*Parts of this report are left out, to fit a comment. `--json` has all results.*";

pub fn write(report: &JobReport, output: &Output, file: &mut dyn Write) -> io::Result<()> {
    let ending = &report.ending;
    let sections =
        [("Left behind", &ending.left_behind), ("Not a clean end", &ending.doubts), ("Warning", &ending.warnings)];
    let sections = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
    let about_the_job: Vec<String> =
        sections.map(|(title, lines)| format!("**{title}:**\n\n{}", fence(&lines.join("\n")))).collect();
    let parts = (report.markdown)();
    let (title, rest) = parts.split_at(parts.len().min(1));

    let mut text = String::new();
    let mut is_cut = false;
    for part in title.iter().chain(&about_the_job).chain(rest) {
        let fits = text.len() + part.len() <= MOST_BYTES;
        is_cut |= !fits;
        if fits {
            text += &format!("{part}\n\n");
        } else if part.len() <= MOST_BYTES / 2 {
            // One huge block is only skipped. Otherwise the report is full.
            break;
        }
    }
    writeln!(file, "{}", output.safe((text + if is_cut { CUT } else { "" }).trim_end()))
}
