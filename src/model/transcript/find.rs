//! Finding text in the loaded rows and tool calls, as [`crate::folding`] reads it and whatever its Markdown.

use std::ops::Range;

use api::ids::MessageId;

use super::{
    markdown::{self, Element, Node},
    rows::{Row, Rows},
};
use crate::{
    folding::{fold, places},
    runs::turns::TurnRun,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    pub needle: String,
    /// From the end of the conversation to its start.
    pub hits: Vec<Occurrence>,
    pub searched: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub message: MessageId,
    pub site: Site,
}

/// Where a match lies in its row, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    /// In the tool call with this place in the row's run. A call is one stop, however many matches it has.
    Call(usize),
    /// In the message, after this many other matches.
    Text(usize),
}

impl Search {
    pub fn new(typed: &str) -> Self {
        Self { needle: fold(typed), ..Self::default() }
    }

    /// Searches the older rows that were loaded since the last call.
    pub fn catch_up(&mut self, rows: &Rows) {
        if self.needle.is_empty() {
            return;
        }
        for row in rows.iter().take(rows.len().saturating_sub(self.searched)).rev() {
            let ranks = (0..matches_in(row, &self.needle)).rev();
            self.hits.extend(ranks.map(|rank| Occurrence { message: row.id, site: Site::Text(rank) }));
        }
        self.searched = rows.len();
    }

    /// Adds the matches in the tool calls that are shown with a row. A call that was searched before is not added again.
    pub fn look_in_calls(&mut self, message: MessageId, run: &TurnRun) {
        for (place, call) in run.calls().filter(|_| !self.needle.is_empty()) {
            let mut texts = [&call.arguments, &call.result, &call.error].into_iter().flatten().chain([&call.name]);
            let found = Occurrence { message, site: Site::Call(place) };
            if let Err(index) = self.hits.binary_search_by(|hit| found.cmp(hit))
                && texts.any(|text| fold(text).contains(&self.needle))
            {
                self.hits.insert(index, found);
            }
        }
    }

    /// How many matches lie below this one.
    pub fn place_of(&self, found: Occurrence) -> Option<usize> {
        self.hits.binary_search_by(|hit| found.cmp(hit)).ok()
    }
}

/// As many as the row marks: those of the reply as it is shown, or else those of its raw text.
fn matches_in(row: &Row, needle: &str) -> usize {
    let mut source = fold(&row.text);
    let in_source = source.matches(needle).count();
    // Parsing every reply for each letter typed would be slow. Markdown hides a word only in a link.
    let is_one_word = needle.chars().all(char::is_alphanumeric);
    if row.is_customer_turn() || row.is_tool_note() || (in_source > 0 && is_one_word && !source.contains('[')) {
        return in_source;
    }
    source.retain(|character| !matches!(character, '*' | '~' | '\'' | '['));
    if in_source == 0 && !needle.split(|letter: char| !letter.is_alphanumeric()).all(|word| source.contains(word)) {
        return 0;
    }
    let mut nodes = markdown::rendered(&row.text).unwrap_or_default();
    match fold(&joined(&leaves(&mut nodes))).matches(needle).count() {
        0 => in_source,
        shown => shown,
    }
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
    if let Some(Node::Text(text)) = leaf { text } else { "\n" }
}

fn joined(leaves: &[Option<&mut Node>]) -> String {
    leaves.iter().map(text_of).collect()
}

/// Puts a `mark` around each match of a [`Search`]'s needle, and says whether there was one. A match that crosses
/// markup gets a mark for each part.
pub fn highlight(nodes: &mut [Node], needle: &str) -> bool {
    !needle.is_empty() && mark(nodes, &|text| places(text, needle))
}

/// The same for the parts that `find` picks from the text as it is shown. They have to be in order.
pub fn mark(nodes: &mut [Node], find: &dyn Fn(&str) -> Vec<Range<usize>>) -> bool {
    let leaves = leaves(nodes);
    let matches = find(&joined(&leaves));
    let mut end = 0;
    for leaf in leaves {
        let start = end;
        let text = text_of(&leaf);
        end += text.len();
        let mut pieces = Vec::new();
        let mut done = 0;
        let later = matches.iter().enumerate().skip(matches.partition_point(|found| found.end <= start));
        let piece = |part: Range<usize>| Node::Text(text.get(part).unwrap_or_default().into());
        for (rank, found) in later.take_while(|(_, found)| found.start < end) {
            let part = found.start.saturating_sub(start)..found.end.min(end) - start;
            pieces.extend([piece(done..part.start), Node::Element(Element::Match(rank), vec![piece(part.clone())])]);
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
