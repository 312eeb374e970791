//! The controls of a window that is a range ending now, or else has two dates.

use api::{reliability::Window, wire::Millis};
use leptos::prelude::*;
use model::reliability::view;
use state::navigation::use_navigation;
use widgets::fields::{Choices, Select};

use crate::filters::InstantFilter;

const CUSTOM: &str = "custom";

/// `window` is the one that the page shows, and `None` for a link that names none that can be used.
#[component]
pub fn WindowFilter(#[prop(into)] window: Signal<Option<Window>>) -> impl IntoView {
    let navigation = use_navigation();
    let end = move |label: &'static str, read: fn(Window) -> Millis, write: fn(Window, Millis) -> Window| {
        let set = move |at: Option<Millis>| {
            if let Some((window, at)) = window.get_untracked().zip(at) {
                navigation.go(&navigation.link_here(|query| view::with_window(query, write(window, at))));
            }
        };
        view! { <InstantFilter label value=move || window.get().map(read) on_change=set /> }
    };
    view! {
        <RangeSelect window />
        {end("From", |window| window.from, |window, from| Window { from, ..window })}
        {end("To", |window| window.to, |window, to| Window { to, ..window })}
    }
}

#[component]
fn RangeSelect(window: Signal<Option<Window>>) -> impl IntoView {
    let navigation = use_navigation();
    let query = navigation.page_query();
    let ranges = move || {
        let current = view::range(&query.read()).filter(|range| !view::PRESETS.contains(&range.as_str()));
        let ranges = view::PRESETS.into_iter().chain(current.as_deref());
        let mut listed: Choices = ranges.filter_map(|range| Some((range.into(), view::range_label(range)?))).collect();
        listed.push((CUSTOM.into(), "Custom".into()));
        listed
    };
    let choose = move |range: String| {
        navigation.go(&navigation.link_here(|query| match window.get_untracked().filter(|_| range == CUSTOM) {
            Some(window) => view::with_window(query, window),
            None => view::with_range(query, &range),
        }));
    };
    view! {
        <Select
            label="Window"
            choices=ranges
            value=move || view::range(&query.read()).unwrap_or(CUSTOM.into())
            on_change=choose
        />
    }
}
