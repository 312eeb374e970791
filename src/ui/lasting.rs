//! Signals and owners that outlive many views, and must not grow with each one.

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

/// An owner keeps a little of every child that it ever had, until it is cleaned up itself.
/// So each view of a list gets a parent of its own, which is cleaned up and used again once the view has gone.
#[derive(Clone)]
pub(super) struct Parents {
    list: Owner,
    idle: StoredValue<Vec<Owner>>,
}

impl Parents {
    pub fn new() -> Self {
        Self { list: Owner::new(), idle: StoredValue::default() }
    }

    pub fn new_child(&self) -> Owner {
        let idle = self.idle;
        let parent = idle.try_update_value(Vec::pop).flatten().unwrap_or_else(|| self.list.child());
        parent.cleanup();
        let child = parent.child();
        child.with(|| {
            on_cleanup(move || {
                idle.try_update_value(|idle| idle.push(parent));
            });
        });
        child
    }
}
