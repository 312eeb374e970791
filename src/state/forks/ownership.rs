//! Lets one tab own a set of forks. A duplicated tab gets a copy of the storage, and two tabs that each approved one
//! attempt's refund would refund twice. Where the page has no Web Locks, the read before each approval is the guard.

use std::pin::pin;

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use model::fork::{Click, Event, Machine};
use platform::locks::{Lock, acquire, unique_name};

use super::{Forks, shelf::TabShelf};

/// After a reload, the lock of the page before can take a moment to come free.
const LOCK_WAIT_MS: u32 = 1_500;

pub(super) enum Ownership {
    /// The stored forks wait for their lock, and so do the clicks that come meanwhile.
    Asking {
        forks: usize,
        clicks: Vec<Click>,
    },
    /// The stored forks are another tab's. They stay in storage until this tab starts something of its own.
    Elsewhere,
    Here {
        _lock: Option<Lock>,
    },
}

impl Default for Ownership {
    fn default() -> Self {
        Self::Here { _lock: None }
    }
}

fn lock_name(machine: &Machine) -> String {
    format!("retake.fork.{}", machine.owner)
}

impl Forks {
    /// It can be called again in a duplicated tab, once the other tab has closed.
    pub fn take_up_stored_forks(self) {
        if self.is_awaiting_the_lock() {
            return;
        }
        let Some(stored) = self.load() else { return self.own_a_new_set() };
        self.ownership.set_value(Ownership::Asking { forks: stored.forks().len(), clicks: Vec::new() });
        spawn_local(async move {
            let name = lock_name(&stored);
            match select(pin!(acquire(&name)), TimeoutFuture::new(LOCK_WAIT_MS)).await {
                Either::Left((lock, _)) => self.go_on_with(stored, Ownership::Here { _lock: lock }),
                Either::Right(_) => self.leave_to_the_other_tab(stored),
            }
        });
    }

    fn leave_to_the_other_tab(self, mut stored: Machine) {
        let empty = stored.leave_to_another_tab(unique_name());
        if self.storage.try_get_value().flatten().is_some() {
            stored.save(&mut TabShelf);
            self.are_in_another_tab.set(!stored.forks().is_empty());
        }
        self.go_on_with(empty, Ownership::Elsewhere);
    }

    fn go_on_with(self, machine: Machine, ownership: Ownership) {
        let is_here = matches!(ownership, Ownership::Here { .. });
        let Some(before) = self.ownership.try_update_value(|own| std::mem::replace(own, ownership)) else { return };
        self.machine.set_value(machine);
        if is_here {
            self.are_in_another_tab.set(false);
        }
        self.dispatch(Event::Tick);
        self.notify_readers_of_anything();
        if let Ownership::Asking { clicks, .. } = before {
            clicks.into_iter().for_each(|click| self.click(click));
        }
    }

    fn own_a_new_set(self) {
        self.ownership.set_value(Ownership::default());
        self.are_in_another_tab.set(false);
        let name = self.peek(lock_name);
        spawn_local(async move {
            let lock = acquire(&name).await;
            self.ownership.try_set_value(Ownership::Here { _lock: lock });
        });
    }

    /// Gives the click back, unless it has to wait.
    pub(super) fn once_ownership_is_known(self, click: Click) -> Option<Click> {
        if let Ownership::Asking { clicks, .. } = &mut *self.ownership.try_write_value()? {
            clicks.push(click);
            return None;
        }
        if !self.owns_the_storage() && matches!(click, Click::Open { .. } | Click::Play { .. }) {
            self.own_a_new_set();
        }
        Some(click)
    }

    pub(super) fn owns_the_storage(self) -> bool {
        matches!(*self.ownership.read_value(), Ownership::Here { .. })
    }

    pub(super) fn is_awaiting_the_lock(self) -> bool {
        matches!(*self.ownership.read_value(), Ownership::Asking { .. })
    }

    pub(super) fn forks_awaiting_the_lock(self) -> usize {
        match *self.ownership.read_value() {
            Ownership::Asking { forks, .. } => forks,
            _ => 0,
        }
    }
}
