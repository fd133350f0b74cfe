//! Which quads have changed places in the draw order, and with which others.

/// The draw order of some pairs of quads. For each pair, in the old order, it has the place in the
/// new one, unless the quad has left the view.
pub(crate) struct Order(pub(crate) Vec<Option<usize>>);

impl Order {
    fn visible(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.0.iter().enumerate().filter_map(|(pair, place)| Some((pair, (*place)?)))
    }

    /// The fewest of the `considered` pairs whose removal leaves the rest in their old order.
    pub(crate) fn movers(&self, considered: impl Fn(usize) -> bool) -> Vec<usize> {
        // The rest are a longest rising subsequence of the new places. `tails[n]` ends the best one of
        // length n + 1, and `previous` leads back through it.
        let mut pairs =
            Vec::from_iter(self.visible().map(|(pair, _)| pair).filter(|&pair| considered(pair)));
        let (mut tails, mut previous) = (Vec::<usize>::new(), vec![None; self.0.len()]);
        for &pair in &pairs {
            let length = tails.partition_point(|&tail| self.0[tail] < self.0[pair]);
            previous[pair] = length.checked_sub(1).map(|shorter| tails[shorter]);
            match tails.get_mut(length) {
                Some(tail) => *tail = pair,
                None => tails.push(pair),
            }
        }
        let mut is_kept = vec![false; self.0.len()];
        for pair in std::iter::successors(tails.last().copied(), |&pair| previous[pair]) {
            is_kept[pair] = true;
        }
        pairs.retain(|&pair| !is_kept[pair]);
        pairs
    }

    /// For each pair, whether it has changed places with any other.
    pub(crate) fn have_changed_places(&self) -> Vec<bool> {
        let mut changed = vec![false; self.0.len()];
        let (mut latest_behind, mut earliest_in_front) = (0, usize::MAX);
        for (pair, place) in self.visible() {
            changed[pair] = place < latest_behind;
            latest_behind = latest_behind.max(place);
        }
        for (pair, place) in self.visible().rev() {
            changed[pair] |= place > earliest_in_front;
            earliest_in_front = earliest_in_front.min(place);
        }
        changed
    }

    /// Of the pairs that this one has changed places with, the one with the highest score, and that
    /// score. It is now in front of a pair with a higher index, and behind one with a lower.
    pub(crate) fn passed<S: Ord>(
        &self,
        pair: usize,
        score: impl Fn(usize) -> Option<S>,
    ) -> Option<(S, usize)> {
        let own = self.0[pair]?;
        let swapped = self.visible().filter(|&(other, place)| (other < pair) != (place < own));
        swapped.filter_map(|(other, _)| Some((score(other)?, other))).max()
    }
}
