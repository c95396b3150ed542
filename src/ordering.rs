//! One stable sort for all code that is not hot.
//!
//! The standard sorts are compiled anew for each item type and key, at about 10 kB of machine
//! code each. This one sorts places through a `dyn` comparison, and so is compiled once.

use std::cmp::Ordering;

/// Stable sorting of anything that can be iterated.
pub(crate) trait Ordered: IntoIterator + Sized {
    /// The items by rising key. Each key is computed once.
    fn ordered_by<K: Ord>(
        self,
        key: impl FnMut(&Self::Item) -> K,
    ) -> std::vec::IntoIter<Self::Item> {
        let items: Vec<_> = self.into_iter().collect();
        let keys: Vec<K> = items.iter().map(key).collect();
        permuted(items, order(keys.len(), &|a, b| keys[a].cmp(&keys[b])))
    }

    /// The items in rising order.
    fn ordered(self) -> std::vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let items: Vec<_> = self.into_iter().collect();
        let places = order(items.len(), &|a, b| items[a].cmp(&items[b]));
        permuted(items, places)
    }
}

impl<I: IntoIterator> Ordered for I {}

/// Sorts a vector in place, stably.
pub(crate) fn order_by<T, K: Ord>(items: &mut Vec<T>, key: impl FnMut(&T) -> K) {
    *items = std::mem::take(items).ordered_by(key).collect();
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<_> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

fn permuted<T>(mut items: Vec<T>, mut sources: Vec<usize>) -> std::vec::IntoIter<T> {
    for first in 0..items.len() {
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == first {
                break;
            }
            items.swap(place, source);
            place = source;
        }
    }
    items.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let mut pairs: Vec<_> = (0..length).map(|place| (random.u8(..7), place)).collect();
            let ordered: Vec<_> = pairs.clone().ordered_by(|pair| pair.0).collect();
            assert_eq!(pairs.clone().ordered().collect::<Vec<_>>(), ordered);
            pairs.sort_by_key(|pair| pair.0);
            assert_eq!(ordered, pairs);
        }
    }
}
