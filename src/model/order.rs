//! Sorting. The standard sort is large and is compiled anew for each type and key, so all sorting shares this one.

use std::cmp::Ordering;

/// A stable sort.
pub fn sorted<T>(items: impl IntoIterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    let order = permutation(items.len(), &|left, right| match (items.get(left), items.get(right)) {
        (Some(Some(left)), Some(Some(right))) => compare(left, right),
        _ => Ordering::Equal,
    });
    order.into_iter().filter_map(|index| items.get_mut(index)?.take()).collect()
}

pub fn sorted_by_key<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    sorted(items, |left, right| key(left).cmp(&key(right)))
}

fn permutation(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_unstable_by(|left, right| compare(*left, *right).then(left.cmp(right)));
    order
}
