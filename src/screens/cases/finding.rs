//! What the last run found, and why it is not whole where it is not.

use leptos::prelude::*;
use model::cases::{Halt, Phase, Summary};
use parts::moment::Moment;
use widgets::status::{Alert, Notice, Tone};

use crate::screen::use_screen;

#[component]
pub fn RunFinding() -> impl IntoView {
    let screen = use_screen();
    let run = screen.paced_run;
    let summary = Memo::new(move |_| Summary::of(screen.saved.read().iter().map(AsRef::as_ref), &run.read()));
    let played = Memo::new(move |_| {
        let run = run.read();
        summary.read().has_results().then(|| (run.state().versions, run.state().started_at))
    });
    view! {
        <div>
            <h2 class="cases-finding">{move || summary.read().to_string()}</h2>
            {move || {
                let (versions, started_at) = played.get()?;
                Some(
                    view! {
                        <p class="muted">
                            {format!("Played on {versions}. The last run began ")} <Moment at=Some(started_at) /> "."
                        </p>
                    },
                )
            }}
        </div>
    }
}

#[component]
pub fn RunNotices() -> impl IntoView {
    let screen = use_screen();
    let runner = screen.cases.runner;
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
        let now = *screen.versions.data()?;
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
