//! The line that the platform puts above a customer's words.

use api::wire::Millis;

use crate::calendar::{Utc, parse_instant};

const STAMP_SHAPE: &str = "0000-00-00 00:00";
const MENTIONS: &str = "— mentions: ";

#[derive(Debug, PartialEq)]
pub struct Unframed {
    pub sender: Option<String>,
    pub sent_at: Option<Millis>,
    pub words: String,
}

/// Text with no framing line, or with nothing below it, stands as it is.
pub fn unframe(text: &str) -> Unframed {
    split(text).unwrap_or_else(|| Unframed { sender: None, sent_at: None, words: text.to_owned() })
}

fn split(text: &str) -> Option<Unframed> {
    let (first_line, rest) = text.split_once('\n')?;
    let (sender, stamp) = first_line.trim_end_matches('\r').strip_suffix(':')?.rsplit_once(" at ")?;
    let stamp = stamp.strip_suffix(" UTC").unwrap_or(stamp);
    let fits = |(given, shape): (u8, u8)| if shape == b'0' { given.is_ascii_digit() } else { given == shape };
    if stamp.len() != STAMP_SHAPE.len() || !stamp.bytes().zip(STAMP_SHAPE.bytes()).all(fits) {
        return None;
    }
    let lines = rest.split('\n').filter(|line| !line.starts_with(MENTIONS)).skip_while(|line| line.trim().is_empty());
    let words = lines.collect::<Vec<_>>().join("\n");
    let sender = Some(sender.trim().to_owned()).filter(|sender| !sender.is_empty());
    (!words.is_empty()).then(|| Unframed { sender, sent_at: parse_instant(stamp, &Utc), words })
}
