//! Words and characters as the reader's browser cuts them. It knows Japanese and Thai words, and its tables cost no
//! download.

use js_sys::{Array, Intl::Segmenter, Object, Reflect};
use wasm_bindgen::prelude::wasm_bindgen;

fn segmenter(granularity: &str) -> Segmenter {
    let options = Object::new();
    let _ = Reflect::set(&options, &"granularity".into(), &granularity.into());
    Segmenter::new(&Array::new(), &options)
}

/// The first `most` words, spaces and signs of `text`.
pub fn words(text: &str, most: usize) -> Vec<String> {
    let segments = segmenter("word").segment(text);
    let mut place = 0;
    let next = || {
        let word = segments.containing(place)?.segment();
        place += word.length();
        Some(word.into())
    };
    std::iter::from_fn(next).take(most).collect()
}

/// The start of `text`, at most `most_bytes` long and with no character cut in half.
pub fn head(text: &str, most_bytes: usize) -> &str {
    if text.len() <= most_bytes {
        return text;
    }
    // The character that holds the first code point past the limit is the first to be left out.
    let too_long = text.get(..text.ceil_char_boundary(most_bytes + 1)).unwrap_or_default();
    let last = segmenter("grapheme").segment(too_long).containing(too_long.encode_utf16().count() as u32 - 1);
    last.and_then(|last| too_long.strip_suffix(&String::from(last.segment()))).unwrap_or_default()
}

/// One line that hints at `text`.
pub fn preview(text: &str, most_bytes: usize) -> String {
    let start = head(text, most_bytes);
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    start.split_whitespace().collect::<Vec<_>>().join(" ") + ellipsis
}

/// A `dir` for a text box, by its first letter. With `auto`, the browser looks again for each line that is pasted.
pub fn direction(text: &str) -> &'static str {
    let first_letter = text.chars().find(|letter| letter.is_alphabetic());
    let is_right_to_left =
        matches!(first_letter, Some('\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}'));
    if is_right_to_left { "rtl" } else { "ltr" }
}

/// What the reader has selected in the page.
pub fn selected_text() -> String {
    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = getSelection)]
        fn selection() -> Option<Object>;
    }
    selection().map(|selection| selection.to_string().into()).unwrap_or_default()
}
