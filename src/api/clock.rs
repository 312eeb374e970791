//! The clock that the client is given, and the server's time. A browser whose clock is fast would show hours that have
//! not happened as hours with no runs.

use std::{cell::Cell, pin::pin};

use futures::future::{Either, LocalBoxFuture, select};

use crate::wire::Millis;

pub trait Clock {
    /// The date and time on this machine.
    fn now(&self) -> Millis;
    /// The time since some start. It never jumps when the date is set, so deadlines use it.
    fn monotonic(&self) -> Millis;
    fn sleep(&self, ms: u32) -> LocalBoxFuture<'static, ()>;
}

/// `None` if `work` takes longer than `ms`. It is then dropped.
pub async fn within<T>(clock: &dyn Clock, ms: u32, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), clock.sleep(ms)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}

/// A `Date` header has whole seconds and takes a while to arrive, so a smaller difference says nothing.
const LEAST_DIFFERENCE: Millis = 30_000;

thread_local! {
    static SERVER_AHEAD_BY: Cell<Millis> = const { Cell::new(0) };
}

/// Takes note of the time that a response told, and of the browser's when it came.
pub fn observe(told: Millis, browser_time: Millis) {
    let ahead_by = told.saturating_sub(browser_time);
    if ahead_by.saturating_abs() < LEAST_DIFFERENCE {
        SERVER_AHEAD_BY.set(0);
    } else if ahead_by.saturating_sub(SERVER_AHEAD_BY.get()).saturating_abs() >= LEAST_DIFFERENCE {
        SERVER_AHEAD_BY.set(ahead_by);
    }
}

/// What the server's clock shows when the browser's shows `browser_time`.
pub fn server_time(browser_time: Millis) -> Millis {
    browser_time.saturating_add(SERVER_AHEAD_BY.get())
}
