//! A tab's storage in memory.

use std::collections::BTreeMap;

use model::fork::{STORAGE_KEY, Shelf};

#[derive(Clone, Default)]
pub struct MemoryShelf {
    pub texts: BTreeMap<String, String>,
    /// The most bytes that all its texts may have together.
    pub quota: Option<usize>,
    pub bytes_written: usize,
}

impl MemoryShelf {
    pub fn with_forks(text: &str) -> Self {
        Self { texts: [(STORAGE_KEY.into(), text.into())].into(), ..Self::default() }
    }
}

impl Shelf for MemoryShelf {
    fn keys(&self) -> Vec<String> {
        self.texts.keys().cloned().collect()
    }

    fn read(&self, key: &str) -> Option<String> {
        self.texts.get(key).cloned()
    }

    fn write(&mut self, key: &str, text: &str) -> bool {
        let others: usize = self.texts.iter().filter(|(other, _)| *other != key).map(|(_, text)| text.len()).sum();
        let fits = self.quota.is_none_or(|quota| others + text.len() <= quota);
        if fits {
            self.bytes_written += text.len();
            self.texts.insert(key.into(), text.into());
        }
        fits
    }

    fn remove(&mut self, key: &str) {
        self.texts.remove(key);
    }
}
