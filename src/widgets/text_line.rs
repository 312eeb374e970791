//! A field for one line of text.

use leptos::prelude::*;
use platform::keys::on_press;

use crate::fields::{Field, unique_id};

/// Enter submits, except where it confirms an input method's choice.
#[component]
pub fn TextLine(label: &'static str, value: RwSignal<String>, #[prop(into)] on_submit: Callback<()>) -> impl IntoView {
    let id = unique_id();
    let on_key = on_press(move |press| {
        if press.name() == "Enter" {
            // The focus may move to a button, which the same key would then press.
            press.take();
            if !press.is_repeat() {
                on_submit.run(());
            }
        }
    });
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
