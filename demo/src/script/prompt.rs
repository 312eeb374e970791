//! How the script reads a prompt: it only looks for phrases.

/// The note that tells the reader which phrases matter. It must not set them off itself.
const NOTE_START: &str = "[Demo:";

pub struct Prompt {
    words: String,
}

impl Prompt {
    pub fn read(text: &str) -> Self {
        let (before, rest) = text.split_once(NOTE_START).unwrap_or((text, ""));
        let after = rest.split_once(']').map_or(rest, |(_, after)| after);
        Self { words: words(&format!("{before} {after}")) }
    }

    /// Case, punctuation and spacing do not count, so `60 day` is found in `a **60-Day** window`, but not in `160
    /// days`.
    pub fn says(&self, phrase: &str) -> bool {
        self.words.contains(&words(phrase))
    }
}

fn words(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).collect::<String>().to_lowercase()
}
