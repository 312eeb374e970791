//! A reply as the customer reads it.

use super::markdown::{self, Node};

/// The reply without its Markdown, with each block on a line of its own. A link reads as its label.
pub fn as_read(reply: &str) -> String {
    let Some(nodes) = markdown::parse(reply) else { return reply.to_owned() };
    let mut text = String::new();
    write_as_read(&nodes, &mut text);
    text.trim().to_owned()
}

fn write_as_read(nodes: &[Node], text: &mut String) {
    for node in nodes {
        match node {
            Node::Text(words) => text.push_str(words),
            Node::Element(element, children) if element.is_inline() => write_as_read(children, text),
            Node::Element(_, children) => {
                start_line(text);
                write_as_read(children, text);
                start_line(text);
            }
        }
    }
}

fn start_line(text: &mut String) {
    if !text.ends_with('\n') {
        text.push('\n');
    }
}
