//! A regular expression. The engine does not backtrack, so its time grows with the text's length alone.

use api::excerpt::excerpt;
use regex_lite::{Regex, RegexBuilder};

const MOST_CHARACTERS: usize = 500;
/// Bounds what a count such as `{1000}` unfolds to. A compiled step is four words wide, so this is about 1,000 steps in
/// the browser and natively alike.
const MOST_COMPILED_BYTES: usize = 4_000 * size_of::<usize>();

pub(super) struct Pattern(Regex);

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(format!("A pattern can have {MOST_CHARACTERS} characters at most"));
        }
        let compiled = RegexBuilder::new(pattern).size_limit(MOST_COMPILED_BYTES).build();
        compiled.map(Self).map_err(|error| format!("The pattern “{}” cannot be used: {error}", excerpt(pattern)))
    }

    pub fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.0.find(text).map(|found| found.as_str())
    }
}
