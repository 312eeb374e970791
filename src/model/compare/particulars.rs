//! The amounts, dates and ids in a reply. Two wordings of one answer agree in these.

use std::{collections::HashSet, ops::Range};

use itertools::Itertools;

use crate::numbers::{CURRENCIES, with_plain_numbers};

const CALENDAR_WORDS: [&str; 19] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];
/// A word in capitals that is this long, such as `GXWCPN`, is taken for an id.
const SHORTEST_CODE: usize = 5;

pub fn differ(first: &str, second: &str) -> bool {
    spellings(first) != spellings(second)
}

/// The particulars of `text` that `other` lacks, in the order of the text.
pub fn lacking_in(text: &str, other: &str) -> Vec<Range<usize>> {
    let known = spellings(other);
    particulars(text).into_iter().filter(|(_, spelling)| !known.contains(spelling)).map(|(place, _)| place).collect()
}

fn spellings(text: &str) -> HashSet<String> {
    particulars(text).into_iter().map(|(_, spelling)| spelling).collect()
}

/// Each with its place, and in one spelling: `1,200.50` is `1200.5`, and `20th` is `20`.
fn particulars(text: &str) -> Vec<(Range<usize>, String)> {
    let particular = |place: Range<usize>| {
        let word = text.get(place.clone())?;
        let before = text.get(..place.start)?;
        let after = text.get(place.end..)?;
        let is_one = match word {
            _ if word.contains(|letter: char| letter.is_ascii_digit()) => !numbers_an_item(before, word, after),
            // Without a number beside it, it is most likely the verb.
            "May" => [before.trim_end().bytes().last(), after.trim_start().bytes().next()]
                .iter()
                .flatten()
                .any(u8::is_ascii_digit),
            _ if word.len() >= SHORTEST_CODE && word.bytes().all(|letter| letter.is_ascii_uppercase()) => true,
            _ => CALENDAR_WORDS.contains(&word) || word.starts_with(CURRENCIES),
        };
        let day =
            ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end).filter(|day| is_small_number(day)));
        is_one.then(|| (place, with_plain_numbers(day.unwrap_or(word)).to_ascii_lowercase()))
    };
    words(text).into_iter().filter_map(particular).collect()
}

/// Currency signs, and runs of ASCII letters and digits with the signs inside them, such as `LF-44282` or `14:30`.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let letters = [(0, ' ')].into_iter().chain(text.char_indices()).chain([(text.len(), ' ')]);
    for ((_, before), (at, letter), (_, after)) in letters.tuple_windows() {
        let is_inner_sign = match letter {
            '.' | ',' | ':' | '/' => before.is_ascii_digit() && after.is_ascii_digit(),
            '-' | '_' => before.is_ascii_alphanumeric() && after.is_ascii_digit(),
            _ => false,
        };
        let is_of_a_word = letter.is_ascii_alphanumeric() || is_inner_sign;
        match words.last_mut() {
            Some(word) if is_of_a_word && word.end == at && before.is_ascii() && before != '$' => word.end += 1,
            _ if is_of_a_word || CURRENCIES.contains(&letter) => words.push(at..at + letter.len_utf8()),
            _ => {}
        }
    }
    words
}

/// `2.` at the start of a line counts a list's items, and says nothing of the case.
fn numbers_an_item(before: &str, word: &str, after: &str) -> bool {
    let starts_a_line = before.trim_end_matches([' ', '#', '*']).chars().next_back().is_none_or(|last| last == '\n');
    is_small_number(word) && starts_a_line && (after.starts_with(". ") || after.starts_with(") "))
}

fn is_small_number(word: &str) -> bool {
    (1..=2).contains(&word.len()) && word.bytes().all(|digit| digit.is_ascii_digit())
}
