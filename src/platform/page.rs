//! The window and the document: listeners, media queries, the title and timing.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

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

/// In CSS pixels.
pub fn window_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

pub fn set_title(title: impl Fn() -> String + 'static) {
    Effect::new(move || document().set_title(&format!("{} · Retake", title())));
}

/// Runs once the changes made so far are in the document.
pub fn after_render(work: impl FnOnce() + 'static) {
    Timeout::new(0, work).forget();
}

/// The second click of a double click may land on whatever the first one put there.
pub fn is_repeat(click: &MouseEvent) -> bool {
    click.detail() > 1
}

/// Hears every scroll in the page, of the window or of an element, for as long as the calling view exists.
pub fn on_any_scroll(mut listener: impl FnMut() + 'static) {
    let options = EventListenerOptions::run_in_capture_phase();
    StoredValue::new_local(EventListener::new_with_options(&window(), "scroll", options, move |_| listener()));
}

/// Resolves just before the next paint. It waits for as long as the tab is hidden.
pub async fn next_frame() {
    let (sender, frame) = futures::channel::oneshot::channel();
    request_animation_frame(move || sender.send(()).unwrap_or_default());
    frame.await.unwrap_or_default();
}

/// The address of the running build's main module, as `index.html` writes it. It differs from build to build.
pub fn build_address() -> Option<String> {
    document().get_element_by_id("app-wasm")?.get_attribute("href")
}

pub fn set_theme(name: &str) {
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute("data-theme", name);
    }
}

/// Takes over plain clicks on links to a `#` address, for as long as the calling view exists.
pub fn on_route_link(follow: impl Fn(&str) + 'static) {
    on_window("click", move |event| {
        let Some(click) = event.dyn_ref::<MouseEvent>() else { return };
        let opens_elsewhere = click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key();
        if let Some((_, href)) = route_link(event).filter(|_| !opens_elsewhere && !click.default_prevented()) {
            click.prevent_default();
            follow(&href);
        }
    });
}

/// When a link to a `#` address is about to be opened in another tab, or copied, `outside` gives its address there.
/// In a frame, the link's own address would open Retake without its host.
pub fn on_link_to_elsewhere(outside: impl Fn(&str) -> String + Clone + 'static) {
    for kind in ["click", "auxclick", "contextmenu", "dragstart"] {
        let outside = outside.clone();
        on_window(kind, move |event| {
            let Some((link, href)) = route_link(event).filter(|_| !event.default_prevented()) else { return };
            let _ = link.set_attribute("href", &outside(&href));
            // The browser reads the address as soon as this event has passed.
            after_render(move || link.set_attribute("href", &href).unwrap_or_default());
        });
    }
}

fn route_link(event: &Event) -> Option<(Element, String)> {
    let link = event.target()?.dyn_into::<Element>().ok()?.closest("a[href^='#']:not([target])").ok()??;
    let href = link.get_attribute("href")?;
    Some((link, href))
}
