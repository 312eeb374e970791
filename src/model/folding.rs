//! How every search in the page reads text: without letter case, accents, Unicode form, the kind of apostrophe, quote
//! or dash, and the amount of white space.

use std::ops::Range;

use unicode_normalization::char::{compose, decompose_canonical};

/// A text matches what was typed if `fold(text).contains(&fold(typed))`.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        push_folded(character, &mut folded);
    }
    folded.truncate(folded.trim_end_matches(' ').len());
    folded
}

/// Where the folded `needle` is in `text`, in order. A place holds whole characters, with their accents.
pub fn places(text: &str, needle: &str) -> Vec<Range<usize>> {
    if needle.is_empty() {
        return Vec::new();
    }
    let mut folded = fold(text);
    let matches: Vec<usize> = folded.match_indices(needle).map(|(start, _)| start).collect();
    let mut matches = matches.into_iter().peekable();
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut match_end = 0;
    // Folding the text again tells which part of the folded text each character became.
    folded.clear();
    for (offset, character) in text.char_indices() {
        let before = folded.len();
        push_folded(character, &mut folded);
        let is_trailing_accent = before == match_end && folded.len() == before;
        let mut goes_on = before < match_end || is_trailing_accent;
        while let Some(start) = matches.next_if(|start| *start < folded.len()) {
            if !goes_on {
                places.push(offset..offset);
            }
            goes_on = true;
            match_end = start + needle.len();
        }
        if goes_on && let Some(place) = places.last_mut() {
            place.end = offset + character.len_utf8();
        }
    }
    places
}

fn push_folded(character: char, folded: &mut String) {
    if character.is_whitespace() {
        if !folded.is_empty() && !folded.ends_with(' ') {
            folded.push(' ');
        }
    } else if character.is_ascii() && character != '`' {
        folded.push(character.to_ascii_lowercase());
    } else {
        for letter in character.to_lowercase() {
            decompose_canonical(letter, |part| push_plain(part, folded));
        }
    }
}

fn push_plain(letter: char, folded: &mut String) {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    match letter {
        '`' | '´' | '‘' | '’' | '‚' | '‛' | 'ʻ' | 'ʼ' | '′' | '｀' => folded.push('\''),
        '“' | '”' | '„' | '‟' | '″' => folded.push('"'),
        '\u{2010}'..='\u{2015}' | '−' => folded.push('-'),
        '…' => folded.push_str("..."),
        '！'..='～' => folded.extend(char::from_u32(u32::from(letter) - FULL_WIDTH_OFFSET)),
        // Unicode does not take these apart, but people type them plainly.
        'æ' => folded.push_str("ae"),
        'đ' => folded.push('d'),
        'ﬀ' => folded.push_str("ff"),
        'ﬁ' => folded.push_str("fi"),
        'ﬂ' => folded.push_str("fl"),
        'ħ' => folded.push('h'),
        'ı' => folded.push('i'),
        'ł' => folded.push('l'),
        'ø' => folded.push('o'),
        'œ' => folded.push_str("oe"),
        'ß' => folded.push_str("ss"),
        'ŧ' => folded.push('t'),
        'ς' => folded.push('σ'),
        _ if is_ignored(letter) => {}
        _ => push_composed(letter, folded),
    }
}

/// A part that is not an accent makes another letter. It rejoins its base, so that 이사 is not found in 이상.
fn push_composed(part: char, folded: &mut String) {
    match folded.chars().next_back().and_then(|base| compose(base, part)) {
        Some(whole) => {
            folded.pop();
            folded.push(whole);
        }
        None => folded.push(part),
    }
}

fn is_ignored(character: char) -> bool {
    // U+0338 is left out: it is the stroke that turns `=` into `≠`.
    let is_accent = matches!(character, '\u{300}'..='\u{337}' | '\u{339}'..='\u{36f}' | '\u{1dc0}'..='\u{1dff}');
    let is_hebrew_point = matches!(character, '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}');
    let is_arabic_mark = matches!(character, '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}');
    let is_nukta = matches!(character, '\u{93c}' | '\u{9bc}' | '\u{a3c}' | '\u{b3c}');
    let is_invisible =
        matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}');
    is_accent || is_hebrew_point || is_arabic_mark || is_nukta || is_invisible
}
