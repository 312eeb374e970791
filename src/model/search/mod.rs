//! Searches that the API answers only in part, and what the page has to say about them.

pub mod conversations;
pub mod customers;
pub mod runs;

use itertools::Itertools;

/// What was typed, without what people put around a reference: `#LF-44282`, `"LF-44282"` or `LF-44282.`. The API looks
/// for the very characters, and the rest still finds every text that has them.
pub fn search_words(typed: &str) -> String {
    let words = typed.split_whitespace().join(" ");
    let bare =
        words.trim_start_matches(['#', '"', '“', '\'', ' ']).trim_end_matches(['"', '”', '\'', '.', ',', '?', ' ']);
    if bare.is_empty() { words } else { bare.to_owned() }
}
