//! From the parser's events to a tree.
//!
//! The parser passes over some words in silence, such as a line that looks like a link's definition, or a cell too many
//! in a table. So this follows its way through the source, and puts back whatever no event accounts for.

use std::{mem, ops::Range};

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag};

use super::{Element, Node, cjk::restored};

struct Open<'a> {
    tag: Tag<'a>,
    siblings: Vec<Node>,
    item_number: Option<&'a str>,
}

pub(super) struct Builder<'a> {
    source: &'a str,
    /// The source before this is accounted for.
    done: usize,
    open: Vec<Open<'a>>,
    /// The children, so far, of the innermost open element.
    nodes: Vec<Node>,
    /// Where a line adds an amount with `+`, a `-` before another is a minus and no bullet.
    adds_an_amount: bool,
}

fn starts_with_amount(text: &str) -> bool {
    let number = text.trim_start_matches([' ', '*', '$', '€', '£', '¥', '₹', '₪', '₩']);
    number.starts_with(|first: char| first.is_ascii_digit())
}

impl<'a> Builder<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        let adds_an_amount =
            source.lines().filter_map(|line| line.trim_start().strip_prefix("+ ")).any(starts_with_amount);
        Self { source, done: 0, open: Vec::new(), nodes: Vec::new(), adds_an_amount }
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn open(&mut self, tag: Tag<'a>, range: Range<usize>) {
        self.put_back_lines(range.start);
        let mut item_number = None;
        match &tag {
            Tag::Item => item_number = self.take_list_marker(),
            Tag::CodeBlock(CodeBlockKind::Fenced(caption)) if !caption.is_empty() => {
                self.done += self.rest().split('\n').next().map_or(0, str::len);
                self.push(Element::Caption, text(caption));
            }
            _ => {}
        }
        self.open.push(Open { tag, siblings: mem::take(&mut self.nodes), item_number });
    }

    pub(super) fn leaf(&mut self, event: Event<'a>, range: Range<usize>) {
        self.put_back_lines(range.start);
        self.skip_to(range.end);
        match event {
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => self.push_text(&words),
            Event::Code(code) => self.push(Element::Plain("code"), text(&code)),
            // In a chat, a line break is meant.
            Event::SoftBreak | Event::HardBreak => self.push(Element::Plain("br"), Vec::new()),
            Event::Rule => self.push(Element::Plain("hr"), Vec::new()),
            _ => {}
        }
    }

    pub(super) fn close(&mut self, range: Range<usize>) {
        let Some(Open { tag, siblings, item_number }) = self.open.pop() else { return };
        match tag {
            Tag::Link { .. } | Tag::Image { .. } => _ = self.skip_to(range.end),
            Tag::TableRow => self.put_back_cells(range.end),
            _ => self.put_back_lines(range.end),
        }
        let children = mem::replace(&mut self.nodes, siblings);
        if let Some(delimiter) = self.literal_delimiter(&tag, range) {
            self.push_text(delimiter);
            self.nodes.extend(children);
            return self.push_text(delimiter);
        }
        match tag {
            Tag::Link { link_type, dest_url, title, id } => {
                self.push_link(link_type, &restored(&dest_url), children);
                self.push_link_words(link_type, &title, &id);
            }
            Tag::Image { link_type, dest_url, title, id } => {
                self.push(Element::ImagePlaceholder(restored(&dest_url)), children);
                self.push_link_words(link_type, &title, &id);
            }
            Tag::Heading { .. } => self.push(Element::Heading, children),
            Tag::Item => self.push(Element::Plain("li"), numbered(item_number, children)),
            Tag::TableHead => self.push(Element::Plain("thead"), vec![Node::Element(Element::Plain("tr"), children)]),
            other => self.push(Element::Plain(self.tag_name(&other)), children),
        }
    }

    pub(super) fn finish(mut self) -> Vec<Node> {
        self.put_back_lines(self.source.len());
        self.nodes
    }

    fn push(&mut self, element: Element, children: Vec<Node>) {
        self.nodes.push(Node::Element(element, children));
    }

    fn push_text(&mut self, words: &str) {
        match self.nodes.last_mut() {
            Some(Node::Text(before)) => before.push_str(&restored(words)),
            _ => self.nodes.extend(text(words)),
        }
    }

    fn rest(&self) -> &'a str {
        self.source.get(self.done..).unwrap_or_default()
    }

    /// Returns the source that it passed.
    fn skip_to(&mut self, offset: usize) -> &'a str {
        let passed = self.source.get(self.done..offset).unwrap_or_default();
        self.done = self.done.max(offset);
        passed
    }

    fn put_back_lines(&mut self, up_to: usize) {
        for line in restored(self.skip_to(up_to)).lines() {
            if line.contains(|character: char| !character.is_whitespace() && !character.is_ascii_punctuation()) {
                self.push(Element::Plain("p"), text(line.trim_start_matches(['>', ' ', '\t']).trim_end()));
            }
        }
    }

    fn put_back_cells(&mut self, up_to: usize) {
        for cell in self.skip_to(up_to).split('|').map(str::trim).filter(|cell| !cell.is_empty()) {
            self.push(Element::Plain("td"), text(cell));
        }
    }

    /// Passes an item's marker, and returns it unless it is a mere bullet.
    fn take_list_marker(&mut self) -> Option<&'a str> {
        let line = self.rest().trim_start_matches(['>', ' ', '\t', '\n']);
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let (marker, after) = line.split_at_checked(digits + 1)?;
        self.done = self.source.len() - after.len();
        let is_sign = (marker == "+" || (marker == "-" && self.adds_an_amount)) && starts_with_amount(after);
        (digits > 0 || is_sign).then_some(marker)
    }

    /// The signs around something that only looks like emphasis, as in `60*45*15` or `5~7 or 8~9`.
    fn literal_delimiter(&self, tag: &Tag<'_>, range: Range<usize>) -> Option<&'static str> {
        let parts = |delimiter: &str, is_glued: fn(&u8) -> bool| {
            let is_between = |start: usize| {
                let neighbours = [start.checked_sub(1), Some(start + delimiter.len())];
                neighbours.into_iter().all(|at| at.and_then(|at| self.source.as_bytes().get(at)).is_some_and(is_glued))
            };
            is_between(range.start) || is_between(range.end.saturating_sub(delimiter.len()))
        };
        match tag {
            Tag::Emphasis if parts("*", |byte| byte.is_ascii_alphanumeric() || *byte == b'#') => Some("*"),
            Tag::Strong if parts("**", u8::is_ascii_digit) => Some("**"),
            Tag::Strikethrough if !self.source.get(range.start..)?.starts_with("~~") => Some("~"),
            _ => None,
        }
    }

    fn push_link(&mut self, kind: LinkType, address: &str, label: Vec<Node>) {
        let scheme = address.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        let is_safe = matches!(scheme.as_deref(), Some("https" | "http" | "mailto" | "tel"));
        match kind {
            LinkType::Email => self.push(Element::Link(format!("mailto:{address}")), label),
            _ if is_safe => self.push(Element::Link(address.into()), label),
            LinkType::Autolink => self.push_text(&format!("<{address}>")),
            _ => self.push(Element::RefusedLink(address.into()), label),
        }
    }

    /// A title would show only on hover, and the name of a reference not at all.
    fn push_link_words(&mut self, kind: LinkType, title: &str, reference: &str) {
        match kind {
            LinkType::Inline if !title.is_empty() => self.push_text(&format!(" ({title})")),
            LinkType::Reference => self.push_text(&format!("[{reference}]")),
            _ => {}
        }
    }

    fn tag_name(&self, tag: &Tag<'_>) -> &'static str {
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => "p",
            Tag::BlockQuote(_) => "blockquote",
            Tag::CodeBlock(_) => "pre",
            Tag::List(None) => "ul",
            Tag::List(Some(_)) => "ol",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Strikethrough => "s",
            Tag::Table(_) => "table",
            Tag::TableRow => "tr",
            Tag::TableCell if self.open.last().is_some_and(|parent| parent.tag == Tag::TableHead) => "th",
            Tag::TableCell => "td",
            _ => "span",
        }
    }
}

fn text(words: &str) -> Vec<Node> {
    vec![Node::Text(restored(words))]
}

/// Puts the number on the item's first line.
fn numbered(number: Option<&str>, mut children: Vec<Node>) -> Vec<Node> {
    let Some(number) = number else { return children };
    let number = Node::Element(Element::ItemNumber, text(&format!("{number} ")));
    match children.first_mut() {
        Some(Node::Element(Element::Plain("p") | Element::Heading, first_line)) => first_line.insert(0, number),
        _ => children.insert(0, number),
    }
    children
}
