//! Text that someone else wrote. It only ever becomes text nodes, never markup.

use std::sync::Arc;

use leptos::{html::custom, prelude::*};

use super::{
    controls::button,
    status::{group, note, span},
};
use crate::{
    model::{
        format::size,
        transcript::{
            find::highlight,
            markdown::{self, DEEPEST_NESTING, Element, MOST_RENDERED_BYTES, Node},
        },
    },
    ui::{
        browser::text::head,
        reactive::{live, nothing},
    },
};

const PREVIEW_BYTES: usize = 600;
/// Laying out megabytes at once would freeze the page, so they come in steps.
const STEP_BYTES: usize = 100_000;

/// `shown_bytes` lives outside a windowed row, so that an opened message stays open.
pub fn message_text(text: &str, needle: &str, shown_bytes: RwSignal<usize>) -> AnyView {
    if text.len() > MOST_RENDERED_BYTES {
        return collapsed("plain", text, needle, shown_bytes, String::new());
    }
    match markdown::parse(text) {
        Some(nodes) => view! { <div class="prose" dir="auto">{marked(nodes, needle)}</div> }.into_any(),
        None => {
            collapsed("plain", text, needle, shown_bytes, format!(" It is nested over {DEEPEST_NESTING} levels deep."))
        }
    }
}

pub fn prose(text: &str) -> AnyView {
    message_text(text, "", RwSignal::new(0))
}

/// Arguments, results and errors, exactly as they are.
pub fn code_block(text: &str) -> AnyView {
    if text.len() > MOST_RENDERED_BYTES {
        return collapsed("code", text, "", RwSignal::new(0), String::new());
    }
    view! { <pre class="code">{text.to_owned()}</pre> }.into_any()
}

fn collapsed(class: &'static str, text: &str, needle: &str, shown_bytes: RwSignal<usize>, why: String) -> AnyView {
    let (text, needle): (Arc<str>, String) = (text.into(), needle.to_owned());
    live(move || {
        let shown = head(&text, shown_bytes.get().max(PREVIEW_BYTES));
        let more = move || shown_bytes.update(|bytes| *bytes += STEP_BYTES);
        let controls = vec![
            note(format!("Showing {} of {}, as plain text.{why}", size(shown.len()), size(text.len()))),
            if shown.len() < text.len() { button("Show more", "small", more) } else { nothing() },
            if shown_bytes.get() > 0 { button("Collapse", "small", move || shown_bytes.set(0)) } else { nothing() },
        ];
        vec![
            view! { <div class=class dir="auto">{marked(vec![Node::Text(shown.into())], &needle)}</div> }.into_any(),
            group("inline", controls),
        ]
        .into_any()
    })
}

fn marked(mut nodes: Vec<Node>, needle: &str) -> Vec<AnyView> {
    highlight(&mut nodes, needle);
    nodes.into_iter().map(render).collect()
}

fn render(node: Node) -> AnyView {
    let (element, mut children): (Element, Vec<AnyView>) = match node {
        Node::Text(text) => return text.into_any(),
        Node::Element(element, children) => (element, children.into_iter().map(render).collect()),
    };
    match element {
        Element::Plain(tag) => custom(tag).child(children).into_any(),
        Element::Heading => group("heading", children),
        Element::NumberedList(first) => view! { <ol start=first.to_string()>{children}</ol> }.into_any(),
        Element::Link(address) => {
            view! { <a href=address.clone() title=address target="_blank" rel="noopener noreferrer">{children}</a> }
                .into_any()
        }
        Element::ImagePlaceholder(address) => {
            view! { <span class="placeholder">"Image not loaded: "{children}{format!(" ({address})")}</span> }
                .into_any()
        }
        Element::RefusedLink(address) => {
            children.push(span("muted", format!(" ({address})")));
            children.into_any()
        }
    }
}
