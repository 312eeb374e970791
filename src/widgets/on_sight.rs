//! Knowing when something is on screen, so that what it needs is read only then.

use leptos::{html::Span, prelude::*};
use leptos_use_intersection_observer::use_intersection_observer;

/// Keeps `in_view` true for as long as its children are on screen.
#[component]
pub fn OnSight(in_view: RwSignal<bool>, children: Children) -> impl IntoView {
    let element = NodeRef::<Span>::new();
    use_intersection_observer(element, move |entries, _| {
        if let Some(entry) = entries.last() {
            in_view.try_set(entry.is_intersecting());
        }
    });
    view! {
        <span node_ref=element class="on-sight" dir="auto">
            {children()}
        </span>
    }
}
