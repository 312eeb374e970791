//! The document: listeners, focus, title, clipboard and downloads.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Reflect};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, Clipboard, Element, Event, FocusOptions, HtmlAnchorElement, HtmlElement, MouseEvent,
    ScrollIntoViewOptions, ScrollLogicalPosition, Url,
};

use crate::ui::reactive::effect;

/// Listens on the window for as long as the calling view exists.
pub fn on_window(event: &'static str, listener: impl FnMut(&Event) + 'static) {
    let options = EventListenerOptions::enable_prevent_default();
    StoredValue::new_local(EventListener::new_with_options(&window(), event, options, listener));
}

/// Whether a media query matches now. The calling effect or memo runs again when that changes.
pub fn media_matches(query: &str) -> bool {
    let Ok(Some(list)) = window().match_media(query) else { return false };
    let changed = Trigger::new();
    changed.track();
    StoredValue::new_local(EventListener::new(&list, "change", move |_| changed.notify()));
    list.matches()
}

/// Changes with the zoom, and when the window moves to another screen. The calling effect then runs again.
pub fn pixel_ratio() -> f64 {
    let ratio = window().device_pixel_ratio();
    media_matches(&format!("(resolution: {ratio}dppx)"));
    ratio
}

pub fn set_title(title: impl Fn() -> String + 'static) {
    effect(move || document().set_title(&format!("{} · Retake", title())));
}

/// Runs once the changes made so far are in the document.
pub fn after_render(work: impl FnOnce() + 'static) {
    Timeout::new(0, work).forget();
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let _ = element.unchecked_ref::<HtmlElement>().focus();
    }
}

/// Gives `element` the focus if nothing has it, as after the focused element was removed. The page stays still.
pub fn refocus(element: Option<Element>) {
    let lost = document().active_element().is_none_or(|element| element.tag_name() == "BODY");
    if let Some(element) = element.filter(|_| lost && document().has_focus() == Ok(true)) {
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        let _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
    }
}

/// Scrolls it as near to the top as the content below it allows.
pub fn bring_into_view(selector: &str) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Start);
    document()
        .query_selector(selector)
        .ok()
        .flatten()
        .inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}

/// The second click of a double click may land on whatever the first one put there.
pub fn is_repeat(click: &MouseEvent) -> bool {
    click.detail() > 1
}

/// `route` as an address that can be pasted anywhere.
pub fn absolute(route: &str) -> String {
    let here = location().href().unwrap_or_default();
    Url::new_with_base(route, &here).map_or(here, |url| url.href())
}

/// Fails where the page is not served securely, or a frame was not given the clipboard.
pub async fn copy(text: &str) -> Result<(), JsValue> {
    let clipboard = Reflect::get(&window().navigator(), &"clipboard".into())?;
    if clipboard.is_undefined() {
        return Err(clipboard);
    }
    JsFuture::from(clipboard.unchecked_into::<Clipboard>().write_text(text)).await.map(drop)
}

pub fn download(name: &str, media_type: &str, text: &str) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(
        &Array::of1(&text.into()),
        &options,
    )?)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(10_000, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}
