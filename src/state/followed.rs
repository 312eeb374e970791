//! A value of the engine's as views read it.

use engine::watched::Watched;
use leptos::prelude::*;
use platform::lasting::LastingSignal;

/// It lasts as long as the owner under which it was made, so make it once, in the service that holds the value.
pub struct Followed<T: 'static> {
    watched: StoredValue<Watched<T>, LocalStorage>,
    changed: LastingSignal<()>,
}

impl<T> Clone for Followed<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Followed<T> {}

impl<T> Followed<T> {
    pub fn new(watched: &Watched<T>) -> Self {
        let changed = LastingSignal::<()>::default();
        watched.on_change(move || {
            changed.try_set(());
        });
        Self { watched: StoredValue::new_local(watched.clone()), changed }
    }

    /// The caller runs again after each change.
    pub fn with<R>(self, read: impl FnOnce(&T) -> R) -> R {
        self.changed.track();
        read(&self.watched.read_value().read())
    }

    pub fn get(self) -> T
    where
        T: Clone,
    {
        self.with(T::clone)
    }
}
