//! Bold text in Chinese, Japanese and Korean.
//!
//! Markdown wants a space after stars that follow punctuation, as in `**Note:** do`. These scripts put none there, so
//! `**注意：**请` would keep its stars. A stand-in for a letter between the punctuation and the stars lets them count.

/// Unicode reserves this for a program's own use, so it is no part of any text.
const STAND_IN: char = '\u{fdd0}';

pub(super) fn prepared(text: &str) -> String {
    let mut prepared = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    let mut before = ' ';
    while let Some(character) = characters.next() {
        if character != '*' {
            prepared.push(character);
            before = character;
            continue;
        }
        let mut stars = String::from('*');
        stars.extend(std::iter::from_fn(|| characters.next_if_eq(&'*')));
        let after = characters.peek().copied().unwrap_or(' ');
        let is_cjk = is_cjk(before) || is_cjk(after);
        if is_cjk && is_punctuation(before) && before != '\\' && after.is_alphanumeric() {
            prepared.push(STAND_IN);
        }
        prepared.push_str(&stars);
        if is_cjk && before.is_alphanumeric() && is_punctuation(after) {
            prepared.push(STAND_IN);
        }
    }
    prepared
}

pub(super) fn restored(text: &str) -> String {
    text.replace(STAND_IN, "")
}

fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}')
}

fn is_punctuation(character: char) -> bool {
    !character.is_alphanumeric() && !character.is_whitespace()
}
