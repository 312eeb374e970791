//! Reads. A query is a read with a key, and one cache serves them all.

mod cache;
mod entry;
mod listing;
mod result;

use std::{
    any::{Any, TypeId},
    marker::PhantomData,
    rc::Rc,
    sync::Arc,
};

use api::{call::Read, client::Client, error::ApiError};
pub use cache::{Cache, MOST_CACHED_BYTES};
pub use engine::lists::listing::Listing;
use futures::{FutureExt, future::LocalBoxFuture};
pub use listing::{ListedRow, ListingQuery, ListingResult, use_listing};
pub use result::{QueryResult, QueryStatus, use_query};

type Answer = Arc<dyn Any + Send + Sync>;
type Fetch = Rc<dyn Fn(Client) -> LocalBoxFuture<'static, Result<Answer, ApiError>>>;

/// The name starts with the path that is read, so that a mutation can outdate all that lies below a path.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    name: String,
    answer_type: TypeId,
}

/// How long an answer is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    /// Back and Forward show it as it was. A new visit shows it while it is read again.
    ForBack,
    /// It does not change, so it is never read again.
    Always,
    /// It is dropped as soon as no view shows it, because it is large or must be fresh.
    WhileShown,
}

/// A [`Query`] without its type, so that the cache's code is compiled once.
#[derive(Clone)]
struct Request {
    key: Key,
    fetch: Fetch,
    keep: Keep,
    is_paced: bool,
    is_summary: bool,
}

pub struct Query<T> {
    request: Request,
    answer: PhantomData<T>,
}

impl<T> Clone for Query<T> {
    fn clone(&self) -> Self {
        Self { request: self.request.clone(), answer: PhantomData }
    }
}

impl<T: Send + Sync + 'static> Query<T> {
    /// `fetch` may run any number of times. It gets a [`Client`], which cannot write.
    pub fn new<F>(key: String, fetch: impl Fn(Client) -> F + 'static) -> Self
    where
        F: Future<Output = Result<T, ApiError>> + 'static,
    {
        let key = Key { name: key, answer_type: TypeId::of::<T>() };
        Self {
            request: Request { key, fetch: untyped(fetch), keep: Keep::ForBack, is_paced: false, is_summary: false },
            answer: PhantomData,
        }
    }

    /// One call, with its address as the key.
    pub fn of(read: Read<T>) -> Self {
        Self::new(read.target.to_string(), move |client| {
            let read = read.clone();
            async move { client.get(read).await }
        })
    }

    pub fn keep(mut self, keep: Keep) -> Self {
        self.request.keep = keep;
        self
    }

    /// Says that the answer keeps little of its response, whose size then does not count against the cache's limit.
    pub fn summary(mut self) -> Self {
        self.request.is_summary = true;
        self
    }

    /// For a query of which a page makes many. Its requests wait their turn in the session's reader.
    pub fn paced(mut self) -> Self {
        self.request.is_paced = true;
        self
    }

    pub fn key(&self) -> String {
        self.request.key.name.clone()
    }
}

fn untyped<T, F>(fetch: impl Fn(Client) -> F + 'static) -> Fetch
where
    T: Send + Sync + 'static,
    F: Future<Output = Result<T, ApiError>> + 'static,
{
    Rc::new(move |client| fetch(client).map(|result| result.map(|answer| Arc::new(answer) as Answer)).boxed_local())
}
