//! Text that someone else wrote. It only ever becomes text nodes, never markup.

use std::ops::Range;

use leptos::{html::custom, prelude::*};
use model::{
    folding::{fold, places},
    format::size,
    transcript::{
        find::highlight,
        markdown::{self, DEEPEST_NESTING, Element, MOST_RENDERED_BYTES, Node},
    },
};
use platform::text::head;

use crate::{
    button::Button,
    icon::{Icon, Shape},
};

const PREVIEW_BYTES: usize = 600;
/// Laying out megabytes at once would freeze the page, so they come in steps.
const STEP_BYTES: usize = 100_000;

/// What a search is looking for. Its matches are marked.
#[derive(Clone, Default)]
pub struct Sought {
    /// It is folded.
    pub needle: String,
    /// The match that the reader is at, counted from 0 within this text.
    pub current: Signal<Option<usize>>,
}

/// A reply as Markdown, with a switch to its raw text. It is collapsed and plain where it is too long or too deep.
#[component]
pub fn MessageText(
    #[prop(into)] text: String,
    #[prop(optional)] sought: Sought,
    /// How much of a collapsed message is open. A windowed row passes its own, so that the message stays open.
    #[prop(optional, into)]
    shown_bytes: RwSignal<usize>,
    /// Whether the reader asked for the raw text. A windowed row passes its own.
    #[prop(optional, into)]
    raw: RwSignal<bool>,
    /// Changes the Markdown before it is shown.
    #[prop(optional, into)]
    adapt: Option<Callback<Vec<Node>, Vec<Node>>>,
) -> impl IntoView {
    if text.len() > MOST_RENDERED_BYTES {
        return view! { <Collapsed class="plain" text sought shown_bytes /> }.into_any();
    }
    let Some(mut nodes) = markdown::parse(&text) else {
        let why = format!(" It is nested over {DEEPEST_NESTING} levels deep.");
        return view! { <Collapsed class="plain" text sought shown_bytes why /> }.into_any();
    };
    if let Some(adapt) = adapt {
        nodes = adapt.run(nodes);
    }
    // A match in an address or in the markup can be shown only in the raw text.
    let is_marked = highlight(&mut nodes, &sought.needle);
    let hides_match = RwSignal::new(!is_marked && !sought.needle.is_empty() && fold(&text).contains(&sought.needle));
    let is_raw = move || raw.get() || hides_match.get();
    let switch = move || {
        raw.set(!untrack(is_raw));
        hides_match.set(false);
    };
    let body = move || {
        if is_raw() {
            return view! { <PlainText text=text.clone() sought=sought.clone() /> }.into_any();
        }
        view! {
            <div class="prose" dir="auto">
                {nodes.iter().cloned().map(|node| render(node, sought.current)).collect_view()}
            </div>
        }
        .into_any()
    };
    view! {
        <div class="markdown">
            <Button class="quiet small square" label="Raw text" pressed=is_raw on_click=switch>
                <Icon shape=Shape::Code />
            </Button>
            {body}
        </div>
    }
    .into_any()
}

/// Every character as it was typed, as for a customer's turn. Its props are those of [`MessageText`].
#[component]
pub fn PlainText(
    #[prop(into)] text: String,
    #[prop(optional)] sought: Sought,
    #[prop(optional, into)] shown_bytes: RwSignal<usize>,
) -> impl IntoView {
    if text.len() > MOST_RENDERED_BYTES {
        return view! { <Collapsed class="plain" text sought shown_bytes /> }.into_any();
    }
    view! {
        <p class="plain" dir="auto">
            {marked(text, &sought.needle, sought.current)}
        </p>
    }
    .into_any()
}

/// Arguments, results and errors, exactly as they are.
#[component]
pub fn CodeBlock(#[prop(into)] text: String, #[prop(optional)] sought: Sought) -> impl IntoView {
    if text.len() > MOST_RENDERED_BYTES {
        return view! { <Collapsed class="code" text sought /> }.into_any();
    }
    view! { <pre class="code">{marked(text, &sought.needle, sought.current)}</pre> }.into_any()
}

