//! Small reactive pieces that Leptos lacks.

use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::{
    prelude::*,
    tachys::{self, reactive_graph::OwnedView},
    task::spawn_local,
};

use super::lasting::Parents;

/// Running work that stops when this is dropped, and with it any request that it has out.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: LocalBoxFuture<'static, ()>) -> Self {
        let (work, handle) = abortable(work);
        spawn_local(async move { work.await.unwrap_or_default() });
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs one task at a time: a new one stops the old, and so does the end of the view that made this.
#[derive(Clone, Copy, Default)]
pub struct Latest(StoredValue<Option<Task>>);

impl Latest {
    pub fn run(self, work: impl Future<Output = ()> + 'static) {
        self.0.try_set_value(Some(Task::spawn(Box::pin(work))));
    }
}

/// Runs after the view is built, and again whenever something that it reads changes.
pub fn effect<T>(mut run: impl FnMut() -> T + 'static) {
    // Boxed, so that the module holds the effect's machinery once.
    fn erased(run: Box<dyn FnMut()>) {
        Effect::new(run);
    }
    erased(Box::new(move || drop(run())));
}

/// Builds the view afresh when `key` changes, and only then. A plain closure would reuse the old elements.
pub fn remount<K: Clone + PartialEq + Send + Sync + 'static>(
    key: impl Fn() -> K + Send + Sync + 'static,
    render: impl Fn(K) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let key = Memo::new(move |_| key());
    let generation = Memo::new(move |last: Option<&u64>| {
        // Read, and not only tracked: a memo that is first computed later would count as a change.
        key.with(|_| ());
        last.map_or(0, |last| last + 1)
    });
    keyed(move || vec![generation.get()], move |_| render(key.get_untracked()))
}

/// One view per key, kept for as long as its key is listed.
pub fn keyed(
    keys: impl Fn() -> Vec<u64> + Send + Sync + 'static,
    render: impl Fn(u64) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    // Every list shares this one instance of the keyed diff, which is large.
    fn erased(keys: Signal<Vec<u64>>, render: Callback<u64, AnyView>) -> AnyView {
        let parents = Parents::new();
        let row = move |_, key| {
            let owner = parents.new_child();
            let view = owner.with(|| untrack(|| render.run(key)));
            (drop, OwnedView::new_with_owner(view, owner))
        };
        (move || tachys::view::keyed::keyed(keys.get(), |key| *key, row.clone())).into_any()
    }
    erased(Signal::derive(keys), Callback::new(render))
}

pub fn indices(count: usize) -> Vec<u64> {
    (0..count as u64).collect()
}

/// Follows one item of a list, and keeps its last value once it has left the list. `None` if it is not there now.
pub fn follow<T: Clone + PartialEq + Send + Sync + 'static>(
    find: impl Fn() -> Option<T> + Send + Sync + 'static,
) -> Option<Memo<T>> {
    let first = untrack(&find)?;
    Some(Memo::new(move |last: Option<&T>| find().unwrap_or_else(|| last.unwrap_or(&first).clone())))
}

/// Shows the view while `condition` holds.
pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    render: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let shown = Memo::new(move |_| condition());
    keyed(move || indices(shown.get().into()), move |_| render())
}

/// A view that is built again whenever something that it reads changes.
pub fn live(render: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let render: Box<dyn Fn() -> AnyView + Send + Sync> = Box::new(render);
    (move || render()).into_any()
}

/// Text that follows what it reads.
pub fn text(read: impl Fn() -> String + Send + Sync + 'static) -> Signal<String> {
    Signal::derive(read)
}

pub fn flag(read: impl Fn() -> bool + Send + Sync + 'static) -> Signal<bool> {
    Signal::derive(read)
}

pub fn nothing() -> AnyView {
    ().into_any()
}
