//! Other people's text inside what Retake writes. Quoted this way, it cannot become markup or a command.

/// More backticks than any run of them in `text`, so that the text cannot close its own quotation.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

pub fn fence(text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

/// For plain text, where nothing is markup.
pub fn in_quotes(text: &str) -> String {
    format!("“{text}”")
}

/// On one line.
pub fn span(text: &str) -> String {
    let ticks = backticks(text, 1);
    let padding = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", text.replace(['\n', '\r'], " "))
}

/// For a terminal, a CI log or an XML file. A character that could steer one is replaced and never dropped, so that
/// its neighbours cannot join up to end a quotation.
pub fn inert(text: &str) -> String {
    let shown = |character: char| match character {
        '\n' | '\t' => character,
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let text: String = text.replace("\r\n", "\n").chars().map(shown).collect();
    // These begin a command to the runners of GitHub, Azure and TeamCity.
    text.replace("::", "∷").replace("##[", "## [").replace("##vso[", "## vso[").replace("##teamcity[", "## teamcity[")
}
