//! Stable sorting. The standard library's sort is compiled anew for each type and closure, at 4 kB each, so all sorting
//! goes through the one copy here.

use std::cmp::Ordering;

pub trait InOrder: IntoIterator + Sized {
    fn in_order_by(self, compare: impl Fn(&Self::Item, &Self::Item) -> Ordering) -> Vec<Self::Item> {
        let mut items: Vec<Option<Self::Item>> = self.into_iter().map(Some).collect();
        let item = |place: usize| items.get(place).and_then(Option::as_ref);
        let places = sorted_places(items.len(), &|left, right| {
            item(left).zip(item(right)).map_or(Ordering::Equal, |(left, right)| compare(left, right))
        });
        places.into_iter().filter_map(|place| items.get_mut(place)?.take()).collect()
    }

    /// Each item's key is made once.
    fn in_order_of<K: Ord>(self, key: impl Fn(&Self::Item) -> K) -> Vec<Self::Item> {
        let keyed = self.into_iter().map(|item| (key(&item), item));
        keyed.in_order_by(|left, right| left.0.cmp(&right.0)).into_iter().map(|(_, item)| item).collect()
    }

    fn in_order(self) -> Vec<Self::Item>
    where
        Self::Item: Ord,
    {
        self.in_order_by(Ord::cmp)
    }
}

impl<T: IntoIterator> InOrder for T {}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|left, right| compare(*left, *right));
    places
}
