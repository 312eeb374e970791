//! Browser storage, which may be blocked or full.

use leptos::prelude::window;
use web_sys::Storage;

use crate::model::stored::{self, Stored};

#[derive(Clone, Copy)]
pub enum Store {
    /// sessionStorage: the token and the fork.
    Tab,
    /// localStorage: preferences only.
    Device,
}

impl Store {
    fn open(self) -> Option<Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Device => window().local_storage().ok()?,
        }
    }

    pub fn read<T: Stored>(self) -> Option<T> {
        stored::decode(&self.open()?.get_item(T::KEY).ok()??)
    }

    /// Says whether it was saved. If not, the older copy goes too, so that a reload cannot act on stale state.
    pub fn write<T: Stored>(self, data: &T) -> bool {
        let saved =
            self.open().zip(stored::encode(data)).is_some_and(|(store, text)| store.set_item(T::KEY, &text).is_ok());
        if !saved {
            self.remove::<T>();
        }
        saved
    }

    pub fn remove<T: Stored>(self) {
        self.open().map(|store| store.remove_item(T::KEY));
    }
}
