//! Text that someone else wrote. It only ever becomes text nodes, never markup.

use leptos::{html::custom, prelude::*};
use model::{
    format::size,
    transcript::{
        find::highlight,
        markdown::{self, DEEPEST_NESTING, Element, MOST_RENDERED_BYTES, Node},
    },
};
use platform::text::head;

use crate::button::Button;

const PREVIEW_BYTES: usize = 600;
/// Laying out megabytes at once would freeze the page, so they come in steps.
const STEP_BYTES: usize = 100_000;

/// A message as Markdown, or collapsed and plain where it is too long or too deep for that.
#[component]
pub fn MessageText(
    #[prop(into)] text: String,
    /// What a search is looking for. Its matches are marked.
    #[prop(optional)]
    needle: String,
    /// How much of a collapsed message is open. A windowed row passes its own, so that the message stays open.
    #[prop(optional, into)]
    shown_bytes: RwSignal<usize>,
) -> impl IntoView {
    if text.len() > MOST_RENDERED_BYTES {
        return view! { <Collapsed class="plain" text needle shown_bytes /> }.into_any();
    }
    match markdown::parse(&text) {
        Some(nodes) => view! { <div class="prose" dir="auto">{marked(nodes, &needle)}</div> }.into_any(),
        None => {
            let why = format!(" It is nested over {DEEPEST_NESTING} levels deep.");
            view! { <Collapsed class="plain" text needle shown_bytes why /> }.into_any()
        }
    }
}

/// Arguments, results and errors, exactly as they are.
#[component]
pub fn CodeBlock(#[prop(into)] text: String) -> impl IntoView {
    if text.len() > MOST_RENDERED_BYTES {
        return view! { <Collapsed class="code" text /> }.into_any();
    }
    view! { <pre class="code">{text}</pre> }.into_any()
}

#[component]
fn Collapsed(
    class: &'static str,
    text: String,
    #[prop(optional)] needle: String,
    #[prop(optional)] shown_bytes: RwSignal<usize>,
    #[prop(optional)] why: String,
) -> impl IntoView {
    let whole = text.len();
    let shown = Memo::new(move |_| head(&text, shown_bytes.get().max(PREVIEW_BYTES)).to_owned());
    view! {
        <div class=class dir="auto">{move || marked(vec![Node::Text(shown.get())], &needle)}</div>
        <div class="inline">
            <p class="note">
                {move || format!("Showing {} of {}, as plain text.{why}", size(shown.read().len()), size(whole))}
            </p>
            <Show when=move || shown.read().len() < whole>
                <Button class="small" on_click=move || *shown_bytes.write() += STEP_BYTES>"Show more"</Button>
            </Show>
            <Show when=move || shown_bytes.get() != 0>
                <Button class="small" on_click=move || shown_bytes.set(0)>"Collapse"</Button>
            </Show>
        </div>
    }
}

fn marked(mut nodes: Vec<Node>, needle: &str) -> Vec<AnyView> {
    highlight(&mut nodes, needle);
    nodes.into_iter().map(render).collect()
}

fn render(node: Node) -> AnyView {
    let (element, children): (Element, Vec<AnyView>) = match node {
        Node::Text(text) => return text.into_any(),
        Node::Element(element, children) => (element, children.into_iter().map(render).collect()),
    };
    match element {
        Element::Plain(tag) => custom(tag).child(children).into_any(),
        Element::Heading => view! { <div class="heading">{children}</div> }.into_any(),
        Element::NumberedList(first) => view! { <ol start=first.to_string()>{children}</ol> }.into_any(),
        Element::Link(address) => {
            view! { <a href=address.clone() title=address target="_blank" rel="noopener noreferrer">{children}</a> }
                .into_any()
        }
        Element::ImagePlaceholder(address) => {
            view! { <span class="placeholder">"Image not loaded: " {children} {format!(" ({address})")}</span> }
                .into_any()
        }
        Element::RefusedLink(address) => {
            view! { {children} <span class="muted" dir="auto">{format!(" ({address})")}</span> }.into_any()
        }
    }
}
