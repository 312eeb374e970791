//! Time that passes only when a test says so.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use api::{clock::Clock, wire::Millis};
use futures::{FutureExt, channel::oneshot, future::LocalBoxFuture};

/// 2026-05-02 12:00 UTC
pub const START: Millis = 1_777_723_200_000;

#[derive(Default)]
pub struct FakeClock {
    elapsed: Cell<Millis>,
    date_moved_by: Cell<Millis>,
    sleepers: RefCell<BTreeMap<Millis, Vec<oneshot::Sender<()>>>>,
}

impl FakeClock {
    /// As when someone sets the machine's date. No time passes.
    pub fn move_the_date(&self, by: Millis) {
        self.date_moved_by.update(|moved| moved + by);
    }

    /// Goes to the next moment at which something wakes, but not past `limit`. Says whether there was one.
    pub(super) fn advance(&self, limit: Millis) -> bool {
        let mut sleepers = self.sleepers.borrow_mut();
        let Some(next) = sleepers.first_entry().filter(|next| *next.key() <= limit) else {
            self.elapsed.set(limit);
            return false;
        };
        self.elapsed.set(*next.key());
        for sleeper in next.remove() {
            let _ = sleeper.send(());
        }
        true
    }
}

impl Clock for FakeClock {
    fn now(&self) -> Millis {
        START + self.elapsed.get() + self.date_moved_by.get()
    }

    fn monotonic(&self) -> Millis {
        self.elapsed.get()
    }

    fn sleep(&self, ms: u32) -> LocalBoxFuture<'static, ()> {
        let (wake, woken) = oneshot::channel();
        self.sleepers.borrow_mut().entry(self.elapsed.get() + Millis::from(ms)).or_default().push(wake);
        woken.map(drop).boxed_local()
    }
}
