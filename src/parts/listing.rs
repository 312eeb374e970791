//! A paged list on screen: its table, how much of it is loaded, and the way to more.

use std::sync::Arc;

use api::paging::{Extent, STALLED};
use by_address::ByAddress;
use leptos::prelude::*;
use model::format::{count, counted};
use state::{
    navigation::use_navigation,
    query::{ListedRow, Listing, ListingResult},
};
use widgets::{
    button::Button,
    status::Empty,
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
    children: impl Fn(Arc<T>) -> V + Send + Sync + Copy + 'static,
) -> impl IntoView
where
    T: ListedRow,
    V: IntoView + 'static,
{
    let navigation = use_navigation();
    let rows = Memo::new_with_compare(move |_| listing.rows(), |_, _| true);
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
                on_more=move || listing.load_more()
            />
        </Show>
    }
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
    #[prop(into)] on_more: Callback<()>,
) -> impl IntoView {
    let none = move || {
        let advice = "There are none yet, or the filters leave them out.";
        view! { <Empty title=format!("No {noun}s match") advice /> }
    };
    view! {
        <Show when=move || counts.get().shown != 0 || counts.get().extent != Extent::Whole fallback=none>
            <div class="list-foot">
                <span>{move || counts.get().describe(noun)}</span>
                <Show when=move || counts.get().extent == Extent::Cut>
                    <Button on_click=on_more>{move || if loading.get() { "Loading…" } else { "Load more" }}</Button>
                </Show>
            </div>
        </Show>
    }
}
