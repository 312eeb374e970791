//! A list that the reader can extend, as a query.

use std::sync::Arc;

use api::paging::Listed;
use engine::lists::listing::Listing;
use leptos::prelude::*;

use super::{Keep, Query, QueryResult, use_query};
use crate::navigation::use_navigation;

/// A row that the cache can hold.
pub trait ListedRow: Listed + Clone + PartialEq + Send + Sync + 'static {}

impl<T: Listed + Clone + PartialEq + Send + Sync + 'static> ListedRow for T {}

pub struct ListingQuery<T> {
    /// It names the listing's pagers and its filter.
    pub key: String,
    pub unread: Listing<T>,
}

impl<T: ListedRow> ListingQuery<T> {
    /// Each entry of the history has a list of its own: Back finds its rows as they were, and a new visit reads afresh.
    fn at(self, entry: u64) -> Query<Listing<T>> {
        let key = format!("{} at {entry}", self.key);
        Query::new(key, move |client| self.unread.clone().with_more(client)).keep(Keep::Always)
    }
}

pub type ListingResult<T> = QueryResult<Listing<T>>;

/// Like [`use_query`], for a list that the reader can extend.
pub fn use_listing<T: ListedRow>(source: impl Fn() -> Option<ListingQuery<T>> + 'static) -> ListingResult<T> {
    let entry = use_navigation().page_entry();
    use_query(move || Some(source()?.at(entry.get())))
}

impl<T: ListedRow> ListingResult<T> {
    pub fn rows(self) -> Vec<Arc<T>> {
        self.data().map(|listing| listing.rows.clone()).unwrap_or_default()
    }

    pub fn load_more(self) {
        if let Some(listing) = untrack(|| self.data().filter(|_| !self.is_loading())) {
            self.continue_with(move |client| Listing::clone(&listing).with_more(client));
        }
    }
}
