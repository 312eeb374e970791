//! Keeping the keyboard's place while the page changes under it.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::{focus::refocus, page::after_render};

const TAB_STOPS: &str = "a[href], button, summary, input, select, textarea, [tabindex='0']";

/// For an element that is about to be removed. If it has the focus, its nearest ancestor that stays gets it.
pub fn hand_focus_up(leaving: &Element) {
    if document().active_element().as_ref() != Some(leaving) {
        return;
    }
    let ancestors: Vec<Element> =
        std::iter::successors(leaving.parent_element(), |child| child.parent_element()).collect();
    after_render(move || {
        let heir = ancestors.into_iter().find(|ancestor| ancestor.is_connected());
        if let Some(heir) = heir.as_ref().filter(|heir| !heir.has_attribute("tabindex")) {
            let _ = heir.set_attribute("tabindex", "-1");
        }
        refocus(heir);
    });
}

/// Call it when Tab goes down. For that one press, the stops in `scroller` that are out of its view are passed over.
/// So Tab never scrolls a list that would put new stops in its way without end. Says whether any stop is left.
pub fn skip_stops_out_of_view(scroller: &Element) -> bool {
    let view = scroller.get_bounding_client_rect();
    let focused = document().active_element();
    let Ok(stops) = scroller.query_selector_all(TAB_STOPS) else { return false };
    let stops = (0..stops.length()).filter_map(|index| stops.item(index)?.dyn_into::<Element>().ok());
    let (kept, skipped): (Vec<Element>, Vec<Element>) = stops.partition(|stop| {
        let place = stop.get_bounding_client_rect();
        (place.top() >= view.top() && place.bottom() <= view.bottom()) || focused.as_ref() == Some(stop)
    });
    for stop in &skipped {
        let _ = stop.set_attribute("inert", "");
    }
    after_render(move || skipped.iter().for_each(|stop| stop.remove_attribute("inert").unwrap_or_default()));
    !kept.is_empty()
}
