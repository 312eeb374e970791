//! Whether a reply has a phrase. A match starts where a word starts, and never cuts a number.

use api::excerpt::excerpt;
use unicode_normalization::char::is_combining_mark;

use crate::{
    folding::{fold, places},
    numbers::with_plain_numbers,
    transcript::reading::{addresses, as_read},
};

const MARKDOWN_SIGNS: [char; 11] = ['*', '_', '`', '[', ']', '~', '#', '>', '|', '-', '+'];
/// How many places are looked at for a quotation.
const MOST_QUOTED_PLACES: usize = 20;

/// A reply as checks see it: its words without Markdown, and the addresses of its links.
pub(super) struct ReadReply<'a> {
    raw: &'a str,
    pub texts: Vec<String>,
}

impl<'a> ReadReply<'a> {
    pub fn new(raw: &'a str) -> Self {
        Self { raw, texts: [as_read(raw)].into_iter().chain(addresses(raw)).collect() }
    }

    /// A phrase is taken letter for letter. So one with a sign such as `**` is also looked for in the reply's source.
    pub fn has(&self, phrase: &str) -> bool {
        self.texts.iter().any(|text| is_in(text, phrase))
            || (phrase.contains(MARKDOWN_SIGNS) && is_in(self.raw, phrase))
    }

    /// The whole words around the phrase's letters, such as `$500` for `$50`. `is_match` says whether they are to be a
    /// match or a near miss.
    pub fn words_around(&self, phrase: &str, is_match: bool) -> Option<String> {
        let needle = fold(phrase);
        let quotes = self.texts.iter().flat_map(|text| {
            places(text, &needle).into_iter().filter_map(|place| {
                let in_a_word = |letter: char| !letter.is_whitespace() && !is_unspaced(letter);
                let start = text.get(..place.start)?.trim_end_matches(in_a_word).len();
                let end = text.len() - text.get(place.end..)?.trim_start_matches(in_a_word).len();
                text.get(start..end)
            })
        });
        let quote = quotes.take(MOST_QUOTED_PLACES).find(|quote| is_in(quote, phrase) == is_match)?;
        Some(excerpt(quote.trim_end_matches(['.', ',', ';', ':', '!', '?'])))
    }
}

fn is_in(text: &str, phrase: &str) -> bool {
    let [text, phrase] = [text, phrase].map(|either| with_plain_numbers(&fold(either)));
    let Some(first) = phrase.chars().next() else { return false };
    let is_cut_at = |at: usize, cuts: fn(&str, &str) -> bool| {
        text.split_at_checked(at).is_none_or(|(before, after)| cuts(before, after))
    };
    let mut from = 0;
    // Matches may overlap, and only the later one may be whole.
    while let Some(start) = text.get(from..).and_then(|rest| rest.find(&phrase)).map(|at| from + at) {
        let end = start + phrase.len();
        if !is_cut_at(start, cuts_a_word) && !is_cut_at(start, cuts_a_number) && !is_cut_at(end, cuts_a_number) {
            return true;
        }
        from = start + first.len_utf8();
    }
    false
}

fn cuts_a_word(before: &str, after: &str) -> bool {
    let in_a_word = |letter: char| (letter.is_alphanumeric() || is_combining_mark(letter)) && !is_unspaced(letter);
    before.ends_with(in_a_word) && after.starts_with(in_a_word)
}

fn cuts_a_number(before: &str, after: &str) -> bool {
    const MARKS: [char; 3] = ['.', ',', '\''];
    let digit_before = |text: &str| text.ends_with(char::is_numeric);
    let digit_after = |text: &str| text.starts_with(char::is_numeric);
    (digit_before(before) && digit_after(after.strip_prefix(MARKS).unwrap_or(after)))
        || (digit_after(after) && before.strip_suffix(MARKS).is_some_and(digit_before))
}

/// Whether its script puts no spaces between words.
fn is_unspaced(letter: char) -> bool {
    let is_thai_lao_tibetan_burmese_or_khmer = matches!(letter, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    let is_kana = matches!(letter, '\u{3000}'..='\u{312f}' | '\u{31f0}'..='\u{31ff}' | '\u{ff61}'..='\u{ff9f}');
    let is_han = matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}');
    is_thai_lao_tibetan_burmese_or_khmer || is_kana || is_han
}
