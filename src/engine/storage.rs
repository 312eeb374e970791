//! Versioned data in a store, and what the operator has to be told about it.

use std::{ops::Deref, rc::Rc};

use model::stored::{self, Store, Stored, Unreadable};

use crate::watched::Watched;

/// The one way to stored data. Data with a key for each item uses the store's own methods through it.
#[derive(Clone)]
pub struct Storage {
    store: Rc<dyn Store>,
    is_shared: bool,
    pub trouble: Watched<StorageTrouble>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StorageTrouble {
    /// A save failed, because the store is full or blocked.
    pub has_failed: bool,
    /// The keys that a later release wrote. They are neither overwritten nor removed.
    pub from_later_release: Vec<&'static str>,
}

impl Deref for Storage {
    type Target = dyn Store;

    fn deref(&self) -> &Self::Target {
        &*self.store
    }
}

impl Storage {
    /// For a store that nothing else writes to.
    pub fn private(store: Rc<dyn Store>) -> Self {
        Self { store, is_shared: false, trouble: Watched::default() }
    }

    /// For a store that other tabs write to, perhaps with a later release.
    pub fn shared(store: Rc<dyn Store>) -> Self {
        Self { is_shared: true, ..Self::private(store) }
    }

    pub fn read<T: Stored>(&self) -> Option<T> {
        let read = stored::decode(&self.get(T::KEY)?);
        if matches!(read, Err(Unreadable::LaterVersion)) {
            self.leave_alone(T::KEY);
        }
        read.ok()
    }

    /// If the save fails, the older copy goes too, so that a reload cannot act on stale state.
    pub fn write<T: Stored>(&self, data: &T) {
        if !self.is_from_later_release::<T>() && !self.write_at(T::KEY, data) {
            self.delete(T::KEY);
            self.note_failure();
        }
    }

    pub fn remove<T: Stored>(&self) {
        if !self.is_from_later_release::<T>() {
            self.delete(T::KEY);
        }
    }

    /// `None` also for data that cannot be read.
    pub fn read_at<T: Stored>(&self, key: &str) -> Option<T> {
        stored::decode(&self.get(key)?).ok()
    }

    /// Says whether it was saved.
    pub fn write_at<T: Stored>(&self, key: &str, data: &T) -> bool {
        stored::encode(data).is_some_and(|text| self.set(key, &text))
    }

    /// Leaves what a later release wrote. If the save fails, the older copy goes too, since it is no longer true.
    pub fn replace_at<T: Stored>(&self, key: &str, data: &T) {
        let is_later =
            self.get(key).is_some_and(|text| matches!(stored::decode::<T>(&text), Err(Unreadable::LaterVersion)));
        if !is_later && !self.write_at(key, data) {
            self.delete(key);
        }
    }

    /// Removes all of Retake's data, except what a later release wrote.
    pub fn clear(&self) {
        let left_alone = self.trouble.get().from_later_release;
        self.keys("retake.").iter().filter(|key| !left_alone.contains(&key.as_str())).for_each(|key| self.delete(key));
    }

    pub(crate) fn note_failure(&self) {
        self.trouble.set(StorageTrouble { has_failed: true, ..self.trouble.get() });
    }

    pub(crate) fn leave_alone(&self, key: &'static str) {
        if !self.trouble.read().from_later_release.contains(&key) {
            self.trouble.update(|trouble| trouble.from_later_release.push(key));
        }
    }

    /// A shared store can change at any time. For a private one, what the first read found still holds.
    fn is_from_later_release<T: Stored>(&self) -> bool {
        if self.is_shared {
            self.read::<T>();
        }
        self.trouble.read().from_later_release.contains(&T::KEY)
    }
}
