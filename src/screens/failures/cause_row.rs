//! One cause in the table.

use leptos::prelude::*;
use model::{
    failures::causes::{Cause, TREND_BARS},
    format::{NO_VALUE, count, counted},
};
use state::settings::use_settings;
use widgets::{
    status::{Badge, Tone},
    table::{Cell, Column},
};

use crate::report::use_report;

const CAUSE: Column = Column::main("Cause");
const RUNS: Column = Column::number("Runs");
const CUSTOMERS: Column = Column::number("Customers");
const SEEN: Column = Column::text("First and last seen");
const REVISIONS: Column = Column::text("Revisions");
const TREND: Column = Column::text("Trend");
pub const COLUMNS: [Column; 6] = [CAUSE, RUNS, CUSTOMERS, SEEN, REVISIONS, TREND];

#[component]
pub fn CauseRow(
    cause: Memo<Option<Cause>>,
    #[prop(into)] is_open: Signal<bool>,
    #[prop(into)] on_open: Callback<()>,
) -> impl IntoView {
    let report = use_report();
    let settings = use_settings();
    let text = move |of: fn(&Cause) -> String| move || cause.read().as_ref().map(of);
    let novelty = move || {
        let revision = report.new_in(cause.read().as_ref()?)?;
        Some(view! { <Badge label=format!("New in revision {revision}") tone=Tone::Bad /> })
    };
    let seen = move || {
        let (first, last) = cause.read().as_ref()?.seen?;
        Some(view! {
            <div>{settings.moment(first)}</div>
            <div>{settings.moment(last)}</div>
        })
    };
    // The whole row takes a click, and its button takes the keyboard, whose click reaches the row too.
    view! {
        <tr class:open=is_open on:click=move |_| on_open.run(())>
            <Cell column=CAUSE>
                <button type="button" class="cause" dir="auto" aria-current=move || is_open.get().then_some("true")>
                    {text(|cause| cause.example.clone())}
                </button>
                <div class="inline">
                    <span class="note">{text(source)}</span>
                    {novelty}
                </div>
            </Cell>
            <Cell column=RUNS>{text(|cause| count(cause.runs.len() as u64))}</Cell>
            <Cell column=CUSTOMERS>{text(|cause| count(cause.customers as u64))}</Cell>
            <Cell column=SEEN>{seen}</Cell>
            <Cell column=REVISIONS>{text(revisions)}</Cell>
            <Cell column=TREND>{move || cause.read().as_ref().map(|cause| view! { <Trend bars=cause.trend /> })}</Cell>
        </tr>
    }
}

fn source(cause: &Cause) -> String {
    let label = cause.source_label().unwrap_or_else(|| "The cause is not known".into());
    if cause.errors > cause.runs.len() { format!("{label} · {}", counted(cause.errors, "failed call")) } else { label }
}

fn revisions(cause: &Cause) -> String {
    let numbers: Vec<String> = cause.revisions.iter().map(u32::to_string).collect();
    match numbers.as_slice() {
        [] => NO_VALUE.into(),
        [first, _, _, _, .., last] => format!("{} from {first} to {last}", numbers.len()),
        few => few.join(", "),
    }
}

#[component]
fn Trend(bars: [u32; TREND_BARS]) -> impl IntoView {
    const HEIGHT: f64 = 28.0;
    let most = f64::from(bars.into_iter().max().unwrap_or(0).max(1));
    let bar = |(index, runs): (usize, u32)| {
        format!("M{} {HEIGHT}v-{:.1}h3V{HEIGHT}z", index * 4, (f64::from(runs) / most * HEIGHT).max(2.0))
    };
    let outline: String = bars.into_iter().enumerate().filter(|(_, runs)| *runs > 0).map(bar).collect();
    let label =
        format!("Runs in {TREND_BARS} equal parts of the window: {}", bars.map(|runs| runs.to_string()).join(", "));
    view! {
        <svg class="trend" viewBox="0 0 95 28" role="img" aria-label=label>
            <path d=outline />
        </svg>
    }
}
