//! Why the last run is not whole, or no longer holds.

use leptos::prelude::*;
use model::cases::{Halt, Phase, Versions};
use state::{
    query::QueryResult,
    running::{RunOrder, RunView},
};
use widgets::status::{Alert, Notice, Tone};

/// `versions` is what a run that started now would test.
#[component]
pub fn RunNotices<O: RunOrder>(runner: RunView<O>, versions: QueryResult<Versions>) -> impl IntoView {
    let state = Memo::new(move |_| runner.run.get().state().clone());
    let halt = move || {
        let Phase::Halted(halt) = state.get().phase else { return None };
        let title = halt.title();
        let detail = halt.detail(state.read().versions);
        Some(if halt.is_a_failure() {
            view! { <Alert title cause=detail /> }.into_any()
        } else {
            view! { <Notice text=format!("{title}. {detail}") /> }.into_any()
        })
    };
    let outdated = move || {
        let state = state.get();
        let now = *versions.data()?;
        let is_said_already = matches!(&state.phase, Phase::Halted(halt) if !halt.allows_going_on());
        if is_said_already || matches!(state.phase, Phase::NotStarted | Phase::Running) {
            return None;
        }
        let change = match state.versions.change_to(now) {
            Some(Halt::DraftChanged) => "The draft has changed",
            Some(_) => "Another revision was deployed",
            None if state.versions.draft.is_none() && now.draft.is_some() => "You have begun a draft",
            None => return None,
        };
        let older = if state.versions.change_to(now) == Some(Halt::DraftChanged) { "an older text: " } else { "" };
        let text = format!("{change} since the last run. Its results are for {older}{}.", state.versions);
        Some(view! { <Notice tone=Tone::Warn text /> })
    };
    view! {
        {halt}
        {outdated}
        <Show when=move || runner.is_not_stored.get()>
            <Notice
                tone=Tone::Warn
                text="Browser storage has no room for all results of this run. A reload will lose some."
            />
        </Show>
    }
}
