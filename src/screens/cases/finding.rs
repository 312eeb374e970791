//! What the last run found.

use leptos::prelude::*;
use model::cases::Summary;
use parts::moment::Moment;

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
