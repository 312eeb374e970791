//! Versioned data in browser storage, and what the reader has to be told about it.

use leptos::prelude::*;
use model::stored::{self, Stored, Unreadable};
pub use platform::storage::Area;

#[derive(Clone, Copy, Default)]
pub struct Storage {
    /// A save failed, because storage is full or blocked.
    pub failed: RwSignal<bool>,
    /// The keys that a later release wrote. They are neither overwritten nor removed.
    pub from_later_release: RwSignal<Vec<&'static str>>,
}

pub fn use_storage() -> Storage {
    expect_context()
}

impl Storage {
    pub fn read<T: Stored>(self, area: Area) -> Option<T> {
        let read = stored::decode(&area.get(T::KEY)?);
        if matches!(read, Err(Unreadable::LaterVersion)) {
            self.leave_alone(T::KEY);
        }
        read.ok()
    }

    /// If the save fails, the older copy goes too, so that a reload cannot act on stale state.
    pub fn write<T: Stored>(self, area: Area, data: &T) {
        if self.is_from_later_release::<T>(area) {
            return;
        }
        let saved = stored::encode(data).is_some_and(|text| area.set(T::KEY, &text));
        if !saved {
            area.remove(T::KEY);
        }
        if !saved && !self.failed.get_untracked() {
            self.failed.set(true);
        }
    }

    pub fn remove<T: Stored>(self, area: Area) {
        if !self.is_from_later_release::<T>(area) {
            area.remove(T::KEY);
        }
    }

    pub fn clear(self, area: Area) {
        let left_alone = self.from_later_release.get_untracked();
        area.keys("retake.").iter().filter(|key| !left_alone.contains(&key.as_str())).for_each(|key| area.remove(key));
    }

    /// Another tab, running a later release, can write to the device's storage at any time. The tab's own storage
    /// changes only through this page, so what the first read found still holds.
    fn is_from_later_release<T: Stored>(self, area: Area) -> bool {
        if area == Area::Device {
            self.read::<T>(area);
        }
        self.from_later_release.read_untracked().contains(&T::KEY)
    }

    fn leave_alone(self, key: &'static str) {
        if !self.from_later_release.read_untracked().contains(&key) {
            self.from_later_release.write().push(key);
        }
    }
}
