//! Other people's text inside one of our sentences. A name of a megabyte must not fill the page.

const MOST_CHARACTERS: usize = 120;

pub fn excerpt(text: &str) -> String {
    excerpt_of(text, MOST_CHARACTERS)
}

/// A longer text loses its middle, since a parser's message ends with the place of the mistake.
pub fn excerpt_of(text: &str, most_characters: usize) -> String {
    let mut starts = text.char_indices().map(|(start, _)| start);
    let head = starts.nth(most_characters / 2).and_then(|end| text.get(..end));
    let tail = starts.nth_back(most_characters / 2 - 1).and_then(|start| text.get(start..));
    match head.zip(tail) {
        Some((head, tail)) => format!("{head}…{tail}"),
        None => text.to_owned(),
    }
}
