//! Stable sorting for the many lists whose speed does not matter.
//!
//! The standard library compiles its whole sort again for each call, and fifty of those were a tenth
//! of the library's build. These methods share one, which sorts indices.

use std::cmp::Ordering;

pub trait Sorting<T> {
    /// As [`slice::sort_by`].
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As [`slice::sort_by_cached_key`].
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = sorted_indices(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn sorted_indices(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..length).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings the item at `order[i]` to each place `i`, one cycle of the permutation after another.
#[inline(never)]
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut order[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let items: Vec<(u8, usize)> =
                (0..length).map(|index| (random.u8(..8), index)).collect();
            let [mut expected, mut by_key, mut compared] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0);
            by_key.order_by_key(|item| item.0);
            compared.order_by(|a, b| a.0.cmp(&b.0));
            assert_eq!([by_key, compared], [expected.clone(), expected]);
        }
    }
}
