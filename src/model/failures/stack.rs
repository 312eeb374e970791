//! An error without its stack trace. Different faults share their frames, and Python names the fault last.

use itertools::Itertools;

const PYTHON_HEADING: &str = "Traceback (most recent call last):";

pub fn without_frames(error: &str) -> String {
    // A trace that was quoted in JSON has its line breaks escaped.
    let unescaped = error.contains(PYTHON_HEADING).then(|| error.replace("\\n", "\n"));
    let said = match unescaped.as_deref().and_then(|text| text.rsplit_once(PYTHON_HEADING)) {
        // Of chained exceptions, the last one ended the run.
        Some((_, trace)) => trace.lines().skip_while(|line| line.is_empty() || is_indented(line)).join("\n"),
        None => error.lines().filter(|line| !is_frame(line)).join("\n"),
    };
    if said.trim().is_empty() { error.to_owned() } else { said.trim().to_owned() }
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

/// As JavaScript, Java and .NET write one.
fn is_frame(line: &str) -> bool {
    is_indented(line) && ["at ", "... ", "--- End of"].iter().any(|start| line.trim_start().starts_with(start))
}
