//! Measuring and moving the transcript's elements.

use api::ids::MessageId;
use leptos::prelude::window;
use platform::page::window_height;
use web_sys::{Element, HtmlDivElement};

/// On a small screen the rows' frame reaches below the window, so the page scrolls the `rest` that the frame cannot.
pub fn scroll_the_page_for(rest: f64, space: &HtmlDivElement) {
    let hidden_below = (space.get_bounding_client_rect().bottom() - window_height()).max(0.0);
    if rest.abs() >= 1.0 {
        window().scroll_by_with_x_and_y(0.0, rest.min(hidden_below));
    }
}

pub fn id_of(row: &Element) -> Option<MessageId> {
    row.get_attribute("data-row")?.parse().ok()
}

pub fn depth_in_row(window: &HtmlDivElement, id: MessageId, selector: &str) -> Option<f64> {
    let row = row_element(window, id)?;
    Some(row.query_selector(selector).ok()??.get_bounding_client_rect().top() - row.get_bounding_client_rect().top())
}

/// How far below the row's top its current match lies. A wide table that holds it is scrolled sideways to it.
pub fn depth_of_mark(window: &HtmlDivElement, id: MessageId) -> Option<f64> {
    let row = row_element(window, id)?;
    let mark = ["mark.current", "mark"].into_iter().find_map(|mark| row.query_selector(mark).ok()?)?;
    let place = mark.get_bounding_client_rect();
    if let Ok(Some(table)) = mark.closest(".wide-table") {
        let frame = table.get_bounding_client_rect();
        table.scroll_by_with_x_and_y(place.left() - frame.left() - (frame.width() - place.width()) / 2.0, 0.0);
    }
    Some(place.top() - row.get_bounding_client_rect().top())
}

pub fn set_pixels(element: &web_sys::HtmlElement, property: &str, pixels: f64) {
    let _ = element.style().set_property(property, &format!("{pixels}px"));
}

fn row_element(window: &HtmlDivElement, id: MessageId) -> Option<Element> {
    window.query_selector(&format!("[data-row='{id}']")).ok()?
}
