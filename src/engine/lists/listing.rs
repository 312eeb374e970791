//! A list that the API pages and the screen filters further. It pages on until it has enough to show.

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use api::{
    client::Client,
    error::ApiError,
    paging::{Extent, Listed, Pager, RowKey},
};

const ENOUGH_ROWS: usize = 25;
/// Bounds one step where a filter lets few rows through.
const MOST_PAGES_AT_ONCE: usize = 20;

/// The rows that are loaded so far, and the way to more.
#[derive(Clone)]
pub struct Listing<T> {
    pub rows: Vec<Arc<T>>,
    pagers: Vec<Pager<T>>,
    seen: HashSet<RowKey>,
    shows: Arc<dyn Fn(&T) -> bool + Send + Sync>,
    /// The most steps that any copy of this list has taken. One that is read afresh, as after a new token, takes as many.
    most_steps: Arc<AtomicUsize>,
    steps: usize,
}

impl<T: Listed + Clone> Listing<T> {
    /// Reads `pagers` one after the other, and lists each row once.
    pub fn new(pagers: Vec<Pager<T>>, shows: impl Fn(&T) -> bool + Send + Sync + 'static) -> Self {
        Self {
            rows: Vec::new(),
            pagers,
            seen: HashSet::new(),
            shows: Arc::new(shows),
            most_steps: Arc::default(),
            steps: 0,
        }
    }

    pub fn extent(&self) -> Extent {
        self.pagers.iter().map(Pager::extent).fold(Extent::Whole, Extent::and)
    }

    /// Counts the rows that the filter left out, too.
    pub fn rows_read(&self) -> usize {
        self.seen.len()
    }

    pub fn total(&self) -> Option<u64> {
        self.pagers.last()?.total
    }

    pub async fn with_more(mut self, client: Client) -> Result<Self, ApiError> {
        loop {
            self = self.stepped(&client).await?;
            self.steps += 1;
            if self.steps >= self.most_steps.fetch_max(self.steps, Ordering::Relaxed) || self.extent() != Extent::Cut {
                return Ok(self);
            }
        }
    }

    async fn stepped(mut self, client: &Client) -> Result<Self, ApiError> {
        let wanted = self.rows.len() + ENOUGH_ROWS;
        let is_first_step = self.seen.is_empty();
        for _ in 0..MOST_PAGES_AT_ONCE {
            let Some(pager) = self.pagers.iter_mut().find(|pager| pager.has_more()) else { break };
            let page = client.next_page(pager).await?;
            let shown = page.into_iter().filter(|row| self.seen.insert(row.key()) && (self.shows)(row));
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
