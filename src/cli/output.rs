//! The one way to the terminal and the log. Results go to standard output, and all else to standard error.

use std::io::{Write, stderr, stdout};

use console::Style;
use model::quoting::inert;

/// A shorter token, such as the demo's, is a word that the output has for other reasons.
const SHORTEST_SECRET: usize = 8;

#[derive(Clone)]
pub struct Output {
    secret: Option<String>,
}

impl Output {
    /// A server may repeat the token in an error.
    pub fn hiding(token: Option<&str>) -> Self {
        Self { secret: token.filter(|token| token.len() >= SHORTEST_SECRET).map(str::to_owned) }
    }

    pub fn without_the_token(&self, text: &str) -> String {
        self.secret.as_ref().map_or_else(|| text.to_owned(), |secret| text.replace(secret, "[token]"))
    }

    /// As it may stand in a log or a report.
    pub fn safe(&self, text: &str) -> String {
        inert(&self.without_the_token(text))
    }

    /// One line of results, in pieces that each have a style.
    pub fn styled(&self, pieces: &[(&str, Style)]) {
        self.write(stdout(), pieces);
    }

    pub fn line(&self, text: &str) {
        self.styled(&[(text, Style::new())]);
    }

    pub fn status(&self, text: &str) {
        self.write(stderr(), &[(text, Style::new().for_stderr().dim())]);
    }

    pub fn warning(&self, text: &str) {
        self.write(stderr(), &[("warning: ", Style::new().for_stderr().yellow().bold()), (text, Style::new())]);
    }

    pub fn error(&self, text: &str) {
        self.write(stderr(), &[("error: ", Style::new().for_stderr().red().bold()), (text, Style::new())]);
    }

    /// It writes one line whatever the text holds, so nobody's words can pose as a line of Retake's.
    fn write(&self, mut stream: impl Write, pieces: &[(&str, Style)]) {
        let shown = |(text, style): &(&str, Style)| style.apply_to(self.safe(text).replace('\n', " ")).to_string();
        // A closed pipe must not end the clean-up.
        let _ = writeln!(stream, "{}", pieces.iter().map(shown).collect::<String>());
    }
}
