//! Other people's text inside Markdown that Retake writes. Quoted this way, it cannot become markup.

/// More backticks than any run of them in `text`, so that the text cannot close its own quotation.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

pub fn fence(text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

/// On one line.
pub fn span(text: &str) -> String {
    let ticks = backticks(text, 1);
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", text.replace(['\n', '\r'], " "))
}
