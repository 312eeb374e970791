//! A list that the API pages and the screen filters further. It pages on until it has enough to show.

use std::{collections::HashSet, sync::Arc};

use api::{client::Client, error::ApiError, ids::Id, paging::Pager};
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::{Keep, Query, QueryResult, use_query};
use crate::navigation::use_navigation;

const ENOUGH_ROWS: usize = 25;
/// Bounds one step where a filter lets few rows through.
const MOST_PAGES_AT_ONCE: usize = 20;

pub trait Listed: Clone + DeserializeOwned + Send + Sync + 'static {
    fn id(&self) -> &Id;
}

/// The rows that are loaded so far, and the way to more.
#[derive(Clone)]
pub struct Listing<T> {
    key: String,
    pub rows: Vec<Arc<T>>,
    pagers: Vec<Pager<T>>,
    seen: HashSet<Id>,
    shows: Arc<dyn Fn(&T) -> bool + Send + Sync>,
}

impl<T: Listed> Listing<T> {
    /// Reads `pagers` one after the other, and lists each id once. `key` names the pagers and the filter.
    pub fn new(key: String, pagers: Vec<Pager<T>>, shows: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        Self { key, rows: Vec::new(), pagers, seen: HashSet::new(), shows: Arc::new(shows) }
    }

    pub fn is_finished(&self) -> bool {
        self.pagers.iter().all(Pager::is_finished)
    }

    pub fn is_stalled(&self) -> bool {
        self.pagers.iter().any(Pager::is_stalled)
    }

    /// Counts the rows that the filter left out, too.
    pub fn rows_read(&self) -> usize {
        self.seen.len()
    }

    pub fn total(&self) -> Option<u64> {
        self.pagers.last()?.total
    }

    /// Each entry of the history has a list of its own: Back finds its rows as they were, and a new visit reads afresh.
    fn query(self, entry: u64) -> Query<Self> {
        Query::new(format!("{} at {entry}", self.key), move |client| self.clone().with_more(client)).keep(Keep::Always)
    }

    async fn with_more(mut self, client: Client) -> Result<Self, ApiError> {
        let (wanted, is_first_step) = (self.rows.len() + ENOUGH_ROWS, self.seen.is_empty());
        for _ in 0..MOST_PAGES_AT_ONCE {
            let Some(pager) = self.pagers.iter_mut().find(|pager| !pager.is_finished()) else { break };
            let page = client.next_page(pager).await?;
            let shown = page.into_iter().filter(|row| self.seen.insert(row.id().clone()) && (self.shows)(row));
            self.rows.extend(shown.map(Arc::new));
            if self.rows.len() >= wanted {
                break;
            }
        }
        // The last pager counts all rows, and those before it may be long. So its count is read ahead.
        if is_first_step
            && let [_, .., last] = self.pagers.as_mut_slice()
            && last.total.is_none()
        {
            let mut ahead = last.clone();
            client.next_page(&mut ahead).await?;
            last.total = ahead.total;
        }
        Ok(self)
    }
}

pub type ListingResult<T> = QueryResult<Listing<T>>;

/// Like [`use_query`], for a list that the reader can extend.
pub fn use_listing<T: Listed>(source: impl Fn() -> Option<Listing<T>> + 'static) -> ListingResult<T> {
    let navigation = use_navigation();
    let page = navigation.route.read_untracked().page.clone();
    let entry = Memo::new(move |last: Option<&u64>| {
        let entry = navigation.visit.get().entry;
        // The entry of the next page must not start a read for this one.
        last.copied().filter(|_| navigation.route.read().page != page).unwrap_or(entry)
    });
    use_query(move || Some(source()?.query(entry.get())))
}

impl<T: Listed> ListingResult<T> {
    pub fn rows(self) -> Vec<Arc<T>> {
        self.data().map(|listing| listing.rows.clone()).unwrap_or_default()
    }

    pub fn load_more(self) {
        if let Some(listing) = untrack(|| self.data().filter(|_| !self.is_loading())) {
            self.continue_with(move |client| Listing::clone(&listing).with_more(client));
        }
    }
}
