//! The one cache of reads. It shares a request in flight, and aborts one that nothing waits for.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
    sync::Arc,
};

use api::{client::Client, error::ApiError};
use engine::reader::Reader;
use futures::{FutureExt, channel::oneshot};
use leptos::prelude::GetUntracked;
use platform::{clock::now, task::Task};

use super::{
    Answer, Fetch, Keep, Key, Query, Request,
    entry::{CacheEntry, Listener, Snapshot},
};
use crate::navigation::{MOST_VISITS, Navigation, Visit};

/// The limit for answers that no view shows, counted by the size of their responses.
pub const MOST_CACHED_BYTES: usize = 32 * 1024 * 1024;
/// Counted for each answer besides its response, so that many small ones are bounded too.
const BYTES_PER_ENTRY: usize = 512;

#[derive(Clone)]
pub struct Cache(Rc<Shared>);

struct Shared {
    client: Client,
    paced_client: Client,
    navigation: Navigation,
    entries: RefCell<HashMap<Key, CacheEntry>>,
    swept_in: Cell<u64>,
    bytes_since_sweep: Cell<usize>,
}

/// Keeps an entry shown, and its request alive, until it is dropped.
pub(super) struct Watch {
    cache: Cache,
    pub key: Key,
    listener: Listener,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.cache.unwatch(&self.key, &self.listener);
    }
}

impl Cache {
    pub fn new(client: Client, reader: &Reader, navigation: Navigation) -> Self {
        Self(Rc::new(Shared {
            client,
            paced_client: reader.client(),
            navigation,
            entries: RefCell::default(),
            swept_in: Cell::new(0),
            bytes_since_sweep: Cell::new(0),
        }))
    }

