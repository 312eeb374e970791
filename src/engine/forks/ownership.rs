//! Lets one tab own a set of forks. A duplicated tab gets a copy of the storage, and two tabs that each approved one
//! attempt's refund would refund twice. Where there are no locks, the read before each approval is the guard.

use std::{future::pending, pin::pin};

use futures::future::{Either, RemoteHandle, select};
use model::{
    fork::{Click, Event, Machine, STORAGE_KEY},
    stored::Unreadable,
};

use super::ForkDriver;
use crate::locks::Lock;

/// After a reload, a busy browser can take seconds to free the lock of the page before.
const WAIT_AFTER_LOADING_MS: u32 = 4_000;
const WAIT_AFTER_A_CLICK_MS: u32 = 250;

pub(super) enum Ownership {
    /// It has not begun, or has left for good.
    None,
    /// The stored forks wait for their lock, and so do the clicks that come meanwhile.
    Asking {
        forks: usize,
        clicks: Vec<Click>,
    },
    /// The stored forks are another tab's, and are left as they are. What this tab starts lives in memory.
    Guest {
        own_lock: RemoteHandle<()>,
    },
    Owner {
        _lock: RemoteHandle<()>,
    },
}

pub(super) fn lock_name(owner: &str) -> String {
    format!("retake.fork.{owner}")
}

impl ForkDriver {
    /// In a duplicated tab, takes over the stored forks if the other tab has closed.
    pub fn take_up_stored_forks(&self) {
        if self.can_take_up_stored_forks() {
            self.ask_for_stored_forks(WAIT_AFTER_A_CLICK_MS);
        }
    }

    /// Two sets of forks cannot be joined, so a guest has to be without any of its own.
    pub(super) fn can_take_up_stored_forks(&self) -> bool {
        matches!(*self.ownership.borrow(), Ownership::Guest { .. }) && self.machine().is_empty()
    }

    /// In a duplicated tab, gives up the copy of the other tab's forks, so that this tab's own can be stored.
    pub fn forget_stored_forks(&self) {
        let ownership = match self.ownership.replace(Ownership::None) {
            Ownership::Guest { own_lock } => Ownership::Owner { _lock: own_lock },
            other => other,
        };
        self.ownership.replace(ownership);
        if self.are_in_another_tab.get() && self.owns_the_storage() {
            self.machine.borrow_mut().save(&*self.engine.tab);
            self.are_in_another_tab.set(false);
        }
    }

    /// The stored forks count while they wait for their lock.
    pub fn open_forks(&self) -> usize {
        match *self.ownership.borrow() {
            Ownership::Asking { forks, .. } => forks,
            _ => self.machine().forks().len(),
        }
    }

    pub(super) fn take_up_after_loading(&self) {
        self.ask_for_stored_forks(WAIT_AFTER_LOADING_MS);
    }

    fn ask_for_stored_forks(&self, patience_ms: u32) {
        let Some(stored) = self.load() else {
            let name = lock_name(&self.machine().owner);
            self.ownership.replace(Ownership::Owner { _lock: self.hold(&name) });
            self.are_in_another_tab.set(false);
            return self.look_for_abandoned_sandboxes();
        };
        self.ownership.replace(Ownership::Asking { forks: stored.forks().len(), clicks: Vec::new() });
        let driver = self.clone();
        self.engine.spawn(async move {
            let name = lock_name(&stored.owner);
            let found_held = pin!(driver.until_held_elsewhere(&name, patience_ms));
            match select(driver.engine.locks.acquire(&name), found_held).await {
                Either::Left((lock, _)) => driver.go_on_as_owner(stored, lock),
                Either::Right(_) => driver.go_on_as_guest(stored),
            }
        });
    }

    /// A lock that is merely slow to be granted is held by nobody, or by this tab, which then waits for it no more.
    async fn until_held_elsewhere(&self, name: &String, patience_ms: u32) {
        loop {
            self.engine.clock.sleep(patience_ms).await;
            let survey = self.engine.locks.survey().await.unwrap_or_default();
            if survey.held.contains(name) && survey.awaited.contains(name) {
                return;
            }
        }
    }

    fn load(&self) -> Option<Machine> {
        match Machine::load(&*self.engine.tab, self.engine.workspace(), self.engine.clock.monotonic()) {
            Err(Unreadable::LaterVersion) => {
                self.may_store.set(false);
                self.engine.tab.leave_alone(STORAGE_KEY);
                None
            }
            loaded => loaded.ok().flatten(),
        }
    }

    fn hold(&self, name: &str) -> RemoteHandle<()> {
        let lock = self.engine.locks.acquire(name);
        self.engine.spawn_held(async move { keep(lock.await).await })
    }

    fn go_on_as_owner(&self, stored: Machine, lock: Option<Lock>) {
        self.are_in_another_tab.set(false);
        self.go_on_with(stored, Ownership::Owner { _lock: self.engine.spawn_held(keep(lock)) });
    }

    fn go_on_as_guest(&self, mut stored: Machine) {
        let own = stored.leave_to_another_tab(self.engine.locks.unique_name());
        let lock = self.hold(&lock_name(&own.owner));
        if stored.forks().is_empty() || !self.may_store.get() {
            return self.go_on_with(own, Ownership::Owner { _lock: lock });
        }
        stored.save(&*self.engine.tab);
        self.are_in_another_tab.set(true);
        self.go_on_with(own, Ownership::Guest { own_lock: lock });
    }

    fn go_on_with(&self, machine: Machine, ownership: Ownership) {
        if self.has_left() {
            return;
        }
        let before = self.ownership.replace(ownership);
        self.machine.replace(machine);
        self.untold.borrow_mut().forks = true;
        self.dispatch(Event::Tick);
        if let Ownership::Asking { clicks, .. } = before {
            clicks.into_iter().for_each(|click| self.dispatch(Event::Click(click)));
        }
        self.look_for_abandoned_sandboxes();
    }

    /// Gives the click back, unless it has to wait.
    pub(super) fn once_ownership_is_known(&self, click: Click) -> Option<Click> {
        if matches!(click, Click::Open { .. }) {
            self.take_up_stored_forks();
        }
        if let Ownership::Asking { clicks, .. } = &mut *self.ownership.borrow_mut() {
            clicks.push(click);
            return None;
        }
        Some(click)
    }

    pub(super) fn owns_the_storage(&self) -> bool {
        matches!(*self.ownership.borrow(), Ownership::Owner { .. })
    }

    pub(super) fn owns_a_set(&self) -> bool {
        matches!(*self.ownership.borrow(), Ownership::Owner { .. } | Ownership::Guest { .. })
    }

    pub(super) fn has_left(&self) -> bool {
        matches!(*self.ownership.borrow(), Ownership::None)
    }
}

async fn keep(_lock: Option<Lock>) {
    pending().await
}
