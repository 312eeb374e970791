//! The real runs behind each button, what they will cost, and the budget that pays for them.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    cases::{
        Case, Versions,
        cost::{self, RunPrice},
    },
    fork::MOST_ATTEMPTS,
    format::{counted, dollars},
};
use state::{
    agent::use_agent,
    queries,
    query::{QueryResult, use_query},
};

use crate::screen::use_screen;

#[component]
pub fn Cost(
    attempts: RwSignal<Option<u8>>,
    selection: Memo<Vec<Arc<Case>>>,
    failed: Memo<Vec<Arc<Case>>>,
    price: QueryResult<Option<RunPrice>>,
    cap: Memo<Result<Option<f64>, &'static str>>,
) -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent();
    let budgets = use_query(move || Some(queries::cases::budgets(&agent.id())));
    let known_price = move || *price.data()?;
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
            let cost = known_price().map(|price| format!(", for about {}", dollars(price.times(runs))));
            sentences.extend(
                (runs > 0).then(|| format!("{button} starts {}{}.", counted(runs, "run"), cost.unwrap_or_default())),
            );
        }
        sentences.join(" ")
    };
    let about_money = move |runs: usize| {
        let likely = match (price.data(), price.error()) {
            (Some(price), _) => Some(cost::likely(runs, *price)),
            (None, error) => error.map(|error| format!("The likely cost is not known. {}", error.cause())),
        };
        let left = budgets.data().and_then(|budgets| cost::budget_left(&budgets));
        likely.into_iter().chain(left).collect::<Vec<_>>().join(" ")
    };
    let early_end = move |runs: usize| {
        let likely = known_price()?.times(runs);
        let cap = cap.get().ok()?.filter(|cap| *cap < likely);
        if cost::outruns_the_budget(cap.unwrap_or(likely), &budgets.data().unwrap_or_default()) {
            return Some("Run all will likely use up the budget, and stop before its end.".to_owned());
        }
        cap.map(|cap| format!("Run all will likely stop at your cap of {}, before its end.", dollars(cap)))
    };
    let mistake = |why: String| {
        view! {
            <p class="bad-text" role="alert">
                {why}
            </p>
        }
        .into_any()
    };
    move || {
        let Some(attempts) = attempts.get().map(usize::from) else {
            return mistake(format!("Attempts must be a whole number from 1 to {MOST_ATTEMPTS}."));
        };
        if let Err(why) = cap.get() {
            return mistake(why.into());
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
            <p class="run-cost">{about_money(runs)} " " <span class="warn-text">{early_end(runs)}</span></p>
        }
        .into_any()
    }
}

#[component]
pub fn SpentSoFar() -> impl IntoView {
    let run = use_screen().paced_run;
    let text = Memo::new(move |_| {
        let spending = run.read().state().spending;
        let cap = spending.limit.cap.map(|cap| format!(", with a cap of {}", dollars(cap)));
        Some(format!("About {} so far{}", dollars(spending.so_far()?), cap.unwrap_or_default()))
    });
    view! { <span class="muted">{text}</span> }
}
