//! Named locks that the tabs of one site share. A tab's locks come free when it closes, however it closes.

use std::any::Any;

use futures::future::LocalBoxFuture;

/// It is held until it is dropped.
pub type Lock = Box<dyn Any>;

pub trait Locks {
    /// Waits until no tab holds `name`. Dropping the future gives up the place in the queue. It gives `None` at once
    /// where there are no locks, as on a page that is not secure.
    fn acquire(&self, name: &str) -> LocalBoxFuture<'static, Option<Lock>>;
    /// `None` where there are no locks.
    fn survey(&self) -> LocalBoxFuture<'static, Option<LockSurvey>>;
    /// A name that no other tab will think of.
    fn unique_name(&self) -> String;

    /// Whether those who share these locks also share a few connections to the API, as a browser's tabs do.
    fn are_connections_shared(&self) -> bool {
        true
    }
}

/// The names of the locks of all tabs, this one included.
#[derive(Default)]
pub struct LockSurvey {
    pub held: Vec<String>,
    pub awaited: Vec<String>,
}