    /// The last answer, however old. It asks for nothing, and is not reactive.
    pub fn peek<T: Send + Sync + 'static>(&self, query: &Query<T>) -> Option<Arc<T>> {
        self.0.entries.borrow().get(&query.request.key)?.snapshot.data.clone()?.downcast().ok()
    }

    /// For work that is no view: the answer, from the cache if that is fresh. Dropping the future gives the request up.
    pub async fn fetch<T: Send + Sync + 'static>(&self, query: Query<T>) -> Result<Arc<T>, ApiError> {
        self.settled(query.request).await?.downcast().map_err(|_| ApiError::Interrupted)
    }

    /// Like [`Self::fetch`], but the answer comes from the server. Views of the same query get it too.
    pub async fn fetch_anew<T: Send + Sync + 'static>(&self, query: Query<T>) -> Result<Arc<T>, ApiError> {
        self.start(&query.request.key, None);
        self.fetch(query).await
    }

    /// Keeps what a view has put together itself, for Back. It counts as an answer of `bytes`, and goes as one does.
    pub fn leave_for_back<T: Send + Sync + 'static>(&self, name: String, left: T, bytes: usize) {
        let mut entry = CacheEntry::new(left_behind::<T>(name).request);
        entry.snapshot.data = Some(Arc::new(left));
        entry.bytes = bytes;
        entry.answered_at = now();
        entry.shown_in = self.visit().step;
        self.0.bytes_since_sweep.update(|sum| sum + bytes);
        self.0.entries.borrow_mut().insert(entry.request.key.clone(), entry);
    }

    /// Takes what [`Self::leave_for_back`] kept, if Back or Forward led here and it is not too old.
    pub fn take_back<T: Send + Sync + 'static>(&self, name: String) -> Option<T> {
        let entry = self.0.entries.borrow_mut().remove(&left_behind::<T>(name).request.key)?;
        let is_stale = entry.is_stale(self.visit(), now());
        Arc::into_inner(entry.snapshot.data.filter(|_| !is_stale)?.downcast().ok()?)
    }

    /// Try again: repeats every read that failed and is still on screen.
    pub fn retry_failed(&self) {
        for key in self.keys(|entry| entry.snapshot.error.is_some()) {
            let fetch = self.0.entries.borrow().get(&key).map(|entry| entry.last_fetch.clone());
            self.start(&key, fetch);
        }
    }

    /// Of the answers whose key starts with `prefix`, reads those on screen again and drops the others.
    pub fn outdate(&self, prefix: &str) {
        self.0.entries.borrow_mut().retain(|key, entry| entry.is_shown() || !key.name.starts_with(prefix));
        for key in self.keys(|entry| entry.request.key.name.starts_with(prefix)) {
            self.start(&key, None);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.0.entries.borrow().values().any(|entry| entry.snapshot.loading)
    }

    pub fn clear(&self) {
        drop(self.0.entries.take());
    }

    /// Calls `listener` now, and after each change.
    pub(super) fn watch(&self, request: Request, listener: Listener) -> Watch {
        let key = request.key.clone();
        let visit = self.visit();
        let mut entries = self.0.entries.borrow_mut();
        let entry = entries.entry(key.clone()).or_insert_with(|| CacheEntry::new(request));
        entry.listeners.push(listener.clone());
        let needs_reading = entry.needs_reading(visit, now());
        let snapshot = entry.snapshot.clone();
        drop(entries);
        if needs_reading {
            self.start(&key, None);
        } else {
            listener(&snapshot);
        }
        self.sweep_if_due();
        Watch { cache: self.clone(), key, listener }
    }

    /// The latest request wins: one that is still in flight is aborted. `None` runs the query's own fetch.
    pub(super) fn start(&self, key: &Key, fetch: Option<Fetch>) {
        self.update(key, |entry| {
            let continues = fetch.as_ref().is_some_and(|fetch| !Rc::ptr_eq(fetch, &entry.request.fetch));
            let kept_bytes = if continues { entry.bytes } else { BYTES_PER_ENTRY };
            entry.last_fetch = fetch.unwrap_or_else(|| entry.request.fetch.clone());
            let client = if entry.request.is_paced { &self.0.paced_client } else { &self.0.client };
            let work = self.clone().read(key.clone(), entry.last_fetch.clone(), client.metered(), kept_bytes);
            entry.in_flight = Some(Task::spawn(work.boxed_local()));
            entry.snapshot.loading = true;
            entry.snapshot.error = None;
        });
    }

    async fn read(self, key: Key, fetch: Fetch, client: Client, kept_bytes: usize) {
        let result = fetch(client.clone()).await;
        self.0.bytes_since_sweep.update(|bytes| bytes + client.bytes_read() + BYTES_PER_ENTRY);
        self.update(&key, |entry| {
            entry.snapshot.loading = false;
            match result {
                Ok(answer) => {
                    entry.snapshot.data = Some(answer);
                    entry.bytes = kept_bytes + if entry.request.is_summary { 0 } else { client.bytes_read() };
                    entry.answered_at = now();
                    entry.answered_in = self.visit().step;
                }
                Err(error) => {
                    // What an earlier token was allowed to see must not stay on screen.
                    entry.snapshot.data.take_if(|_| error.status() == Some(403));
                    entry.snapshot.error = Some(error);
                }
            }
            entry.in_flight = None;
        });
    }

    async fn settled(&self, request: Request) -> Result<Answer, ApiError> {
        let (sender, settled) = oneshot::channel();
        let sender = Cell::new(Some(sender));
        let listener = move |snapshot: &Snapshot| {
            let result = snapshot.error.clone().map(Err).or_else(|| snapshot.data.clone().map(Ok));
            if let (Some(result), false) = (result, snapshot.loading) {
                sender.take().map(|sender| sender.send(result));
            }
        };
        let _watch = self.watch(request, Rc::new(listener));
        settled.await.unwrap_or(Err(ApiError::Interrupted))
    }

    /// Listeners are called once the entries are free again, so that they may use the cache.
    fn update(&self, key: &Key, change: impl FnOnce(&mut CacheEntry)) {
        let mut entries = self.0.entries.borrow_mut();
        let Some(entry) = entries.get_mut(key) else { return };
        change(entry);
        let listeners = entry.listeners.clone();
        let snapshot = entry.snapshot.clone();
        drop(entries);
        listeners.iter().for_each(|listener| listener(&snapshot));
    }

    fn unwatch(&self, key: &Key, listener: &Listener) {
        let mut entries = self.0.entries.borrow_mut();
        let Some(entry) = entries.get_mut(key) else { return };
        entry.listeners.retain(|other| !Rc::ptr_eq(other, listener));
        if entry.is_shown() {
            return;
        }
        if entry.snapshot.data.is_none() || entry.request.keep == Keep::WhileShown {
            entries.remove(key);
            return;
        }
        // An answer that was being replaced, or could not be, is not good enough for Back.
        let was_unsettled = entry.snapshot.loading || entry.snapshot.error.is_some();
        if was_unsettled && Rc::ptr_eq(&entry.last_fetch, &entry.request.fetch) {
            entries.remove(key);
            return;
        }
        entry.in_flight = None;
        entry.snapshot.loading = false;
        entry.snapshot.error = None;
        entry.shown_in = self.visit().step;
    }

    /// Drops what Back can no longer reach, and then what was shown longest ago, until the rest is within the limit.
    fn sweep_if_due(&self) {
        let step = self.visit().step;
        if self.0.swept_in.replace(step) == step && self.0.bytes_since_sweep.get() < MOST_CACHED_BYTES / 8 {
            return;
        }
        self.0.bytes_since_sweep.set(0);
        let mut entries = self.0.entries.borrow_mut();
        let mut bytes_by_age = [0; MOST_VISITS as usize];
        let age = |entry: &CacheEntry| step.saturating_sub(entry.shown_in) as usize;
        for entry in entries.values().filter(|entry| !entry.is_shown()) {
            if let Some(bytes) = bytes_by_age.get_mut(age(entry)) {
                *bytes += entry.bytes;
            }
        }
        let totals = bytes_by_age.iter().scan(0, |total, bytes| {
            *total += bytes;
            Some(*total)
        });
        let ages_kept = totals.take_while(|total| *total <= MOST_CACHED_BYTES).count();
        entries.retain(|_, entry| entry.is_shown() || age(entry) < ages_kept);
    }

    fn keys(&self, wanted: impl Fn(&CacheEntry) -> bool) -> Vec<Key> {
        self.0.entries.borrow().iter().filter(|(_, entry)| wanted(entry)).map(|(key, _)| key.clone()).collect()
    }

    fn visit(&self) -> Visit {
        self.0.navigation.visit.try_get_untracked().unwrap_or_default()
    }
}

/// No view follows this query, so it is never read.
fn left_behind<T: Send + Sync + 'static>(name: String) -> Query<T> {
    Query::new(name, |_| async { Err(ApiError::Interrupted) })
}
