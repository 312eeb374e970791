//! Finding text in the loaded rows, whatever its letter case.

use std::ops::Range;

use super::rows::Rows;
use crate::api::ids::MessageId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub needle: String,
    /// Newest first.
    pub hits: Vec<MessageId>,
    pub searched: usize,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { needle: folded(typed.trim()), ..Self::default() }
    }

    /// Searches the older rows that were loaded since the last call.
    pub fn catch_up(&mut self, rows: &Rows) {
        if !self.needle.is_empty() {
            let unsearched = rows.iter().take(rows.len().saturating_sub(self.searched)).rev();
            self.hits.extend(unsearched.filter(|row| folded(&row.text).contains(&self.needle)).map(|row| row.id));
            self.searched = rows.len();
        }
    }
}

/// Lower case that keeps each character's length in bytes, so that a place in it is a place in the text.
pub fn folded(text: &str) -> String {
    let fold = |character: char| match character {
        'ς' => 'σ',
        _ => character
            .to_lowercase()
            .next()
            .filter(|lower| lower.len_utf8() == character.len_utf8())
            .unwrap_or(character),
    };
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(fold).collect() }
}

/// `text` in pieces, each with whether it matches a [`Search`]'s needle.
pub fn highlighted<'a>(text: &'a str, needle: &str) -> Vec<(&'a str, bool)> {
    if needle.is_empty() {
        return vec![(text, false)];
    }
    let mut ranges: Vec<(Range<usize>, bool)> = Vec::new();
    let mut end = 0;
    for (start, _) in folded(text).match_indices(needle) {
        ranges.extend([(end..start, false), (start..start + needle.len(), true)]);
        end = start + needle.len();
    }
    ranges.push((end..text.len(), false));
    ranges
        .into_iter()
        .filter(|(range, _)| !range.is_empty())
        .filter_map(|(range, hit)| Some((text.get(range)?, hit)))
        .collect()
}
