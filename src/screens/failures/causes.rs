//! The table of causes, which fills in as the traces arrive.

use leptos::prelude::*;
use model::{
    failures::{
        causes::{Cause, CauseKey},
        view::Kind,
    },
    format::{count, counted},
};
use state::{navigation::use_navigation, session::use_session, traces::Progress};
use widgets::{
    button::Button,
    status::{Notice, Skeleton, Tone},
    table::Table,
};

use crate::{
    cause_row::{COLUMNS, CauseRow},
    cause_runs::CauseRuns,
    progress::{ReadingFailure, ReadingProgress},
    report::use_report,
};

const ROWS_AT_ONCE: usize = 50;

#[component]
pub fn Causes() -> impl IntoView {
    let report = use_report();
    let session = use_session();
    let chosen: RwSignal<Option<CauseKey>> = use_navigation().remembered::<ArcRwSignal<_>>("cause").into();
    let is_reading = move || *report.reader.progress.read() == Progress::Reading;
    // The top cause opens by itself, but only once the order of the rows has settled.
    let open = Memo::new(move |last: Option<&Option<CauseKey>>| {
        let causes = report.causes.read();
        let chosen = chosen.get().filter(|key| causes.iter().any(|cause| cause.key == *key));
        let top = if is_reading() { last.cloned().flatten() } else { causes.first().map(|cause| cause.key.clone()) };
        chosen.or(top)
    });
    let opened_by_reader = RwSignal::new(0);
    let most_rows = RwSignal::new(ROWS_AT_ONCE);
    let keys = move || Vec::from_iter(report.causes.read().iter().take(most_rows.get()).map(|cause| cause.key.clone()));
    let row = move |key: CauseKey| {
        let cause = watch(key.clone());
        let own = StoredValue::new(key);
        let on_open = move || {
            chosen.set(Some(own.get_value()));
            *opened_by_reader.write() += 1;
        };
        view! { <CauseRow cause is_open=move || *open.read() == Some(own.get_value()) on_open /> }
    };
    view! {
        <section class="panel causes" aria-labelledby="causes-title">
            <div class="panel-head">
                <h2 id="causes-title">"Causes"</h2>
                <Show when=move || session.allows("traces:read")>
                    <ReadingProgress />
                </Show>
            </div>
            <Show when=move || !session.allows("traces:read")>
                <Notice
                    tone=Tone::Warn
                    text="Error text is only in traces, and this token lacks the traces:read scope. \
                          Use one that has it to see the causes."
                />
            </Show>
            <ReadingFailure />
            <Show
                when=move || !report.causes.read().is_empty()
                fallback=move || is_reading().then(|| view! { <Skeleton lines=3 /> })
            >
                <Table label="Causes" columns=&COLUMNS>
                    <tbody>
                        <For each=keys key=CauseKey::clone children=row />
                    </tbody>
                </Table>
                <CausesFoot most_rows />
            </Show>
        </section>
        {move || open.get().map(|key| view! { <CauseRuns cause=watch(key) opened_by_reader /> })}
    }
}

/// One cause as it grows.
fn watch(key: CauseKey) -> Memo<Option<Cause>> {
    let report = use_report();
    Memo::new(move |_| report.causes.read().iter().find(|cause| cause.key == key).cloned())
}

/// Shows how the rows add up to the list.
#[component]
fn CausesFoot(most_rows: RwSignal<usize>) -> impl IntoView {
    let report = use_report();
    let hidden = move || report.causes.read().len().saturating_sub(most_rows.get());
    let sum = move || {
        let read = report.coverage.get().read;
        let listed = report.listed();
        let kind = report.view.kind;
        let mut words = format!("{} in {}", kind.counted(read), counted(report.causes.read().len(), "row"));
        if read < listed {
            words += &format!(", and {} not read", count((listed - read) as u64));
        }
        let in_rows: usize = report.causes.read().iter().map(|cause| cause.runs.len()).sum();
        let overlap = kind == Kind::Tools && in_rows > read;
        words + if overlap { ". A run that met several errors counts in the row of each." } else { "." }
    };
    view! {
        <div class="list-foot">
            <span>{sum}</span>
            <Show when=move || hidden() != 0>
                <Button on_click=move || *most_rows.write() += ROWS_AT_ONCE>"Show more causes"</Button>
            </Show>
        </div>
    }
}
