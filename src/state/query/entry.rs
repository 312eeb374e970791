//! What the cache holds for one key, and the rules for when that is too old.

use std::rc::Rc;

use api::{error::ApiError, wire::Millis};
use model::calendar::MINUTE;
use platform::task::Task;

use super::{Answer, Fetch, Keep, Request};
use crate::navigation::Visit;

/// Past this age, even Back reads an answer again.
const OLDEST_FOR_BACK: Millis = 15 * MINUTE;

#[derive(Clone, Default)]
pub struct Snapshot {
    /// The last answer. It stays while a newer one is on its way.
    pub data: Option<Answer>,
    pub error: Option<ApiError>,
    pub loading: bool,
}

pub type Listener = Rc<dyn Fn(&Snapshot)>;

pub struct CacheEntry {
    pub request: Request,
    /// What ran last, and so what Try again runs. For a list, it may be the fetch of a further page.
    pub last_fetch: Fetch,
    pub snapshot: Snapshot,
    pub listeners: Vec<Listener>,
    /// Dropping it aborts the request.
    pub in_flight: Option<Task>,
    pub bytes: usize,
    pub answered_at: Millis,
    /// The steps of the navigation at which it was last answered, and last shown.
    pub answered_in: u64,
    pub shown_in: u64,
}

impl CacheEntry {
    pub fn new(request: Request) -> Self {
        Self {
            last_fetch: request.fetch.clone(),
            request,
            snapshot: Snapshot::default(),
            listeners: Vec::new(),
            in_flight: None,
            bytes: 0,
            answered_at: 0,
            answered_in: 0,
            shown_in: 0,
        }
    }

    pub fn is_shown(&self) -> bool {
        !self.listeners.is_empty()
    }

    /// A failure that is on screen stays until Try again, so that a second reader does not hide it.
    pub fn needs_reading(&self, visit: Visit, now: Millis) -> bool {
        if self.snapshot.loading || self.snapshot.error.is_some() {
            return false;
        }
        self.snapshot.data.is_none() || self.is_stale(visit, now)
    }

    pub fn is_stale(&self, visit: Visit, now: Millis) -> bool {
        match (self.request.keep, visit.returned_to) {
            (Keep::Always, _) => false,
            (Keep::ForBack, Some(_)) => now - self.answered_at > OLDEST_FOR_BACK,
            _ => self.answered_in < visit.step,
        }
    }
}
