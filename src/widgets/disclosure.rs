//! A section that opens on a click.

use leptos::prelude::*;
use web_sys::{Element, Event};

/// It builds its contents only while it is open.
#[component]
pub fn Disclosure(
    #[prop(into)] summary: Signal<String>,
    /// Pass one to open it from the start, or to keep its state elsewhere.
    #[prop(optional, into)]
    open: RwSignal<bool>,
    #[prop(optional, into)] on_open: Option<Callback<()>>,
    children: ChildrenFn,
) -> impl IntoView {
    let on_toggle = move |event: Event| {
        let is_open = event_target::<Element>(&event).has_attribute("open");
        open.try_set(is_open);
        if let Some(on_open) = on_open.filter(|_| is_open) {
            on_open.try_run(());
        }
    };
    view! {
        <details open=move || open.get() on:toggle=on_toggle>
            <summary>{summary}</summary>
            <Show when=move || open.get()>{children()}</Show>
        </details>
    }
}
