//! Finding text in the loaded rows, as [`crate::folding`] reads it and whatever its Markdown.

use std::ops::Range;

use api::ids::MessageId;

use super::{
    markdown::{self, Element, Node},
    rows::{Row, Rows},
};
use crate::folding::{fold, places};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub needle: String,
    /// Newest first.
    pub hits: Vec<MessageId>,
    pub searched: usize,
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { needle: fold(typed), ..Self::default() }
    }

    /// Searches the older rows that were loaded since the last call.
    pub fn catch_up(&mut self, rows: &Rows) {
        if !self.needle.is_empty() {
            let unsearched = rows.iter().take(rows.len().saturating_sub(self.searched)).rev();
            self.hits.extend(unsearched.filter(|row| contains(row, &self.needle)).map(|row| row.id));
            self.searched = rows.len();
        }
    }
}

fn contains(row: &Row, needle: &str) -> bool {
    let mut source = fold(&row.text);
    if source.contains(needle) {
        return true;
    }
    if row.is_customer_turn() {
        return false;
    }
    // Parsing every reply for each letter typed would be slow, so one that lacks a word is passed over.
    source.retain(|character| !matches!(character, '*' | '~' | '\'' | '['));
    if !needle.split(|letter: char| !letter.is_alphanumeric()).all(|word| source.contains(word)) {
        return false;
    }
    let mut nodes = markdown::rendered(&row.text).unwrap_or_default();
    fold(&joined(&leaves(&mut nodes))).contains(needle)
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

fn joined(leaves: &[Option<&mut Node>]) -> String {
    leaves.iter().map(text_of).collect()
}

/// Puts a `mark` around each match of a [`Search`]'s needle, and says whether there was one. A match that crosses
/// markup gets a mark for each part.
pub fn highlight(nodes: &mut [Node], needle: &str) -> bool {
    if needle.is_empty() {
        return false;
    }
    let leaves = leaves(nodes);
    let matches = places(&joined(&leaves), needle);
    let mut end = 0;
    for leaf in leaves {
        let start = end;
        let text = text_of(&leaf);
        end += text.len();
        let mut pieces = Vec::new();
        let mut done = 0;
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
    !matches.is_empty()
}
