//! A word diff.

use super::{DiffKind, sequence};

/// Myers' work grows with the square of this.
pub const MOST_TOKENS: usize = 4_000;
/// Below this share of common text, a diff is confetti.
const LEAST_SHARED: f64 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub enum WordDiff {
    Identical,
    Pieces(Vec<(DiffKind, String)>),
    LittleInCommon,
    TooLong,
}

/// `split` gives a text's first words, spaces and signs, as many as it is asked for.
pub fn diff(old: &str, new: &str, split: fn(&str, usize) -> Vec<String>) -> WordDiff {
    if old == new {
        return WordDiff::Identical;
    }
    let [old_tokens, new_tokens] = [old, new].map(|text| split(text, MOST_TOKENS + 1));
    if old_tokens.len().max(new_tokens.len()) > MOST_TOKENS {
        return WordDiff::TooLong;
    }
    let mut pieces = Pieces::default();
    for (change, range) in sequence::steps(&old_tokens, &new_tokens) {
        let tokens = if change == DiffKind::Removed { &old_tokens } else { &new_tokens };
        pieces.add(change, &tokens.get(range).unwrap_or_default().concat());
    }
    pieces.flush();
    let letters = |text: &str| text.chars().filter(|character| !character.is_whitespace()).count() as f64;
    let shared: f64 =
        pieces.done.iter().filter(|(change, _)| *change == DiffKind::Same).map(|(_, text)| letters(text)).sum();
    if 2.0 * shared < LEAST_SHARED * (letters(old) + letters(new)) {
        return WordDiff::LittleInCommon;
    }
    WordDiff::Pieces(pieces.done)
}

/// Joins changes that only a space parts, so that a rewritten phrase reads as one removal and one addition.
#[derive(Default)]
struct Pieces {
    done: Vec<(DiffKind, String)>,
    removed: String,
    added: String,
    space: String,
}

impl Pieces {
    fn add(&mut self, change: DiffKind, text: &str) {
        let in_a_change = !self.removed.is_empty() || !self.added.is_empty();
        if change == DiffKind::Same && text == " " && in_a_change && self.space.is_empty() {
            self.space = text.into();
        } else if change == DiffKind::Same {
            self.flush();
            self.keep(text);
        } else {
            let space = std::mem::take(&mut self.space);
            self.removed.push_str(&space);
            self.added.push_str(&space);
            if change == DiffKind::Removed { &mut self.removed } else { &mut self.added }.push_str(text);
        }
    }

    fn keep(&mut self, text: &str) {
        match self.done.last_mut() {
            Some((DiffKind::Same, before)) => before.push_str(text),
            _ if text.is_empty() => {}
            _ => self.done.push((DiffKind::Same, text.into())),
        }
    }

    fn flush(&mut self) {
        let [removed, added, space] = [&mut self.removed, &mut self.added, &mut self.space].map(std::mem::take);
        // A space at the edge of both is no part of the change.
        let (before, removed, added) = match removed.strip_prefix(' ').zip(added.strip_prefix(' ')) {
            Some((removed, added)) => (" ", removed, added),
            None => ("", removed.as_str(), added.as_str()),
        };
        let (after, removed, added) = match removed.strip_suffix(' ').zip(added.strip_suffix(' ')) {
            Some((removed, added)) => (" ", removed, added),
            None => ("", removed, added),
        };
        self.keep(before);
        let changes = [(DiffKind::Removed, removed), (DiffKind::Added, added)];
        self.done.extend(
            changes.into_iter().filter(|(_, text)| !text.is_empty()).map(|(change, text)| (change, text.into())),
        );
        self.keep(after);
        self.keep(&space);
    }
}
