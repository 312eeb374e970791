//! Where the engine's notes go.

use std::{
    fs,
    path::{Path, PathBuf},
};

use api::ids::Id;
use model::stored::Store;
use percent_encoding::percent_decode_str;

/// For what a browser's tab keeps across a reload. A process has none, and that data holds customers' words.
pub struct NoStore;

impl Store for NoStore {
    fn keys(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn get(&self, _: &str) -> Option<String> {
        None
    }

    fn set(&self, _: &str, _: &str) -> bool {
        true
    }

    fn delete(&self, _: &str) {}
}

/// One file for each key.
pub struct FolderStore(pub PathBuf);

impl Store for FolderStore {
    fn keys(&self, prefix: &str) -> Vec<String> {
        names_in(&self.0).filter(|key| key.starts_with(prefix)).collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        fs::read_to_string(file_for(&self.0, key)).ok()
    }

    /// The file is replaced in one step, so a kill cannot leave half a note.
    fn set(&self, key: &str, text: &str) -> bool {
        let unfinished = self.0.join(format!("{}.tmp", std::process::id()));
        let write = || fs::write(&unfinished, text).and_then(|()| fs::rename(&unfinished, file_for(&self.0, key)));
        fs::create_dir_all(&self.0).and_then(|()| write()).is_ok()
    }

    fn delete(&self, key: &str) {
        // A note that stays is found again, and then needs no work.
        let _ = fs::remove_file(file_for(&self.0, key));
    }
}

pub fn file_for(folder: &Path, name: &str) -> PathBuf {
    folder.join(Id::from(name).encoded())
}

/// The names that [`file_for`] was given.
pub fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.map(|file| percent_decode_str(&file.file_name().to_string_lossy()).decode_utf8_lossy().into_owned())
}
