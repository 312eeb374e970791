//! Moving the keyboard's focus, and bringing an element into view.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use crate::{
    history::{scroll_position, scroll_to},
    page::{after_render, next_frame, window_height},
};

/// A long list builds a row only once the page is scrolled near it.
const MOST_FRAMES_TO_APPEAR: usize = 40;

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}

pub fn focus_within(parent: &Element, selector: &str) {
    if let Ok(Some(element)) = parent.query_selector(selector) {
        let _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}

/// Gives `element` the focus if nothing has it, as after the focused element was removed. The page stays still.
pub fn refocus(element: Option<Element>) {
    let lost = document().active_element().is_none_or(|element| element.tag_name() == "BODY");
    if let Some(element) = element.filter(|_| lost && document().has_focus() == Ok(true)) {
        focus_in_place(element.unchecked_ref());
    }
}

/// Scrolls it as near to the top as the content below it allows.
pub fn bring_into_view(selector: &str) {
    scroll_into_view(selector, ScrollLogicalPosition::Start);
}

/// Scrolls no further than is needed. Focusing does that too, but not for an element that has the focus already.
pub fn keep_in_view(selector: &str) {
    scroll_into_view(selector, ScrollLogicalPosition::Nearest);
}

fn scroll_into_view(selector: &str, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    document()
        .query_selector(selector)
        .ok()
        .flatten()
        .inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}

/// A way to find the focused link or row again, once its page has been built anew.
#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    selector: String,
    /// How many elements above it match too.
    rank: u32,
}

impl Bookmark {
    pub fn of_focus() -> Option<Self> {
        let focused = document().active_element()?.closest("main *").ok()??;
        let around = |selector: &str| focused.closest(selector).ok().flatten();
        let link = around("a[href]").or_else(|| around("tr")?.query_selector("a[href]").ok()?);
        let (element, attribute) = match link {
            Some(link) => (link, "href"),
            None => (around("[data-message-id]")?, "data-message-id"),
        };
        let selector = format!("main [{attribute}={:?}]", element.get_attribute(attribute)?);
        let matches = document().query_selector_all(&selector).ok()?;
        let rank = (0..matches.length()).find(|rank| element.is_same_node(matches.get(*rank).as_ref()))?;
        Some(Self { selector, rank })
    }

    pub fn first(selector: String) -> Self {
        Self { selector, rank: 0 }
    }

    /// Focuses it as soon as it is in the page, without scrolling. It gives up if the reader moves the focus first.
    pub async fn restore(self) {
        let before = document().active_element();
        for _ in 0..MOST_FRAMES_TO_APPEAR {
            next_frame().await;
            let now = document().active_element();
            if now != before && now.is_some_and(|element| element.matches("body, main, .list-foot") == Ok(false)) {
                return;
            }
            let matches = document().query_selector_all(&self.selector).ok();
            if let Some(found) = matches.and_then(|matches| matches.get(self.rank).or(matches.get(0))) {
                return focus_in_place(found.unchecked_ref());
            }
        }
    }
}

fn focus_in_place(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

/// Keeps an element where it is on screen while rows above it come or go. Not every browser does that by itself.
pub fn hold_still(selector: String) {
    let top = move || Some(document().query_selector(&selector).ok()??.get_bounding_client_rect().top());
    let before = top();
    after_render(move || {
        if let Some((before, after)) = before.zip(top()) {
            scroll_to(scroll_position() + after - before);
        }
    });
}

/// Whether more than a sliver of it is on screen.
pub fn is_in_view(selector: &str) -> bool {
    const SLIVER: f64 = 60.0;
    let height = window_height();
    let area = document().query_selector(selector).ok().flatten().map(|element| element.get_bounding_client_rect());
    area.is_some_and(|area| area.bottom() > SLIVER && area.top() < height - SLIVER)
}
