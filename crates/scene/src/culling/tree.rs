//! A tree of bounds over a list, which finds the items in a window without changing their order.
//!
//! Cells are declared row by row, so neighbours in the list are neighbours on the ground. A list
//! in no such order is only culled less well.

use std::ops::Range;

use super::octagon::Octagon;

/// The items under one leaf.
const LEAF_ITEMS: usize = 16;
/// A node has 2 to the power of this many children.
const BRANCH_BITS: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct BoundsTree {
    /// The leaves first, and the root last. There is none for an empty list.
    levels: Vec<Vec<Octagon>>,
    items: usize,
}

impl BoundsTree {
    pub(super) fn new<T>(items: &[T], mut bounds: impl FnMut(&T) -> Octagon) -> Self {
        let of_run = |run: &[T]| run.iter().map(&mut bounds).fold(Octagon::EMPTY, Octagon::union);
        let mut level: Vec<Octagon> = items.chunks(LEAF_ITEMS).map(of_run).collect();
        let mut levels = Vec::new();
        while level.len() > 1 {
            let of_children =
                |nodes: &[Octagon]| nodes.iter().copied().fold(Octagon::EMPTY, Octagon::union);
            let above = level.chunks(1 << BRANCH_BITS).map(of_children).collect();
            levels.push(std::mem::replace(&mut level, above));
        }
        if !level.is_empty() {
            levels.push(level);
        }
        Self { levels, items: items.len() }
    }

    pub(super) fn lies_in(&self, window: Octagon) -> bool {
        self.levels.last().is_none_or(|root| window.encloses(root[0]))
    }

    /// Ascending runs of the list that hold every item in the window, and a few others.
    pub(crate) fn runs_in(&self, window: Octagon) -> impl Iterator<Item = Range<usize>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let leaf = self.first_leaf_in(window, next)?;
            next = leaf + 1;
            Some(leaf * LEAF_ITEMS..self.items.min(next * LEAF_ITEMS))
        })
    }

    /// The first leaf from this one on that overlaps the window.
    fn first_leaf_in(&self, window: Octagon, mut leaf: usize) -> Option<usize> {
        while leaf < self.levels.first()?.len() {
            // The nodes that begin at this leaf are tested from the highest down. Those above them
            // were tested at an earlier leaf.
            let highest = (leaf.trailing_zeros() as usize / BRANCH_BITS).min(self.levels.len() - 1);
            let misses = |level: &usize| {
                !self.levels[*level][leaf >> (BRANCH_BITS * level)].overlaps(window)
            };
            match (0..=highest).rev().find(misses) {
                Some(level) => leaf += 1 << (BRANCH_BITS * level),
                None => return Some(leaf),
            }
        }
        None
    }
}
