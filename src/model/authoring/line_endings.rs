//! A text box turns every line ending into LF. This gives the lines their own endings back.

use super::steps;

/// The text as a text box holds it.
pub fn as_typed(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `typed`, in which each line that `original` also has ends as it did there. A new line ends as its neighbour does.
pub fn restored(original: &str, typed: &str) -> String {
    if !original.contains('\r') {
        return typed.to_owned();
    }
    let (old_lines, endings) = lines_of(original);
    let new_lines: Vec<&str> = typed.split('\n').collect();
    let mut text = String::with_capacity(typed.len() + new_lines.len());
    for step in steps::between(&old_lines, &new_lines) {
        for (offset, index) in step.new.enumerate() {
            text.push_str(new_lines.get(index).unwrap_or(&""));
            if index + 1 == new_lines.len() {
                break;
            }
            let counterpart = step.old.start + offset.min(step.old.len().saturating_sub(1));
            let ending = *endings.get(counterpart).or(endings.last()).unwrap_or(&"\n");
            // A lone CR before an empty line's LF would read as one ending, and lose that line.
            text.push_str(if text.ends_with('\r') && ending == "\n" { "\r" } else { ending });
        }
    }
    text
}

/// The lines, and the ending of each but the last.
fn lines_of(text: &str) -> (Vec<&str>, Vec<&'static str>) {
    let mut lines = Vec::new();
    let mut endings = Vec::new();
    let mut rest = text;
    while let Some((line, after)) = rest.find(['\r', '\n']).and_then(|end| rest.split_at_checked(end)) {
        let ending = ["\r\n", "\r"].into_iter().find(|ending| after.starts_with(ending)).unwrap_or("\n");
        lines.push(line);
        endings.push(ending);
        rest = after.strip_prefix(ending).unwrap_or_default();
    }
    lines.push(rest);
    (lines, endings)
}
