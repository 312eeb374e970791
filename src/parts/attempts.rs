//! The field for how many times a turn is replayed.

use leptos::prelude::*;
use model::fork::MOST_ATTEMPTS;
use widgets::fields::{Field, unique_id};

#[component]
pub fn AttemptsField(
    start: u8,
    /// Told of `None` while the text is no number of attempts.
    #[prop(into)]
    on_change: Callback<Option<u8>>,
) -> impl IntoView {
    let id = unique_id();
    let is_invalid = RwSignal::new(false);
    let on_input = move |event| {
        let typed = event_target_value(&event).trim().parse().ok().filter(|each| (1..=MOST_ATTEMPTS).contains(each));
        is_invalid.set(typed.is_none());
        on_change.run(typed);
    };
    view! {
        <Field label="Attempts" control=id.clone()>
            <input
                id=id
                type="number"
                min="1"
                max=MOST_ATTEMPTS
                value=start
                aria-invalid=move || is_invalid.get().then_some("true")
                on:input=on_input
            />
        </Field>
    }
}
