//! The address after `#`, and a tag on each entry of the tab's history by which it is known again.

use leptos::prelude::{location, window};
use wasm_bindgen::JsValue;
use web_sys::{ScrollRestoration, Url};

pub fn hash() -> String {
    location().hash().unwrap_or_default()
}

/// Adds an entry, which has no tag yet.
pub fn push(hash: &str) {
    let _ = location().set_hash(hash);
}

/// Rewrites the current entry. It fires no `hashchange`.
pub fn replace(hash: &str, tag: Option<u64>) {
    let state = tag.map_or(JsValue::NULL, |tag| JsValue::from_f64(tag as f64));
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(&state, "", Some(hash));
    }
}

pub fn back() {
    if let Ok(history) = window().history() {
        let _ = history.back();
    }
}

pub fn tag() -> Option<u64> {
    Some(window().history().ok()?.state().ok()?.as_f64()? as u64)
}

/// The browser would restore the position before the page has its rows again.
pub fn take_over_scrolling() {
    if let Ok(history) = window().history() {
        let _ = history.set_scroll_restoration(ScrollRestoration::Manual);
    }
}

pub fn scroll_position() -> f64 {
    window().scroll_y().unwrap_or_default()
}

pub fn scroll_to(position: f64) {
    window().scroll_to_with_x_and_y(0.0, position);
}

/// `hash` as an address that can be pasted anywhere.
pub fn absolute(hash: &str) -> String {
    let here = location().href().unwrap_or_default();
    Url::new_with_base(hash, &here).map_or(here, |url| url.href())
}
