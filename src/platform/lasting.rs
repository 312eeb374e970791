//! Signals that outlive many views, and must not grow with each one.

use std::{ops::Deref, panic::Location};

use leptos::{
    prelude::*,
    reactive::graph::{AnySource, Observer, Source, ToAnySource},
};

/// A signal or memo that lets go of a reader when the reader's view goes. It is written to like the signal inside.
///
/// Leptos 0.8 keeps a disposed reader on a signal's list until the signal next changes, and on a memo's list for good.
/// One that outlives many views would grow with each. `tests/browser/leaks.rs` measures that, with and without this.
#[derive(Clone, Copy, Default)]
pub struct Lasting<S>(pub S);

pub type LastingSignal<T> = Lasting<RwSignal<T>>;

impl<T: Send + Sync + 'static> LastingSignal<T> {
    pub fn new(value: T) -> Self {
        Self(RwSignal::new(value))
    }
}

impl<S: Track + ToAnySource> Track for Lasting<S> {
    fn track(&self) {
        fn release_with_reader(source: AnySource) {
            if let Some(reader) = Observer::get() {
                on_cleanup(move || source.remove_subscriber(&reader));
            }
        }
        self.0.track();
        if !self.0.is_disposed() {
            release_with_reader(self.0.to_any_source());
        }
    }
}

impl<S: ReadUntracked> ReadUntracked for Lasting<S> {
    type Value = S::Value;

    fn try_read_untracked(&self) -> Option<S::Value> {
        self.0.try_read_untracked()
    }
}

impl<S: DefinedAt> DefinedAt for Lasting<S> {
    fn defined_at(&self) -> Option<&'static Location<'static>> {
        self.0.defined_at()
    }
}

impl<S> Deref for Lasting<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}
