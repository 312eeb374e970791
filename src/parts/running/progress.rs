//! How far a run has come, what it has cost, and why it is slow where it is.

use leptos::prelude::*;
use model::format::dollars;
use state::running::{RunOrder, RunView};

use super::PacedRun;

#[component]
pub fn RunProgress<O: RunOrder>(
    runner: RunView<O>,
    run: PacedRun<O::Trial>,
    label: &'static str,
    /// How many are done, and of how many.
    #[prop(into)]
    counts: Signal<(usize, usize)>,
    #[prop(into)] text: Signal<String>,
) -> impl IntoView {
    let spent = Memo::new(move |_| {
        let spending = run.read().state().spending;
        let cap = spending.limit.cap.map(|cap| format!(", with a cap of {}", dollars(cap)));
        Some(format!("About {} so far{}", dollars(spending.so_far()?), cap.unwrap_or_default()))
    });
    let why_it_is_slow = Memo::new(move |_| {
        if runner.is_paused.get() {
            Some("The API's rate limit was reached. The run waits for it to pass, and then goes on.")
        } else if run.read().is_role_in_doubt() {
            Some("One attempt is played at a time, until Retake has seen that this token can reject a write.")
        } else {
            None
        }
    });
    view! {
        <div class="run-progress">
            <progress aria-label=label max=move || counts.get().1 value=move || counts.get().0></progress>
            <span>{text}</span>
            <span class="muted">{spent}</span>
        </div>
        {move || why_it_is_slow.get().map(|reason| view! { <p role="status">{reason}</p> })}
    }
}
