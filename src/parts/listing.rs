//! A paged list on screen: its table, how much of it is loaded, and the way to more.

use std::{collections::HashMap, sync::Arc};

use api::paging::{Extent, STALLED};
use by_address::ByAddress;
use leptos::prelude::*;
use model::format::{count, counted};
use platform::{focus::Bookmark, task::Latest};
use state::{
    navigation::use_navigation,
    query::{ListedRow, Listing, ListingResult},
};
use widgets::{
    button::Button,
    table::{Column, Table},
    windowed::Windowed,
};

use crate::loaded::Pending;

/// The child gives the `<tr>` of one row.
#[component]
pub fn ListingTable<T, V>(
    listing: ListingResult<T>,
    label: &'static str,
    /// What one row is, such as "run".
    noun: &'static str,
    columns: &'static [Column],
    /// Stands in the place of a list with no rows.
    #[prop(into)]
    empty: ViewFn,
    children: impl Fn(Arc<T>) -> V + Send + Sync + Copy + 'static,
) -> impl IntoView
where
    T: ListedRow,
    V: IntoView + 'static,
{
    let navigation = use_navigation();
    let rows = Memo::new_with_compare(move |last| keeping_unchanged(last, listing.rows()), |_, _| true);
    let load_more = use_load_more(listing);
    let counts = Memo::new(move |_| listing.data().as_deref().map(RowCounts::of));
    // Rows are told apart by address, because one that was read again may have changed.
    view! {
        <Show when=move || !rows.read().is_empty()>
            <Table label columns>
                <Windowed
                    tag="tbody"
                    rows
                    key=|row| ByAddress(row.clone())
                    heights=navigation.remembered(label)
                    children
                />
            </Table>
        </Show>
        <Pending query=listing what="the list" lines=8 />
        <Show when=move || counts.get().is_some() && listing.error().is_none()>
            <ListFoot
                noun
                counts=move || counts.get().unwrap_or_default()
                loading=move || listing.is_loading()
                on_more=load_more
                empty=empty.clone()
            />
        </Show>
    }
}

/// A row that was read again and is the same keeps its address, and so its element and its focus.
fn keeping_unchanged<T: ListedRow>(last: Option<&Vec<Arc<T>>>, rows: Vec<Arc<T>>) -> Vec<Arc<T>> {
    let known: HashMap<_, _> = last.into_iter().flatten().map(|row| (row.key(), row)).collect();
    rows.into_iter()
        .map(|row| known.get(&row.key()).filter(|old| ***old == row).map_or(row, |old| Arc::clone(old)))
        .collect()
}

/// Once the rows have come, the focus goes to the first of them. Its button is then far below, or gone.
fn use_load_more<T: ListedRow>(listing: ListingResult<T>) -> Callback<()> {
    let first_new = StoredValue::new(None::<usize>);
    let focusing = Latest::default();
    Effect::new(move || {
        let Some(index) = (!listing.is_loading()).then(|| first_new.write_value().take()).flatten() else { return };
        if document().active_element().is_none_or(|focused| focused.matches("a, input, select") == Ok(false)) {
            // The header is the table's first row, and rows are counted from 1.
            focusing.run(Bookmark::first(format!("main tr[aria-rowindex='{}'] a", index + 2)).restore());
        }
    });
    Callback::new(move |()| {
        first_new.set_value(Some(untrack(|| listing.rows().len())));
        listing.load_more();
    })
}

#[derive(Clone, Copy, Default, PartialEq)]
struct RowCounts {
    shown: usize,
    read: usize,
    total: Option<u64>,
    extent: Extent,
}

impl RowCounts {
    fn of<T: ListedRow>(listing: &Listing<T>) -> Self {
        Self { shown: listing.rows.len(), read: listing.rows_read(), total: listing.total(), extent: listing.extent() }
    }

    fn describe(self, noun: &str) -> String {
        let mut words = counted(self.shown, noun);
        if self.read > self.shown {
            words += &format!(", from {} read", count(self.read as u64));
        }
        let share = self.total.map_or_else(|| "so far".into(), |total| format!("of {}", count(total)));
        match self.extent {
            Extent::Whole => words,
            Extent::Cut => format!("{words} {share}"),
            Extent::Stalled => format!("{words} {share}. {STALLED}"),
        }
    }
}

#[component]
fn ListFoot(
    noun: &'static str,
    #[prop(into)] counts: Signal<RowCounts>,
    #[prop(into)] loading: Signal<bool>,
    on_more: Callback<()>,
    empty: ViewFn,
) -> impl IntoView {
    view! {
        <Show when=move || counts.get().shown != 0 || counts.get().extent != Extent::Whole fallback=empty>
            <div class="list-foot">
                <span>{move || counts.get().describe(noun)}</span>
                <Show when=move || counts.get().extent == Extent::Cut>
                    <Button on_click=on_more>{move || if loading.get() { "Loading…" } else { "Load more" }}</Button>
                </Show>
            </div>
        </Show>
    }
}
