//! The field for how many times a turn is replayed.

use leptos::prelude::*;
use model::fork::MOST_ATTEMPTS;
use widgets::fields::CountField;

#[component]
pub fn AttemptsField(
    start: u8,
    /// Told of `None` while the text is no number of attempts.
    #[prop(into)]
    on_change: Callback<Option<u8>>,
) -> impl IntoView {
    let is_invalid = RwSignal::new(false);
    let on_input = move |text: String| {
        let typed = text.trim().parse().ok().filter(|each| (1..=MOST_ATTEMPTS).contains(each));
        is_invalid.set(typed.is_none());
        on_change.run(typed);
    };
    view! { <CountField label="Attempts" most=MOST_ATTEMPTS.into() start=start.to_string() is_invalid on_input /> }
}
