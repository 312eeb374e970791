//! The one pager: which page comes next, and when to stop.

use std::{collections::HashSet, marker::PhantomData, ops::Deref};

use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    call::{Read, Target},
    ids::Id,
    wire::non_blank,
};

const PAGE_SIZE: u32 = 100;
/// Bounds a list that is read whole, against a server that never stops paging.
pub const MOST_PAGES: usize = 200;
pub const STALLED: &str = "The API repeated a page before the end, so the rest cannot be read.";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    #[serde(default = "Vec::new")]
    pub items: Vec<T>,
    #[serde(default, deserialize_with = "non_blank")]
    pub next_page_token: Option<String>,
    pub total_count: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Progress {
    HasMore,
    AtTheEnd,
    /// The server repeated a token before it had sent as many rows as it counts.
    Stalled,
}

/// A place in a list. It moves only when a page has arrived, so a failed or cancelled request can be made again.
#[derive(Clone, Debug)]
pub struct Pager<T> {
    target: Target,
    token: Option<String>,
    seen: HashSet<Id>,
    rows_read: u64,
    progress: Progress,
    pub total: Option<u64>,
    item: PhantomData<fn() -> T>,
}

impl Target {
    pub(crate) fn pages<T>(self) -> Pager<T> {
        Pager {
            target: self,
            token: None,
            seen: HashSet::new(),
            rows_read: 0,
            progress: Progress::HasMore,
            total: None,
            item: PhantomData,
        }
    }
}

impl<T> Pager<T> {
    /// Whether there is no page left to ask for.
    pub fn is_finished(&self) -> bool {
        self.progress != Progress::HasMore
    }

    pub fn is_stalled(&self) -> bool {
        self.progress == Progress::Stalled
    }

    pub fn has_read_all(&self) -> bool {
        self.progress == Progress::AtTheEnd
    }

    pub fn next(&self) -> Option<Read<Page<T>>>
    where
        T: DeserializeOwned,
    {
        let target = self.target.clone().with("pageSize", PAGE_SIZE).with_some("pageToken", self.token.as_ref());
        (!self.is_finished()).then(|| target.read())
    }

    pub fn accept(&mut self, page: Page<T>) -> Vec<T> {
        // Some deployments repeat a token for ever. The page that repeats it is no new one.
        if page.next_page_token.as_ref().is_some_and(|token| !self.seen.insert(token.as_str().into())) {
            self.progress = if self.total > Some(self.rows_read) { Progress::Stalled } else { Progress::AtTheEnd };
            return Vec::new();
        }
        self.token = page.next_page_token;
        self.progress = if self.token.is_some() { Progress::HasMore } else { Progress::AtTheEnd };
        self.rows_read += page.items.len() as u64;
        self.total = page.total_count.filter(|total| *total > 0).or(self.total);
        page.items
    }
}

/// A list that was read to its end, or up to the limit of pages.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounded<T> {
    pub items: Vec<T>,
    pub is_cut: bool,
    pub is_stalled: bool,
}

impl<T> Default for Bounded<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_cut: false, is_stalled: false }
    }
}

impl<T> Deref for Bounded<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}
