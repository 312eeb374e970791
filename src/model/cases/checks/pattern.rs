//! A regular expression. The engine does not backtrack, so its time grows with the text's length alone.

use std::{iter::Peekable, str::Chars};

use api::excerpt::excerpt;
use regex_lite::Regex;

const MOST_CHARACTERS: usize = 500;
/// The engine's own limit is in bytes, so it would refuse a pattern in the browser that it takes natively.
const MOST_UNFOLDED_CHARACTERS: usize = 2_000;

pub(super) struct Pattern(Regex);

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self, String> {
        if pattern.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(format!("A pattern can have {MOST_CHARACTERS} characters at most"));
        }
        let refusal = |why: String| format!("The pattern “{}” cannot be used: {why}", excerpt(pattern));
        if unfolded_length(pattern) > MOST_UNFOLDED_CHARACTERS {
            return Err(refusal("its counts in braces are too large".into()));
        }
        Regex::new(pattern).map(Self).map_err(|error| refusal(error.to_string()))
    }

    pub fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.0.find(text).map(|found| found.as_str())
    }
}

/// About how long the pattern is with each count written out: `(ab){3}` is 6. An escape or a class counts as one.
fn unfolded_length(pattern: &str) -> usize {
    let mut letters = pattern.chars().peekable();
    let mut open_groups: Vec<usize> = Vec::new();
    let mut length: usize = 0;
    // Where the item begins that a count would repeat.
    let mut item_start = 0;
    while let Some(letter) = letters.next() {
        match letter {
            '(' => open_groups.push(length),
            ')' => item_start = open_groups.pop().unwrap_or(0),
            '{' => {
                let inside: String = letters.by_ref().take_while(|letter| *letter != '}').collect();
                let times: usize = inside.split(',').filter_map(|count| count.trim().parse().ok()).fold(1, usize::max);
                length = item_start.saturating_add((length - item_start).saturating_mul(times));
            }
            '?' | '*' | '+' => length = length.saturating_add(1),
            _ => {
                skip_the_rest_of(letter, &mut letters);
                item_start = length;
                length = length.saturating_add(1);
            }
        }
    }
    length
}

fn skip_the_rest_of(first: char, letters: &mut Peekable<Chars<'_>>) {
    if first == '\\' {
        // The braces of `\u{20ac}` hold no count.
        if matches!(letters.next(), Some('x' | 'u' | 'U')) && letters.peek() == Some(&'{') {
            letters.find(|letter| *letter == '}');
        }
    } else if first == '[' {
        letters.next_if_eq(&'^');
        letters.next_if_eq(&']');
        while let Some(letter) = letters.next().filter(|letter| *letter != ']') {
            letters.next_if(|_| letter == '\\');
        }
    }
}
