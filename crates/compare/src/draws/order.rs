//! Which draws changed places in the order, where that can show.

use laige_render::showing::PixelSet;

use super::entry::Entry;

/// Past this, further draws that are out of order are not looked at.
const MOST_MOVERS: usize = 512;

/// A draw that is out of order, and the one that it passed where the most pixels differ.
pub(super) struct Swap {
    /// Both are indices of pairs.
    pub(super) mover: usize,
    pub(super) other: usize,
    /// The pixels that differ where the two overlap.
    pub(super) pixels: u64,
}

/// `pairs` are in the order of their old draws.
pub(super) fn swaps(new: &[Entry<'_>], pairs: &[[usize; 2]], differing: &PixelSet) -> Vec<Swap> {
    let stays = longest_rising(&Vec::from_iter(pairs.iter().map(|pair| pair[1])));
    let mut movers = Vec::from_iter((0..pairs.len()).filter(|&index| !stays[index]));
    movers.sort_by_key(|&index| std::cmp::Reverse(new[pairs[index][1]].weight));
    let mut swaps = Vec::<Swap>::new();
    for mover in movers.into_iter().take(MOST_MOVERS) {
        let own = &new[pairs[mover][1]];
        let passed = |other: usize| {
            let theirs = &new[pairs[other][1]];
            let has_swapped = (other < mover) != (pairs[other][1] < pairs[mover][1]);
            // The draws within a target go wherever it goes.
            if !has_swapped || own.listed.target != theirs.listed.target {
                return None;
            }
            Some(Swap { mover, other, pixels: differing.count_in(own.overlap(theirs)?) })
        };
        let rank = |swap: &Swap| (swap.pixels.min(new[pairs[swap.other][1]].weight), swap.pixels);
        if let Some(swap) = (0..pairs.len()).filter_map(passed).max_by_key(rank)
            && !swaps.iter().any(|told| (told.mover, told.other) == (swap.other, swap.mover))
        {
            swaps.push(swap);
        }
    }
    swaps
}

/// Marks a longest rising subsequence: the most draws that can be said to have kept their order.
fn longest_rising(values: &[usize]) -> Vec<bool> {
    // For each length, the index at which the best subsequence of that length ends.
    let (mut ends, mut before) = (Vec::<usize>::new(), vec![None; values.len()]);
    for (index, value) in values.iter().enumerate() {
        let length = ends.partition_point(|&end| values[end] < *value);
        before[index] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut is_in = vec![false; values.len()];
    for index in std::iter::successors(ends.last().copied(), |&index| before[index]) {
        is_in[index] = true;
    }
    is_in
}
