//! A paged list on screen: its table, how much of it is loaded, and the way to more.

use std::sync::Arc;

use api::paging::STALLED;
use by_address::ByAddress;
use leptos::prelude::*;
use model::format::{count, counted};
use state::{
    navigation::use_navigation,
    query::{Listed, Listing, ListingResult},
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
    T: Listed,
    V: IntoView + 'static,
{
    let navigation = use_navigation();
    let rows = Memo::new_with_compare(move |_| listing.rows(), |_, _| true);
    let extent = Memo::new(move |_| listing.data().as_deref().map(Extent::of));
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
        <Show when=move || extent.get().is_some() && listing.error().is_none()>
            <ListFoot
                noun
                extent=move || extent.get().unwrap_or_default()
                loading=move || listing.is_loading()
                on_more=move || listing.load_more()
            />
        </Show>
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Extent {
    shown: usize,
    read: usize,
    total: Option<u64>,
    is_finished: bool,
    is_stalled: bool,
}

impl Extent {
    fn of<T: Listed>(listing: &Listing<T>) -> Self {
        let (shown, read) = (listing.rows.len(), listing.rows_read());
        Self {
            shown,
            read,
            total: listing.total(),
            is_finished: listing.is_finished(),
            is_stalled: listing.is_stalled(),
        }
    }

    fn is_whole(self) -> bool {
        self.is_finished && !self.is_stalled
    }

    fn describe(self, noun: &str) -> String {
        let mut words = counted(self.shown, noun);
        if self.read > self.shown {
            words += &format!(", from {} read", count(self.read as u64));
        }
        match self.total {
            _ if self.is_whole() => {}
            Some(total) => words += &format!(" of {}", count(total)),
            None => words += " so far",
        }
        if self.is_stalled { format!("{words}. {STALLED}") } else { words }
    }
}

#[component]
fn ListFoot(
    noun: &'static str,
    #[prop(into)] extent: Signal<Extent>,
    #[prop(into)] loading: Signal<bool>,
    #[prop(into)] on_more: Callback<()>,
) -> impl IntoView {
    let none = move || {
        let advice = "There are none yet, or the filters leave them out.";
        view! { <Empty title=format!("No {noun}s match") advice /> }
    };
    view! {
        <Show when=move || extent.get().shown != 0 || !extent.get().is_whole() fallback=none>
            <div class="list-foot">
                <span>{move || extent.get().describe(noun)}</span>
                <Show when=move || !extent.get().is_finished>
                    <Button on_click=on_more>{move || if loading.get() { "Loading…" } else { "Load more" }}</Button>
                </Show>
            </div>
        </Show>
    }
}
