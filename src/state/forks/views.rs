//! How views read the machine. Each read follows only the part that it names, so an event redraws little.

use std::collections::HashMap;

use leptos::prelude::*;
use model::fork::{Attempt, AttemptId, Fork, ForkId, Machine};
use platform::lasting::{Lasting, LastingSignal};

use super::Forks;

#[derive(Clone, Copy, Default)]
pub(super) struct Readers {
    of_anything: LastingSignal<()>,
    of_forks: LastingSignal<()>,
    of_attempts: StoredValue<HashMap<AttemptId, Lasting<ArcRwSignal<()>>>>,
}

impl Forks {
    /// The caller runs again after any change, so `read` has to be cheap.
    pub fn read<T>(self, read: impl FnOnce(&Machine) -> T) -> T {
        self.readers.of_anything.track();
        self.peek(read)
    }

    /// For an event handler. It follows nothing.
    pub fn peek<T>(self, read: impl FnOnce(&Machine) -> T) -> T {
        read(&self.driver().machine())
    }

    pub fn read_fork<T>(self, id: ForkId, read: impl FnOnce(&Fork) -> T) -> Option<T> {
        self.readers.of_forks.track();
        self.peek(|machine| machine.fork(id).map(read))
    }

    pub fn read_attempt<T>(self, id: AttemptId, read: impl FnOnce(&Attempt) -> T) -> Option<T> {
        self.follow_attempt(id);
        self.peek(|machine| machine.attempt(id).map(read))
    }

    /// Those that are gone are left out.
    pub fn read_attempts<T>(self, ids: &[AttemptId], read: impl FnOnce(&[&Attempt]) -> T) -> T {
        ids.iter().for_each(|id| self.follow_attempt(*id));
        self.peek(|machine| read(&ids.iter().filter_map(|id| machine.attempt(*id)).collect::<Vec<_>>()))
    }

    fn follow_attempt(self, id: AttemptId) {
        if self.peek(|machine| machine.attempt(id).is_some()) {
            let signal = self.readers.of_attempts.write_value().entry(id).or_default().clone();
            signal.track();
        }
    }

    pub(super) fn tell_readers(self) {
        let Some(driver) = self.driver.try_get_value() else { return };
        let changes = driver.take_changes();
        if !driver.is_idle() {
            self.session.note_forks();
        }
        for id in &changes.attempts {
            let is_gone = self.peek(|machine| machine.attempt(*id).is_none());
            let mut signals = self.readers.of_attempts.write_value();
            if let Some(signal) = if is_gone { signals.remove(id) } else { signals.get(id).cloned() } {
                signal.notify();
            }
        }
        if changes.forks {
            self.readers.of_forks.notify();
        }
        self.readers.of_anything.notify();
        self.peek(|machine| self.news.tell(machine, &changes));
    }
}
