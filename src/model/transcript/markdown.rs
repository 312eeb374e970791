//! Markdown as a tree that holds nothing unsafe: no raw HTML, no script links and no images.

use pulldown_cmark::{Event, Options, Parser, Tag};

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
    NumberedList(u64),
    Link(String),
    /// Loading it would tell its host who read the message.
    ImagePlaceholder(String),
    /// Its address is shown as text.
    RefusedLink(String),
}

impl Element {
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Link(_) | Self::Plain("em" | "strong" | "s" | "code" | "span"))
    }
}

/// `None` where the text is shown plain.
pub fn rendered(text: &str) -> Option<Vec<Node>> {
    Some(text).filter(|text| text.len() <= MOST_RENDERED_BYTES).and_then(parse)
}

/// `None` where the text is nested deeper than [`DEEPEST_NESTING`].
pub fn parse(text: &str) -> Option<Vec<Node>> {
    let mut open: Vec<(Element, Vec<Node>)> = Vec::new();
    let mut nodes: Vec<Node> = Vec::new();
    let leaf = |tag: &'static str, children: Vec<Node>| Node::Element(Element::Plain(tag), children);
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Start(_) if open.len() == DEEPEST_NESTING => return None,
            Event::Start(tag) => {
                let in_table_head = matches!(open.last(), Some((Element::Plain("thead"), _)));
                open.push((element(tag, in_table_head), std::mem::take(&mut nodes)));
            }
            Event::End(_) => {
                let (element, siblings) = open.pop()?;
                let children = std::mem::replace(&mut nodes, siblings);
                let children = if element == Element::Plain("thead") { vec![leaf("tr", children)] } else { children };
                nodes.push(Node::Element(element, children));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => match nodes.last_mut() {
                Some(Node::Text(before)) => before.push_str(&text),
                _ => nodes.push(Node::Text(text.into_string())),
            },
            Event::Code(code) => nodes.push(leaf("code", vec![Node::Text(code.into_string())])),
            // In a chat, a line break is meant.
            Event::SoftBreak | Event::HardBreak => nodes.push(leaf("br", Vec::new())),
            Event::Rule => nodes.push(leaf("hr", Vec::new())),
            _ => {}
        }
    }
    Some(nodes)
}

fn element(tag: Tag<'_>, in_table_head: bool) -> Element {
    Element::Plain(match tag {
        Tag::Heading { .. } => return Element::Heading,
        Tag::List(Some(first)) => return Element::NumberedList(first),
        Tag::Image { dest_url, .. } => return Element::ImagePlaceholder(dest_url.into_string()),
        Tag::Link { dest_url, .. } if is_safe(&dest_url) => return Element::Link(dest_url.into_string()),
        Tag::Link { dest_url, .. } => return Element::RefusedLink(dest_url.into_string()),
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        Tag::Table(_) => "table",
        Tag::TableHead => "thead",
        Tag::TableRow => "tr",
        Tag::TableCell if in_table_head => "th",
        Tag::TableCell => "td",
        _ => "span",
    })
}

fn is_safe(address: &str) -> bool {
    let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("https" | "http" | "mailto" | "tel"))
}

/// The words that a reader sees, for a diff that is not littered with markup. Addresses stay, since they can differ.
pub fn wording(text: &str) -> String {
    let Some(nodes) = rendered(text) else {
        return text.to_owned();
    };
    let mut words = String::new();
    write_wording(&nodes, None, &mut words);
    words.trim_end().to_owned()
}

/// `number` is that of the next item, inside a numbered list.
fn write_wording(nodes: &[Node], mut number: Option<u64>, words: &mut String) {
    for node in nodes {
        let (element, children) = match node {
            Node::Text(text) => {
                words.push_str(text);
                continue;
            }
            Node::Element(element, children) => (element, children),
        };
        let line_breaks = match element {
            Element::Plain("p" | "pre" | "ul" | "table" | "hr") | Element::NumberedList(_) | Element::Heading => 2,
            Element::Plain("li" | "tr" | "br") => 1,
            _ => 0,
        };
        if *element == Element::Plain("li") {
            end_with_line_breaks(words, 1);
            words.push_str(&number.map_or("• ".into(), |number| format!("{number}. ")));
            number = number.map(|number| number + 1);
        }
        write_wording(children, if let Element::NumberedList(first) = element { Some(*first) } else { None }, words);
        match element {
            Element::Link(address) | Element::RefusedLink(address) | Element::ImagePlaceholder(address) => {
                words.push_str(&format!(" ({address})"));
            }
            Element::Plain("td" | "th") => words.push_str(" | "),
            _ => end_with_line_breaks(words, line_breaks),
        }
    }
}

fn end_with_line_breaks(words: &mut String, wanted: usize) {
    let present = words.len() - words.trim_end_matches('\n').len();
    if !words.is_empty() {
        words.push_str(&"\n".repeat(wanted.saturating_sub(present)));
    }
}
