//! Browser storage in memory.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use model::stored::Store;

/// A clone is a copy, as a duplicated tab gets one.
#[derive(Clone, Default)]
pub struct MemoryStore {
    pub texts: RefCell<BTreeMap<String, String>>,
    /// The most bytes that all its texts may have together.
    pub quota: Cell<Option<usize>>,
    pub bytes_written: Cell<usize>,
}

impl MemoryStore {
    pub fn with(key: &str, text: &str) -> Self {
        let store = Self::default();
        store.set(key, text);
        store
    }

    pub fn bytes(&self) -> usize {
        self.texts.borrow().values().map(String::len).sum()
    }
}

impl Store for MemoryStore {
    fn keys(&self, prefix: &str) -> Vec<String> {
        self.texts.borrow().keys().filter(|key| key.starts_with(prefix)).cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.texts.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, text: &str) -> bool {
        let replaced = || self.get(key).map_or(0, |old| old.len());
        let fits = self.quota.get().is_none_or(|quota| self.bytes() - replaced() + text.len() <= quota);
        if fits {
            self.bytes_written.update(|bytes| bytes + text.len());
            self.texts.borrow_mut().insert(key.into(), text.into());
        }
        fits
    }

    fn delete(&self, key: &str) {
        self.texts.borrow_mut().remove(key);
    }
}
