//! The charts' numbers as a table. Beside the charts it is out of sight, and still there for screen readers.

use leptos::prelude::*;
use model::{format::count, reliability::series::Slot};
use platform::{
    focus::{bring_into_view, focus},
    page::after_render,
};
use state::{navigation::use_navigation, settings::use_settings};
use widgets::{
    button::Button,
    table::{Cell, Column, Table},
};

use crate::{
    data::use_reliability,
    readings::{MEASURES, bucket_note, reading},
};

const PAGE_SIZE: usize = 50;
/// The bucket, each of [`MEASURES`], and the note.
const COLUMNS: [Column; 9] = [
    Column::main("Period"),
    Column::number("Runs"),
    Column::number("Errors"),
    Column::number("Error rate"),
    Column::number("95% interval"),
    Column::number("Average"),
    Column::number("p50"),
    Column::number("p95"),
    Column::text("Note"),
];

#[component]
pub fn SlotTable() -> impl IntoView {
    let page = use_reliability();
    let settings = use_settings();
    let is_visible = Memo::new(move |_| page.shows_table());
    let total = Memo::new(move |_| page.shown().map_or(0, |shown| shown.series.slots.len()));
    let last_page = Memo::new(move |_| total.get().div_ceil(PAGE_SIZE).max(1));
    let current = Memo::new(move |_| page.query.read().page().min(last_page.get()));
    let first = move || (current.get() - 1) * PAGE_SIZE;
    let rows = move || {
        let shown = page.shown()?;
        let rows = shown.series.slots.iter().skip(first()).take(PAGE_SIZE).map(|bucket| {
            // Unseen links would only be stops for the keyboard. The charts open a bucket themselves.
            let href = is_visible.get().then(|| page.runs_link(&shown, bucket));
            view! { <BucketRow bucket=*bucket label=shown.series.label(bucket, settings.zone()) href /> }
        });
        Some(rows.collect_view())
    };
    let place = Memo::new(move |_| {
        format!("{} to {} of {}", first() + 1, (first() + PAGE_SIZE).min(total.get()), count(total.get() as u64))
    });
    view! {
        <div class="slot-table" class:visually-hidden=move || !is_visible.get()>
            <Table label="Buckets" columns=&COLUMNS>
                <tbody>{rows}</tbody>
            </Table>
            <Show when=move || last_page.get() != 1>
                <div class="list-foot">
                    {place} // Out of sight, the table must have no stop for the keyboard.
                    <Show when=move || is_visible.get() fallback=|| ". The Table view has the rest.">
                        <div class="actions">
                            <TurnPage label="Previous page" current to=move || (current.get() - 1).max(1) />
                            <TurnPage label="Next page" current to=move || (current.get() + 1).min(last_page.get()) />
                            <TurnPage label="Last page" current to=last_page />
                        </div>
                    </Show>
                </div>
            </Show>
        </div>
    }
}

#[component]
fn BucketRow(bucket: Slot, label: String, href: Option<String>) -> impl IntoView {
    let [name, figures @ .., note] = COLUMNS;
    let figures = figures.into_iter().zip(MEASURES);
    view! {
        <tr>
            <Cell column=name>
                {match href {
                    Some(href) => view! { <a href=href>{label}</a> }.into_any(),
                    None => label.into_any(),
                }}
            </Cell>
            {figures.map(|(column, measure)| view! { <Cell column>{reading(measure, &bucket)}</Cell> }).collect_view()}
            <Cell column=note>{bucket_note(&bucket)}</Cell>
        </tr>
    }
}

#[component]
fn TurnPage(label: &'static str, current: Memo<usize>, #[prop(into)] to: Signal<usize>) -> impl IntoView {
    let navigation = use_navigation();
    let turn = move || {
        let number = to.get_untracked();
        navigation.set_param("page", &if number == 1 { String::new() } else { number.to_string() });
        // The buttons are below the table, and a page is read from its top.
        after_render(|| {
            focus(".slot-table a");
            bring_into_view(".slot-table");
        });
    };
    let unavailable = Memo::new(move |_| to.get() == current.get());
    view! {
        <Button unavailable on_click=turn>
            {label}
        </Button>
    }
}
