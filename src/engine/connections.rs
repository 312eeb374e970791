//! A browser has six connections to a host for all its tabs. Requests that last, such as a stream or a call to the
//! judge, share four of them, so that a rejection always finds one free.

use futures::future::select_all;
use model::fork::MOST_STREAMS;

use crate::{Engine, locks::Lock};

const LOCK_PREFIX: &str = "retake.connection.";

impl Engine {
    /// Takes the first place that comes free. Tabs get them in the order in which they asked.
    pub(crate) async fn place_for_a_long_request(&self) -> Option<Lock> {
        if !self.locks.are_connections_shared() {
            return None;
        }
        select_all((0..MOST_STREAMS).map(|place| self.locks.acquire(&format!("{LOCK_PREFIX}{place}")))).await.0
    }

    pub(crate) async fn is_a_place_awaited(&self) -> bool {
        if !self.locks.are_connections_shared() {
            return false;
        }
        let survey = self.locks.survey().await.unwrap_or_default();
        survey.awaited.iter().any(|name| name.starts_with(LOCK_PREFIX))
    }
}
