//! A word diff of two long texts, with what did not change folded away.
//!
//! Lines are compared first, and words only inside the lines that differ, which keeps a large prompt quick.

use std::collections::HashSet;

use super::steps::{self, joined};

/// How much stays in view on each side of a change.
const CONTEXT_LINES: usize = 2;
const CONTEXT_BYTES: usize = 240;
/// Less than this is quicker to read than to unfold.
const LEAST_FOLDED_BYTES: usize = 160;
/// Below this share of common text, matching words are chance, and marking them hides what was written.
const LEAST_SHARED: f64 = 0.3;
/// Lining up more words than this takes long where few agree, so a quick look at their phrases comes first.
const MOST_WORDS_TO_TRY: usize = 4_000;
const PHRASE_WORDS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Same(String),
    /// Unchanged, and far from any change.
    Folded(String),
    /// Either side may be empty.
    Changed {
        removed: String,
        added: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextDiff {
    pub pieces: Vec<Piece>,
}

impl TextDiff {
    pub fn between(old: &str, new: &str) -> Self {
        let [old_lines, new_lines] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let mut diff = Self::default();
        for step in steps::between(&old_lines, &new_lines) {
            if step.is_same {
                diff.keep(&joined(&new_lines, step.new));
            } else {
                diff.compare_words(joined(&old_lines, step.old), joined(&new_lines, step.new));
            }
        }
        diff.folded()
    }

    /// In how many places the texts differ.
    pub fn places(&self) -> usize {
        self.pieces.iter().filter(|piece| matches!(piece, Piece::Changed { .. })).count()
    }

    fn compare_words(&mut self, old: String, new: String) {
        let old_words = words(&old);
        let new_words = words(&new);
        if old_words.len() + new_words.len() > MOST_WORDS_TO_TRY && share_few_phrases(&old_words, &new_words) {
            return self.change(old, new);
        }
        let steps = steps::between(&old_words, &new_words);
        let ink = |words: &[&str]| words.iter().map(|word| word.trim().len()).sum::<usize>() as f64;
        let same_steps = steps.iter().filter(|step| step.is_same);
        let shared: f64 = same_steps.map(|step| ink(new_words.get(step.new.clone()).unwrap_or_default())).sum();
        if shared < LEAST_SHARED * ink(&old_words).min(ink(&new_words)) {
            return self.change(old, new);
        }
        for step in steps {
            if step.is_same {
                self.keep(&joined(&new_words, step.new));
            } else {
                self.change(joined(&old_words, step.old), joined(&new_words, step.new));
            }
        }
    }

    fn keep(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Same(before)) => before.push_str(text),
            _ => self.pieces.push(Piece::Same(text.to_owned())),
        }
    }

    /// Changes that only a space parts are joined, so that a rewritten phrase reads as one.
    fn change(&mut self, old: String, new: String) {
        if let [.., Piece::Changed { removed, added }, Piece::Same(gap)] = self.pieces.as_mut_slice()
            && gap == " "
        {
            removed.extend([" ", &old]);
            added.extend([" ", &new]);
            self.pieces.pop();
            return;
        }
        self.pieces.push(Piece::Changed { removed: old, added: new });
    }

    fn folded(self) -> Self {
        let count = self.pieces.len();
        let mut pieces = Vec::with_capacity(count);
        for (index, piece) in self.pieces.into_iter().enumerate() {
            match piece {
                Piece::Same(text) => pieces.extend(fold(&text, index > 0, index + 1 < count)),
                other => pieces.push(other),
            }
        }
        Self { pieces }
    }
}

fn share_few_phrases(old: &[&str], new: &[&str]) -> bool {
    let [old, new] = [old, new].map(|words| words.iter().filter(|word| !word.trim().is_empty()).collect::<Vec<_>>());
    let old_phrases: HashSet<_> = old.windows(PHRASE_WORDS).collect();
    let shared = new.windows(PHRASE_WORDS).filter(|phrase| old_phrases.contains(phrase)).count();
    (shared as f64) < LEAST_SHARED / 3.0 * old.len().min(new.len()) as f64
}

fn fold(text: &str, follows_a_change: bool, precedes_a_change: bool) -> Vec<Piece> {
    let words = words(text);
    let head = if follows_a_change { context_length(&mut words.iter(), true) } else { 0 };
    let tail = if precedes_a_change { context_length(&mut words.iter().rev(), false) } else { 0 };
    let hidden = head..words.len() - tail;
    let middle = joined(&words, hidden.clone());
    if middle.len() < LEAST_FOLDED_BYTES {
        return vec![Piece::Same(text.to_owned())];
    }
    let shown = |range| Some(joined(&words, range)).filter(|text| !text.is_empty()).map(Piece::Same);
    [shown(0..head), Some(Piece::Folded(middle)), shown(hidden.end..words.len())].into_iter().flatten().collect()
}

/// How many words stay in view, counted away from a change. A line's ending belongs to the text before it.
fn context_length(words: &mut dyn Iterator<Item = &&str>, is_forwards: bool) -> usize {
    let mut length = 0;
    let mut lines = 0;
    let mut bytes = 0;
    for word in words {
        lines += usize::from(word.ends_with('\n'));
        bytes += word.len();
        if lines > CONTEXT_LINES {
            return length + usize::from(is_forwards);
        }
        if bytes > CONTEXT_BYTES {
            break;
        }
        length += 1;
    }
    length
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Space,
    Word,
    /// A sign, a line break, or a character of a script that has no spaces.
    Single,
}

fn kind_of(character: char) -> Kind {
    match character {
        ' ' | '\t' => Kind::Space,
        '\u{3000}'..='\u{9fff}' | '\u{ff01}'..='\u{ff65}' => Kind::Single,
        _ if character.is_ascii() && !character.is_ascii_alphanumeric() => Kind::Single,
        _ => Kind::Word,
    }
}

/// Marks and selectors that are drawn as one character with a sign or an ideograph before them.
fn joins_the_previous(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{200c}'..='\u{200d}' | '\u{20d0}'..='\u{20ff}' | '\u{302a}'..='\u{302f}'
        | '\u{3099}'..='\u{309a}' | '\u{fe00}'..='\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e01ef}')
}

/// The browser's word segmenter is too slow for 100 kB. Emoji count as letters here, so none is cut in half.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut kind = Kind::Single;
    let mut previous = '\n';
    for (at, character) in text.char_indices() {
        let is_joined = (previous == '\r' && character == '\n') || (previous != '\n' && joins_the_previous(character));
        previous = character;
        if is_joined {
            continue;
        }
        let next_kind = kind_of(character);
        if at > start && (next_kind != kind || kind == Kind::Single) {
            words.extend(text.get(start..at));
            start = at;
        }
        kind = next_kind;
    }
    words.extend(text.get(start..).filter(|word| !word.is_empty()));
    words
}
