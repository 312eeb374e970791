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

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<T> {
    #[serde(default = "Vec::new")]
    pub items: Vec<T>,
    #[serde(default, deserialize_with = "non_blank")]
    pub next_page_token: Option<String>,
    pub total_count: Option<u64>,
}

/// A place in a list. It moves only when a page has arrived, so a failed or cancelled request can be made again.
#[derive(Clone, Debug)]
pub struct Pager<T> {
    target: Target,
    token: Option<String>,
    seen: HashSet<Id>,
    finished: bool,
    pub total: Option<u64>,
    item: PhantomData<fn() -> T>,
}

impl Target {
    pub(crate) fn pages<T>(self) -> Pager<T> {
        Pager { target: self, token: None, seen: HashSet::new(), finished: false, total: None, item: PhantomData }
    }
}

impl<T> Pager<T> {
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn next(&self) -> Option<Read<Page<T>>>
    where
        T: DeserializeOwned,
    {
        let target = self.target.clone().with("pageSize", PAGE_SIZE).with_some("pageToken", self.token.as_ref());
        (!self.finished).then(|| target.read())
    }

    pub fn accept(&mut self, page: Page<T>) -> Vec<T> {
        // Some deployments repeat a token for ever. The page that repeats it is no new one.
        if page.next_page_token.as_ref().is_some_and(|token| !self.seen.insert(token.as_str().into())) {
            self.finished = true;
            return Vec::new();
        }
        self.token = page.next_page_token;
        self.finished = self.token.is_none();
        self.total = page.total_count.filter(|total| *total > 0).or(self.total);
        page.items
    }
}

/// A list that was read to its end, or up to the limit of pages.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounded<T> {
    pub items: Vec<T>,
    pub is_cut: bool,
}

impl<T> Default for Bounded<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_cut: false }
    }
}

impl<T> Deref for Bounded<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}
