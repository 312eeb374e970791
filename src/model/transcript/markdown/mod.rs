//! Markdown as a tree that holds nothing unsafe (no raw HTML, script links or images) and has lost no word or number.

mod builder;
mod cjk;

use pulldown_cmark::{Event, Options, Parser};

use self::builder::Builder;

pub const DEEPEST_NESTING: usize = 32;
/// Longer text is shown collapsed and plain.
pub const MOST_RENDERED_BYTES: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    Element(Element, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// An HTML tag that needs no attribute.
    Plain(&'static str),
    /// A message's headings must not enter the page's outline.
    Heading,
    /// A list item's own number. A browser would count the items afresh.
    ItemNumber,
    /// The words on a code fence's first line.
    Caption,
    Link(String),
    /// Loading it would tell its host who read the message.
    ImagePlaceholder(String),
    /// Its address is shown as text.
    RefusedLink(String),
    /// What a search found, with the number of matches above it.
    Match(usize),
}

impl Element {
    pub fn is_inline(&self) -> bool {
        match self {
            Self::Plain(tag) => matches!(*tag, "em" | "strong" | "s" | "code" | "span"),
            Self::Heading | Self::Caption => false,
            Self::Match(_) | Self::ItemNumber | Self::Link(_) | Self::ImagePlaceholder(_) | Self::RefusedLink(_) => {
                true
            }
        }
    }
}

/// `None` where the text is shown plain.
pub fn rendered(text: &str) -> Option<Vec<Node>> {
    if text.len() > MOST_RENDERED_BYTES {
        return None;
    }
    parse(text)
}

/// Each row of a table becomes a line, for a reply that is itself shown in a table's narrow cell.
pub fn with_tables_as_lines(nodes: Vec<Node>) -> Vec<Node> {
    let flat = |node: Node| match node {
        Node::Text(_) => vec![node],
        Node::Element(Element::Plain("table" | "thead" | "tbody" | "td"), inner) => with_tables_as_lines(inner),
        Node::Element(Element::Plain("th"), inner) => vec![Node::Element(Element::Plain("strong"), inner)],
        Node::Element(Element::Plain("tr"), cells) => {
            let cells = cells.into_iter().flat_map(|cell| [Node::Text(" · ".into()), cell]).skip(1);
            vec![Node::Element(Element::Plain("div"), with_tables_as_lines(cells.collect()))]
        }
        Node::Element(element, inner) => vec![Node::Element(element, with_tables_as_lines(inner))],
    };
    nodes.into_iter().flat_map(flat).collect()
}

/// `None` where the text is nested deeper than [`DEEPEST_NESTING`].
pub fn parse(text: &str) -> Option<Vec<Node>> {
    let source = cjk::prepared(&text.replace("\r\n", "\n").replace('\r', "\n"));
    let mut builder = Builder::new(&source);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        match event {
            Event::Start(_) if builder.depth() == DEEPEST_NESTING => return None,
            Event::Start(tag) => builder.open(tag, range),
            Event::End(_) => builder.close(range),
            leaf => builder.leaf(leaf, range),
        }
    }
    Some(builder.finish())
}
