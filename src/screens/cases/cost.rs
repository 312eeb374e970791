//! The real runs behind each button, what they will cost, and the budget that pays for them.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    cases::{Case, Versions, cost},
    fork::MOST_ATTEMPTS,
    format::{counted, dollars},
};
use parts::running::RunCost;
use widgets::status::Mistake;

use crate::screen::use_screen;

#[component]
pub fn Cost(
    attempts: RwSignal<Option<u8>>,
    selection: Memo<Vec<Arc<Case>>>,
    failed: Memo<Vec<Arc<Case>>>,
    cost: RunCost,
) -> impl IntoView {
    let screen = use_screen();
    let runs_of = |cases: &[Arc<Case>], attempts: usize, versions: Versions| {
        cost::run_count(cases.iter().map(AsRef::as_ref), attempts, versions)
    };
    let about_runs = move |attempts: usize, versions: Versions| {
        let all = cost::runs(screen.saved.read().iter().map(AsRef::as_ref), attempts, versions);
        let mut sentences = vec![format!("Run all starts {all}")];
        let run = screen.paced_run.read();
        for (button, runs) in [
            ("Run selected", runs_of(&selection.read(), attempts, versions)),
            ("Run failed again", runs_of(&failed.read(), attempts, versions)),
            ("Continue", if run.can_go_on() { run.runs_left() } else { 0 }),
        ] {
            let price = cost.known_price().map(|price| format!(", for about {}", dollars(price.times(runs))));
            sentences.extend(
                (runs > 0).then(|| format!("{button} starts {}{}.", counted(runs, "run"), price.unwrap_or_default())),
            );
        }
        sentences.join(" ")
    };
    move || {
        let Some(attempts) = attempts.get().map(usize::from) else {
            return view! { <Mistake text=format!("Attempts must be a whole number from 1 to {MOST_ATTEMPTS}.") /> }
                .into_any();
        };
        if let Err(text) = cost.cap.get() {
            return view! { <Mistake text /> }.into_any();
        }
        let Some(versions) = screen.versions.data() else {
            let looking = || {
                view! {
                    <p class="muted" role="status" aria-label="Loading">
                        "Looking for your draft…"
                    </p>
                }
            };
            return screen.versions.is_loading().then(looking).into_any();
        };
        let runs = runs_of(&screen.saved.read(), attempts, *versions);
        view! {
            <p>{about_runs(attempts, *versions)}</p>
            <p class="run-cost">
                {cost.sentences(|price| cost::likely(runs, price))} " "
                <span class="warn-text">{cost.early_end("Run all", runs)}</span>
            </p>
        }
        .into_any()
    }
}
