//! A keyed list for the few places that show thousands of rows in turn.

use std::hash::Hash;

use leptos::{
    prelude::*,
    tachys::{reactive_graph::OwnedView, view::keyed::keyed},
};

/// Like `<For>`, for a list that outlives very many rows, such as a scrolled one. Use `<For>` everywhere else.
///
/// In Leptos 0.8 an owner keeps a little of every child that it ever had, so a `<For>` grows with each row that it has
/// shown. Here each row gets a parent of its own, which is emptied and used again once the row has gone.
/// `tests/browser/leaks.rs` measures both.
#[component]
pub fn LastingFor<T, K, V>(
    each: impl Fn() -> Vec<T> + Send + 'static,
    key: fn(&T) -> K,
    children: impl Fn(T) -> V + Send + Clone + 'static,
) -> impl IntoView
where
    T: Send + 'static,
    K: Eq + Hash + 'static,
    V: IntoView + 'static,
{
    let parents = Parents { list: Owner::new(), idle: StoredValue::default() };
    let row = move |_, item| {
        let owner = parents.new_child();
        let view = owner.with(|| untrack(|| children(item).into_any()));
        (drop, OwnedView::new_with_owner(view, owner))
    };
    move || keyed(each(), key, row.clone())
}

#[derive(Clone)]
struct Parents {
    list: Owner,
    idle: StoredValue<Vec<Owner>>,
}

impl Parents {
    fn new_child(&self) -> Owner {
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
