//! Finding text in the loaded rows, whatever its letter case, spacing and Markdown.

use std::ops::Range;

use api::ids::MessageId;

use super::{
    markdown::{self, Element, Node},
    rows::Rows,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub needle: String,
    /// Newest first.
    pub hits: Vec<MessageId>,
    pub searched: usize,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { needle: folded(&typed.split_whitespace().collect::<Vec<_>>().join(" ")), ..Self::default() }
    }

    /// Searches the older rows that were loaded since the last call.
    pub fn catch_up(&mut self, rows: &Rows) {
        if !self.needle.is_empty() {
            let unsearched = rows.iter().take(rows.len().saturating_sub(self.searched)).rev();
            self.hits.extend(unsearched.filter(|row| contains(&row.text, &self.needle)).map(|row| row.id));
            self.searched = rows.len();
        }
    }
}

/// Lower case that keeps each character's length in bytes, so that a place in it is a place in the text.
pub fn folded(text: &str) -> String {
    let fold = |character: char| match character {
        'ς' => 'σ',
        _ => character
            .to_lowercase()
            .next()
            .filter(|lower| lower.len_utf8() == character.len_utf8())
            .unwrap_or(character),
    };
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(fold).collect() }
}

fn contains(text: &str, needle: &str) -> bool {
    let source = folded(text);
    let is_in_rendering = || {
        let mut nodes = markdown::rendered(text).unwrap_or_default();
        places(&as_read(&leaves(&mut nodes)), needle).next().is_some()
    };
    // Parsing every row for each letter typed would be slow, and markup falls between words.
    needle.split(|letter: char| !letter.is_alphanumeric()).all(|word| source.contains(word))
        && (places(&source, needle).next().is_some() || is_in_rendering())
}

/// Where `needle` is in folded text. Each of its spaces stands for any run of white space.
fn places<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = Range<usize>> {
    let mut words = needle.split(' ');
    let first = words.next().unwrap_or_default();
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + text.get(from..)?.find(first)?;
            let rest = words.clone().try_fold(text.get(start + first.len()..)?, |rest, word| {
                rest.strip_prefix(char::is_whitespace)?.trim_start().strip_prefix(word)
            });
            from = start + first.chars().next()?.len_utf8();
            if let Some(rest) = rest {
                from = text.len() - rest.len();
                return Some(start..from);
            }
        }
    })
}

/// The text nodes in reading order, with `None` at each edge of a block.
fn leaves(nodes: &mut [Node]) -> Vec<Option<&mut Node>> {
    let mut found = Vec::new();
    for node in nodes {
        match node {
            Node::Text(_) => found.push(Some(node)),
            Node::Element(element, children) => {
                let edge = || (!element.is_inline()).then_some(None);
                found.extend(edge());
                found.extend(leaves(children));
                found.extend(edge());
            }
        }
    }
    found
}

fn text_of<'a>(leaf: &'a Option<&mut Node>) -> &'a str {
    if let Some(Node::Text(text)) = leaf { text } else { " " }
}

fn as_read(leaves: &[Option<&mut Node>]) -> String {
    folded(&leaves.iter().map(text_of).collect::<String>())
}

/// Puts a `mark` around each match of a [`Search`]'s needle. One that crosses markup gets a mark for each part.
pub fn highlight(nodes: &mut [Node], needle: &str) {
    if needle.is_empty() {
        return;
    }
    let leaves = leaves(nodes);
    let matches: Vec<Range<usize>> = places(&as_read(&leaves), needle).collect();
    let mut end = 0;
    for leaf in leaves {
        let (start, text) = (end, text_of(&leaf));
        end += text.len();
        let (mut pieces, mut done) = (Vec::new(), 0);
        let later = matches.iter().skip(matches.partition_point(|found| found.end <= start));
        let piece = |part: Range<usize>| Node::Text(text.get(part).unwrap_or_default().into());
        for found in later.take_while(|found| found.start < end) {
            let part = found.start.saturating_sub(start)..found.end.min(end) - start;
            pieces.extend([piece(done..part.start), Node::Element(Element::Plain("mark"), vec![piece(part.clone())])]);
            done = part.end;
        }
        pieces.push(piece(done..text.len()));
        pieces.retain(|piece| !matches!(piece, Node::Text(text) if text.is_empty()));
        if let Some(node) = leaf.filter(|_| done > 0) {
            *node = Node::Element(Element::Plain("span"), pieces);
        }
    }
}