#[component]
fn Collapsed(
    class: &'static str,
    text: String,
    #[prop(optional)] sought: Sought,
    #[prop(optional)] shown_bytes: RwSignal<usize>,
    #[prop(optional)] why: String,
) -> impl IntoView {
    let whole = text.len();
    let Sought { needle, current } = sought;
    let matches = places(&text, &needle);
    let shown = Memo::new(move |_| {
        let wanted = matches.get(current.get().unwrap_or(0)).cloned();
        let part = shown_part(&text, shown_bytes.get(), wanted);
        let matches_above = matches.partition_point(|found| found.start < part.start);
        (text.get(part.clone()).unwrap_or_default().to_owned(), part, matches_above)
    });
    let current_in_part = Signal::derive(move || current.get()?.checked_sub(shown.read().2));
    let extent = move || {
        let part = shown.read().1.clone();
        let place = if part.start == 0 { "" } else { ", from just before the match" };
        format!("Showing {} of {}{place}, as plain text.{why}", size(part.len()), size(whole))
    };
    view! {
        <div class=class dir="auto">
            {move || marked(shown.get().0, &needle, current_in_part)}
        </div>
        <div class="inline">
            <p class="note">{extent}</p>
            <Show when=move || shown.read().1.end != whole>
                <Button class="small" on_click=move || *shown_bytes.write() += STEP_BYTES>
                    "Show more"
                </Button>
            </Show>
            <Show when=move || shown_bytes.get() != 0>
                <Button class="small" on_click=move || shown_bytes.set(0)>
                    "Collapse"
                </Button>
            </Show>
        </div>
    }
}

/// What the reader opened, and always the match that they are at. The text before a match that lies far in is left out.
fn shown_part(text: &str, opened_bytes: usize, wanted: Option<Range<usize>>) -> Range<usize> {
    let end_after = |start: usize, bytes: usize| start + head(text.get(start..).unwrap_or_default(), bytes).len();
    let Some(found) = wanted else { return 0..end_after(0, opened_bytes.max(PREVIEW_BYTES)) };
    let start = if found.start < STEP_BYTES {
        0
    } else {
        end_after(text.floor_char_boundary(found.start - 2 * PREVIEW_BYTES), PREVIEW_BYTES)
    };
    start..end_after(start, found.end - start + opened_bytes.max(PREVIEW_BYTES))
}

fn marked(text: String, needle: &str, current: Signal<Option<usize>>) -> Vec<AnyView> {
    let mut nodes = [Node::Text(text)];
    highlight(&mut nodes, needle);
    nodes.into_iter().map(|node| render(node, current)).collect()
}

fn render(node: Node, current: Signal<Option<usize>>) -> AnyView {
    let (element, children): (Element, Vec<AnyView>) = match node {
        Node::Text(text) => return text.into_any(),
        Node::Element(element, children) => {
            (element, children.into_iter().map(|child| render(child, current)).collect())
        }
    };
    match element {
        // A table that is wider than its panel scrolls, which the keyboard must be able to do too.
        Element::Plain("table") => view! {
            <div class="wide-table" role="group" aria-label="Table" tabindex="0">
                <table>{children}</table>
            </div>
        }
        .into_any(),
        Element::Plain(tag) => custom(tag).child(children).into_any(),
        Element::Match(rank) => {
            view! { <mark class:current=move || current.get() == Some(rank)>{children}</mark> }.into_any()
        }
        Element::Heading => view! { <div class="heading">{children}</div> }.into_any(),
        Element::ItemNumber => view! { <span class="item-number">{children}</span> }.into_any(),
        Element::Caption => view! { <p class="note">{children}</p> }.into_any(),
        Element::Link(address) => view! {
            <a href=address.clone() title=address target="_blank" rel="noopener noreferrer">
                {children}
            </a>
        }
        .into_any(),
        Element::ImagePlaceholder(address) => {
            view! { <span class="placeholder">"Image not loaded: " {children} {format!(" ({address})")}</span> }
                .into_any()
        }
        Element::RefusedLink(address) => view! {
            {children}
            <span class="muted" dir="auto">
                {format!(" ({address})")}
            </span>
        }
        .into_any(),
    }
}
