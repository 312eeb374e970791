//! The machine's way into the tab's storage.

use leptos::prelude::*;
use model::{
    fork::{Machine, STORAGE_KEY, Shelf, clear_shelf},
    stored::Unreadable,
};
use platform::{clock::monotonic, storage::Area};

use super::Forks;

pub(super) struct TabShelf;

impl Shelf for TabShelf {
    fn keys(&self) -> Vec<String> {
        Area::Tab.keys(STORAGE_KEY)
    }

    fn read(&self, key: &str) -> Option<String> {
        Area::Tab.get(key)
    }

    fn write(&mut self, key: &str, text: &str) -> bool {
        Area::Tab.set(key, text)
    }

    fn remove(&mut self, key: &str) {
        Area::Tab.remove(key);
    }
}

impl Forks {
    pub(super) fn load(self) -> Option<Machine> {
        match Machine::load(&TabShelf, &self.machine.read_value().workspace, monotonic()) {
            Err(Unreadable::LaterVersion) => {
                self.storage.write_value().take()?.from_later_release.write().push(STORAGE_KEY);
                None
            }
            loaded => loaded.ok().flatten(),
        }
    }

    pub(super) fn store(self) {
        let Some(storage) = self.storage.get_value() else { return };
        let mut machine = self.machine.write_value();
        if !machine.has_unsaved_changes() || !self.owns_the_storage() {
            return;
        }
        if !machine.save(&mut TabShelf) && !storage.failed.get_untracked() {
            storage.failed.set(true);
        }
    }

    pub(super) fn stop_storing(self) {
        if self.storage.write_value().take().is_some() {
            clear_shelf(&mut TabShelf);
        }
    }
}
