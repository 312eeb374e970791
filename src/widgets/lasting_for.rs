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
    T: Clone + Send + 'static,
    K: Eq + Hash + 'static,
    V: IntoView + 'static,
{
    let parents = Parents { list: Owner::new(), idle: StoredValue::default() };
    let row = move |_, item| {
        let owner = parents.new_child();
        let view = owner.with(|| untrack(|| children(item).into_any()));
        (drop, OwnedView::new_with_owner(view, owner))
    };
    let mut shown = Vec::new();
    let unfinished = Trigger::new();
    move || {
        unfinished.track();
        let wanted = each();
        let step = step_at_the_top(&shown, &wanted, key);
        if step.is_some() {
            unfinished.notify();
        }
        shown = step.unwrap_or(wanted);
        keyed(shown.clone(), key, row.clone())
    }
}

/// When two rows or more come or go at the top, Leptos takes every other row out of the page and puts it back. Those
/// rows lose the focus and are laid out anew. So such a change is made a row at a time, all before the next paint.
/// This gives the list after the next such step, or `None` if the rest can be done at once.
fn step_at_the_top<T: Clone, K: Eq>(shown: &[T], wanted: &[T], key: fn(&T) -> K) -> Option<Vec<T>> {
    let position = |list: &[T], row: &T| list.iter().position(|other| key(other) == key(row));
    let (first, rest) = shown.split_first()?;
    let Some(rows_above) = position(wanted, first) else {
        let second_goes_too = position(wanted, rest.first()?).is_none();
        let some_stay = position(shown, wanted.first()?).is_some();
        return (second_goes_too && some_stay).then(|| rest.to_vec());
    };
    if rows_above < 2 {
        return None;
    }
    let nearest = wanted.get(rows_above - 1)?;
    position(shown, nearest).is_none().then(|| std::iter::once(nearest).chain(shown).cloned().collect())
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
