//! How many traces were read, and the way to read more or to stop.

use leptos::prelude::*;
use state::{announcer::use_announcer, session::use_session, traces::Progress};
use widgets::{button::Button, status::Alert};

use crate::report::use_report;

#[component]
pub fn ReadingProgress() -> impl IntoView {
    let report = use_report();
    let announcer = use_announcer();
    let session = use_session();
    let reader = report.reader;
    let is_reading = Memo::new(move |_| *reader.progress.read() == Progress::Reading);
    let is_slowed = move || is_reading.get() && session.is_slowed.get();
    let words = move || report.coverage.get().of_traces();
    Effect::watch(
        move || is_reading.get(),
        move |is_reading, _, _| {
            if !is_reading {
                announcer.say(untrack(words));
            }
        },
        false,
    );
    // Stop and Read all are one button, so that the focus stays on it.
    let toggle = move || if is_reading.get_untracked() { reader.stop() } else { reader.read_all() };
    view! {
        <div class="progress-line">
            <p class="note">{words} {move || is_slowed().then_some(" The API's rate limit slows the reading.")}</p>
            <Show when=move || is_reading.get()>
                <progress
                    aria-label="Traces read"
                    max=move || reader.goal.get()
                    value=move || report.coverage.get().read
                ></progress>
            </Show>
            <Show when=move || report.coverage.get().read != report.listed()>
                <Button class="small" once=true on_click=toggle>
                    {move || if is_reading.get() { "Stop" } else { "Read all" }}
                </Button>
            </Show>
        </div>
    }
}

#[component]
pub fn ReadingFailure() -> impl IntoView {
    let reader = use_report().reader;
    move || {
        let Progress::Failed(error) = reader.progress.get() else { return None };
        Some(
            view! { <Alert title="Some traces could not be read" cause=error.to_string() on_retry=move || reader.try_again() /> },
        )
    }
}
