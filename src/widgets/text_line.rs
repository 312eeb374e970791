//! A field for one line of text.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::fields::{Field, unique_id};

/// Enter submits, except where it confirms an input method's choice.
#[component]
pub fn TextLine(label: &'static str, value: RwSignal<String>, #[prop(into)] on_submit: Callback<()>) -> impl IntoView {
    let id = unique_id();
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            // The focus may move to a button, which the same key would then press.
            event.prevent_default();
            if !event.repeat() {
                on_submit.run(());
            }
        }
    };
    view! {
        <Field label control=id.clone()>
            <input
                id=id
                type="text"
                dir="auto"
                autocomplete="off"
                prop:value=move || value.get()
                on:input=move |event| value.set(event_target_value(&event))
                on:keydown=on_key
            />
        </Field>
    }
}
