//! The one way in for JSON. A server that cuts a string can leave half a character, which must not cost the rest.

use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde_json::{Error, Value};

const FIRST_HALVES: RangeInclusive<u16> = 0xd800..=0xdbff;
const SECOND_HALVES: RangeInclusive<u16> = 0xdc00..=0xdfff;
const ESCAPE_LENGTH: usize = r"\ud83d".len();

/// Half a character reads as `�`, and a byte-order mark is skipped.
pub fn parse(json: &[u8]) -> Result<Value, Error> {
    parse_as(json)
}

/// For an answer too large to be held as a tree first.
pub(crate) fn parse_as<T: DeserializeOwned>(json: &[u8]) -> Result<T, Error> {
    let text = String::from_utf8_lossy(json);
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    // Nearly every text is whole, so only one that fails is searched for damage.
    serde_json::from_str(text).or_else(|error| match mended(text.as_bytes()) {
        Some(mended) => serde_json::from_str(&mended),
        None => Err(error),
    })
}

/// The text with `�` in the place of each half character. `None` if it has none.
pub fn mended(json: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(json);
    let mut mended = String::with_capacity(text.len());
    let mut rest = text.as_ref();
    while let Some((before, escape)) = rest.find('\\').and_then(|at| rest.split_at_checked(at)) {
        mended.push_str(before);
        let first = code_unit(escape);
        let second = escape.get(ESCAPE_LENGTH..).and_then(code_unit);
        let is_in = |unit: Option<u16>, halves: RangeInclusive<u16>| unit.is_some_and(|unit| halves.contains(&unit));
        let (length, is_half) = if is_in(first, FIRST_HALVES) && is_in(second, SECOND_HALVES) {
            (2 * ESCAPE_LENGTH, false)
        } else if is_in(first, FIRST_HALVES) || is_in(first, SECOND_HALVES) {
            (ESCAPE_LENGTH, true)
        } else {
            // An escaped backslash starts no escape of its own.
            (if escape.starts_with(r"\\") { 2 } else { 1 }, false)
        };
        let (taken, after) = escape.split_at_checked(length)?;
        mended.push_str(if is_half { "\u{fffd}" } else { taken });
        rest = after;
    }
    mended.push_str(rest);
    (mended.as_bytes() != json).then_some(mended)
}

fn code_unit(escape: &str) -> Option<u16> {
    u16::from_str_radix(escape.strip_prefix(r"\u")?.get(..4)?, 16).ok()
}
