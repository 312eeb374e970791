//! The one pager: which page comes next, when to stop, and whether the list is then whole.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    marker::PhantomData,
    ops::Deref,
    sync::Arc,
};

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{
    call::{Read, Target},
    error::ApiError,
    wire::non_blank,
};

const PAGE_SIZE: usize = 100;
/// Bounds a list that is read whole, against a server that never stops paging.
pub const MOST_PAGES: usize = 200;
pub const STALLED: &str = "The API sent the same page twice, so the rest of the list cannot be read.";

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ListPage<T> {
    #[serde(default = "Vec::new")]
    pub items: Vec<T>,
    #[serde(default, deserialize_with = "non_blank")]
    pub next_page_token: Option<String>,
    pub total_count: Option<u64>,
}

impl<T> ListPage<T> {
    /// The length of the list whose first page this is. `None` where the server does not tell it.
    pub fn list_length(&self) -> Option<u64> {
        let is_the_only_page = self.next_page_token.is_none() || self.items.is_empty();
        self.total_count.filter(|total| *total > 0).or(is_the_only_page.then_some(self.items.len() as u64))
    }
}

/// How much of a list has been read. Only a whole list shows that a row does not exist.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Extent {
    Whole,
    /// The server offers more than was read.
    #[default]
    Cut,
    /// The server repeated a page token, and nothing shows that it had sent every row by then.
    Stalled,
}

impl Extent {
    /// The extent of two lists that are read as one. It is cut for as long as either has a page to read.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Cut, _) | (_, Self::Cut) => Self::Cut,
            (Self::Stalled, _) | (_, Self::Stalled) => Self::Stalled,
            (Self::Whole, Self::Whole) => Self::Whole,
        }
    }
}

/// A row of a paged list.
pub trait Listed: DeserializeOwned {
    /// It is the same each time that the row is sent.
    fn key(&self) -> RowKey;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowKey(u64);

impl RowKey {
    pub fn of(identity: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        identity.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// A place in a list. It moves only when a page has arrived, so a failed or cancelled request can be made again.
#[derive(Clone, Debug)]
pub struct Pager<T> {
    target: Target,
    /// They are shared, because a pager is copied for each page that a view asks for.
    passed: Vec<Arc<PassedPage>>,
    extent: Extent,
    pub total: Option<u64>,
    item: PhantomData<fn() -> T>,
}

#[derive(Debug)]
struct PassedPage {
    next_token: String,
    rows: Vec<RowKey>,
}

impl Target {
    pub(crate) fn pages<T>(self) -> Pager<T> {
        Pager { target: self, passed: Vec::new(), extent: Extent::Cut, total: None, item: PhantomData }
    }
}

impl<T: Listed> Pager<T> {
    /// The extent of the rows that have come so far.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn has_more(&self) -> bool {
        self.extent == Extent::Cut
    }

    pub fn next(&self) -> Option<Read<ListPage<T>>> {
        let token = self.passed.last().map(|page| &page.next_token);
        let target = self.target.clone().with("pageSize", PAGE_SIZE).with_some("pageToken", token);
        self.has_more().then(|| target.read())
    }

    /// The smallest page, for its [`ListPage::list_length`].
    pub fn count(&self) -> Read<ListPage<IgnoredAny>> {
        self.target.clone().with("pageSize", 1).read()
    }

    pub fn accept(&mut self, page: ListPage<T>) -> Vec<T> {
        self.total = page.total_count.filter(|total| *total > 0).or(self.total);
        let Some(next_token) = page.next_page_token else {
            self.extent = Extent::Whole;
            return page.items;
        };
        if self.passed.iter().any(|passed| passed.next_token == next_token) {
            return self.end_at_repeated_token(page.items);
        }
        self.passed.push(Arc::new(PassedPage { next_token, rows: page.items.iter().map(T::key).collect() }));
        page.items
    }

    /// Some deployments repeat a token for ever. The page that does so may be an old one, or the real last one.
    fn end_at_repeated_token(&mut self, mut rows: Vec<T>) -> Vec<T> {
        let page_length = rows.len();
        let mut known: HashSet<RowKey> = self.passed.iter().flat_map(|page| &page.rows).copied().collect();
        rows.retain(|row| known.insert(row.key()));
        let is_whole = match self.total {
            Some(total) => known.len() as u64 >= total,
            None => page_length < self.full_page_length(known.len()),
        };
        self.extent = if is_whole { Extent::Whole } else { Extent::Stalled };
        rows
    }

    /// A server may send fewer rows than it is asked for. That shows only in a list that is longer than one page.
    fn full_page_length(&self, list_length: usize) -> usize {
        let longest = self.passed.iter().map(|page| page.rows.len()).max().unwrap_or(0);
        if list_length > longest { longest } else { PAGE_SIZE }
    }
}

/// A list that was read as far as it goes, or up to the limit of pages.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounded<T> {
    pub items: Vec<T>,
    pub extent: Extent,
}

impl<T> Bounded<T> {
    /// For a list of which a part would mislead.
    pub fn whole(self) -> Result<Vec<T>, ApiError> {
        match self.extent {
            Extent::Whole => Ok(self.items),
            Extent::Cut => Err(ApiError::TooManyPages),
            Extent::Stalled => Err(ApiError::StalledList),
        }
    }
}

/// A list of which nothing has been read.
impl<T> Default for Bounded<T> {
    fn default() -> Self {
        Self { items: Vec::new(), extent: Extent::Cut }
    }
}

impl<T> Deref for Bounded<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}
