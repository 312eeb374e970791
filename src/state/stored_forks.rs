//! Stored forks before their code is loaded, as on the connect screen.

use std::cell::RefCell;

use engine::forks::keep_stored_forks;
use futures::FutureExt;
use model::fork::{STORAGE_KEY, release_sandboxes, stored_owner};
use platform::{locks::WebLocks, task::Task};

use crate::storage;

thread_local! {
    static KEEPING: RefCell<Option<Task>> = const { RefCell::new(None) };
}

pub fn are_stored() -> bool {
    storage::tab().get(STORAGE_KEY).is_some()
}

/// Shows other tabs that this one is open, so that they leave its forks alone.
pub fn keep() {
    KEEPING.set(Some(Task::spawn(async { keep_stored_forks(&*storage::tab(), &WebLocks).await }.boxed_local())));
}

/// Leaves their sandboxes to the next session, which rejects their writes.
pub fn give_up() {
    stop_keeping();
    if let Some(owner) = stored_owner(&*storage::tab()) {
        release_sandboxes(&*storage::device(), &owner);
    }
}

pub fn stop_keeping() {
    KEEPING.take();
}
