//! A query as a view sees it: signals that follow the cache.

use std::{marker::PhantomData, rc::Rc, sync::Arc};

use api::{client::Client, error::ApiError};
use leptos::prelude::*;
use platform::lasting::{Lasting, LastingSignal};

use super::{Answer, Cache, Fetch, Query, Request, cache::Watch, entry::Snapshot, untyped};
use crate::session::use_session;

/// How a query is going, whatever it reads.
#[derive(Clone, Copy)]
pub struct QueryStatus {
    loading: LastingSignal<bool>,
    error: LastingSignal<Option<ApiError>>,
    data: LastingSignal<Option<Answer>>,
    cache: StoredValue<Cache, LocalStorage>,
    watch: StoredValue<Option<Watch>, LocalStorage>,
}

pub struct QueryResult<T> {
    pub status: QueryStatus,
    answer: PhantomData<fn() -> T>,
}

impl<T> Clone for QueryResult<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for QueryResult<T> {}

/// Follows the query that `source` gives, for as long as the calling view exists. `None` reads nothing.
///
/// A cached answer is there at once. When the key changes, the old request is given up, and its answer never shows.
pub fn use_query<T: Send + Sync + 'static>(source: impl Fn() -> Option<Query<T>> + 'static) -> QueryResult<T> {
    let status = QueryStatus::following(use_session().cache(), Box::new(move || Some(source()?.request)));
    QueryResult { status, answer: PhantomData }
}

impl<T: Send + Sync + 'static> QueryResult<T> {
    pub fn data(self) -> Option<Arc<T>> {
        self.status.data.get()?.downcast().ok()
    }

    pub fn is_loading(self) -> bool {
        self.status.is_loading()
    }

    pub fn error(self) -> Option<ApiError> {
        self.status.error()
    }

    /// Reads it again. The old answer stays until the new one has come.
    pub fn refresh(self) {
        self.status.restart(None);
    }

    /// Replaces the answer with that of `fetch`, as when a list gains a page.
    pub(crate) fn continue_with<F>(self, fetch: impl Fn(Client) -> F + 'static)
    where
        F: Future<Output = Result<T, ApiError>> + 'static,
    {
        self.status.restart(Some(untyped(fetch)));
    }
}

impl<T> From<QueryResult<T>> for QueryStatus {
    fn from(result: QueryResult<T>) -> Self {
        result.status
    }
}

impl QueryStatus {
    pub fn is_loading(self) -> bool {
        self.loading.get()
    }

    pub fn error(self) -> Option<ApiError> {
        self.error.get()
    }

    pub fn has_data(self) -> bool {
        self.data.read().is_some()
    }

    fn following(cache: Cache, source: Box<dyn Fn() -> Option<Request>>) -> Self {
        let status = Self {
            loading: Lasting::default(),
            error: Lasting::default(),
            data: Lasting::default(),
            cache: StoredValue::new_local(cache),
            watch: StoredValue::new_local(None),
        };
        // Unlike an `Effect`, it first runs at once, so that Back builds the page with its rows in place.
        StoredValue::new_local(RenderEffect::new(move |_| status.follow(source())));
        status
    }

    fn follow(self, request: Option<Request>) {
        if self.watch.read_value().as_ref().map(|watch| &watch.key) == request.as_ref().map(|request| &request.key) {
            return;
        }
        let listener = Rc::new(move |snapshot: &Snapshot| self.show(snapshot));
        let watch = request.map(|request| self.cache.get_value().watch(request, listener));
        if watch.is_none() {
            self.show(&Snapshot::default());
        }
        self.watch.set_value(watch);
    }

    /// Sets only what changed, so that a view of the data is not built again when a refresh begins.
    fn show(self, snapshot: &Snapshot) {
        let Some(shown) = self.data.try_get_untracked() else { return };
        let address = |data: &Option<Answer>| data.as_ref().map(|answer| Arc::as_ptr(answer).addr());
        if address(&shown) != address(&snapshot.data) {
            self.data.set(snapshot.data.clone());
        }
        if *self.error.read_untracked() != snapshot.error {
            self.error.set(snapshot.error.clone());
        }
        if self.loading.get_untracked() != snapshot.loading {
            self.loading.set(snapshot.loading);
        }
    }

    fn restart(self, fetch: Option<Fetch>) {
        let key = self.watch.read_value().as_ref().map(|watch| watch.key.clone());
        if let Some(key) = key {
            self.cache.get_value().start(&key, fetch);
        }
    }
}
