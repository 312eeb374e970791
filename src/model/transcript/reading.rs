//! A reply as words: as the customer reads it, and as a diff compares it.

use super::markdown::{self, Element, Node};

/// Indentation can carry meaning, so it is written with spaces that [`same_wording`] does not pass over.
const INDENT: &str = "\u{a0}\u{a0}";

/// The reply without its Markdown, with each block on a line of its own. A link reads as its label.
pub fn as_read(reply: &str) -> String {
    let Some(nodes) = markdown::parse(reply) else { return reply.to_owned() };
    let mut text = String::new();
    write_as_read(&nodes, &mut text);
    text.trim().to_owned()
}

/// The addresses of the reply's links and images, which [`as_read`] leaves out.
pub fn addresses(reply: &str) -> Vec<String> {
    let mut addresses = Vec::new();
    let mut nodes = markdown::parse(reply).unwrap_or_default();
    while let Some(node) = nodes.pop() {
        let Node::Element(element, children) = node else { continue };
        if let Element::Link(address) | Element::RefusedLink(address) | Element::ImagePlaceholder(address) = element {
            addresses.push(address);
        }
        nodes.extend(children);
    }
    addresses
}

fn write_as_read(nodes: &[Node], text: &mut String) {
    for node in nodes {
        match node {
            Node::Text(words) => text.push_str(words),
            Node::Element(element, children) if element.is_inline() => write_as_read(children, text),
            Node::Element(_, children) => {
                end_with_line_breaks(text, 1);
                write_as_read(children, text);
                end_with_line_breaks(text, 1);
            }
        }
    }
}

/// The reply for a diff that is not littered with markup. What can change its meaning stays: addresses, what is struck
/// out or quoted, a list's numbers and nesting, and a table's cells.
pub fn wording(reply: &str) -> String {
    match markdown::rendered(reply) {
        Some(nodes) => wording_of(&nodes).trim_end().to_owned(),
        None => reply.to_owned(),
    }
}

/// Whether two replies differ in formatting at most, so that no reader could see another meaning.
pub fn same_wording(old: &str, new: &str) -> bool {
    wording(old).split_ascii_whitespace().eq(wording(new).split_ascii_whitespace())
}

fn wording_of(nodes: &[Node]) -> String {
    let mut words = String::new();
    for node in nodes {
        let (element, children) = match node {
            Node::Text(text) => {
                words.push_str(text);
                continue;
            }
            Node::Element(element, children) => (element, children),
        };
        let (before, after) = match element {
            Element::Plain("td" | "th") => (0, 0),
            Element::Plain("li" | "tr" | "thead" | "br") | Element::Caption => (1, 1),
            _ if element.is_inline() => (0, 0),
            _ => (1, 2),
        };
        end_with_line_breaks(&mut words, before);
        words.push_str(&element_wording(element, children));
        end_with_line_breaks(&mut words, after);
    }
    words
}

fn element_wording(element: &Element, children: &[Node]) -> String {
    let inner = wording_of(children);
    match element {
        Element::Link(address) if address.strip_prefix("mailto:").unwrap_or(address) == inner => inner,
        Element::Link(address) | Element::RefusedLink(address) => format!("{inner} ({address})"),
        Element::ImagePlaceholder(address) => format!("Image: {inner} ({address})"),
        Element::Plain("s") => format!("~~{inner}~~"),
        Element::Plain("td" | "th") => format!("{inner} | "),
        Element::Plain("blockquote") => each_line(&inner, |_, line| format!("> {line}")),
        Element::Plain("pre") => each_line(&inner, |_, line| {
            let code = line.trim_start();
            "\u{a0}".repeat(line.len() - code.len()) + code
        }),
        Element::Plain("li") => each_line(&inner, |index, line| match index {
            0 if starts_with_number(children) => line.to_owned(),
            0 => format!("• {line}"),
            _ => format!("{INDENT}{line}"),
        }),
        _ => inner,
    }
}

fn each_line(text: &str, write: impl Fn(usize, &str) -> String) -> String {
    let lines = text.lines().filter(|line| !line.is_empty()).enumerate();
    lines.map(|(index, line)| write(index, line)).collect::<Vec<_>>().join("\n")
}

fn starts_with_number(item: &[Node]) -> bool {
    match item.first() {
        Some(Node::Element(Element::ItemNumber, _)) => true,
        Some(Node::Element(Element::Plain("p") | Element::Heading, first_line)) => starts_with_number(first_line),
        _ => false,
    }
}

fn end_with_line_breaks(words: &mut String, wanted: usize) {
    let present = words.len() - words.trim_end_matches('\n').len();
    if !words.is_empty() {
        words.push_str(&"\n".repeat(wanted.saturating_sub(present)));
    }
}
