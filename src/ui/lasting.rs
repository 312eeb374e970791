//! Signals that outlive the views that read them.

use std::{ops::Deref, panic::Location};

use leptos::{
    prelude::*,
    reactive::graph::{AnySource, Observer, Source, ToAnySource},
};

/// Leptos never takes a disposed reader off a signal's list, so a long-lived signal would grow with every page.
/// This one lets go of a reader when the reader's view goes. It is written to like the signal inside.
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
