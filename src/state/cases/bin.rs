//! One agent's deleted cases in localStorage, from where Undo brings them back.

use api::ids::Id;
use leptos::prelude::*;
use model::{
    cases::{Case, Deletions},
    stored::{self, Unreadable, storage_key},
};
use platform::{
    clock::now,
    lasting::{Lasting, LastingSignal},
};

use crate::storage;

#[derive(Clone, Copy)]
pub struct Bin {
    key: StoredValue<String>,
    deletions: LastingSignal<Deletions>,
    /// If storage refused them, they live in this page alone.
    is_stored: LastingSignal<bool>,
}

impl Bin {
    pub(super) fn open(workspace: &Id, agent: &Id) -> Self {
        let key = StoredValue::new(storage_key::<Deletions>(&[workspace, agent]));
        let bin = Self { key, deletions: Lasting::default(), is_stored: Lasting::new(true) };
        bin.change(|deletions| deletions.expire(now()));
        bin
    }

    pub fn latest(self) -> Option<Vec<Case>> {
        self.deletions.read().latest().map(<[Case]>::to_vec)
    }

    pub fn outlasts_the_page(self) -> bool {
        self.is_stored.get()
    }

    pub fn empty(self) {
        self.change(|deletions| *deletions = Deletions::default());
    }

    /// It starts from what is stored, since another tab may have deleted cases too.
    pub(super) fn change(self, change: impl FnOnce(&mut Deletions)) {
        let key = self.key.get_value();
        let device = storage::device();
        let stored = device.get(&key).map(|text| stored::decode::<Deletions>(&text));
        let is_from_later_release = matches!(stored, Some(Err(Unreadable::LaterVersion)));
        let stored = stored.and_then(Result::ok).unwrap_or_default();
        let mut deletions =
            if self.is_stored.get_untracked() { stored.clone() } else { self.deletions.get_untracked() };
        change(&mut deletions);
        let is_stored = match deletions.latest() {
            _ if deletions == stored => true,
            _ if is_from_later_release => false,
            Some(_) => device.write_at(&key, &deletions),
            None => {
                device.delete(&key);
                true
            }
        };
        self.is_stored.set(is_stored);
        self.deletions.set(deletions);
    }
}
