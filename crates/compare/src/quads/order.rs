//! Which quads have changed places in the draw order, and with which others.

use glam::I64Vec2;
use laige_core::geometry::Corners;

use super::context::{Context, NEW};
use super::pairing::Pair;
use crate::finding::Passed;

/// The fewest of the `considered` pairs, by index, whose removal leaves the rest in their old order.
pub(super) fn out_of_order(pairs: &[Pair<'_>], considered: impl Fn(usize) -> bool) -> Vec<usize> {
    // The rest are a longest rising subsequence of the new indices. `tails[n]` ends the best one of
    // length n + 1, and `previous` leads back through it.
    let candidates: Vec<usize> = (0..pairs.len())
        .filter(|&index| pairs[index].new_index.is_some() && considered(index))
        .collect();
    let (mut tails, mut previous) = (Vec::<usize>::new(), vec![None; pairs.len()]);
    for &index in &candidates {
        let length = tails.partition_point(|&tail| pairs[tail].new_index < pairs[index].new_index);
        previous[index] = length.checked_sub(1).map(|shorter| tails[shorter]);
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut is_kept = vec![false; pairs.len()];
    for index in std::iter::successors(tails.last().copied(), |&index| previous[index]) {
        is_kept[index] = true;
    }
    candidates.into_iter().filter(|&index| !is_kept[index]).collect()
}

/// For each pair, whether it has changed places with any other.
pub(super) fn have_changed_places(pairs: &[Pair<'_>]) -> Vec<bool> {
    let visible =
        || pairs.iter().enumerate().filter_map(|(index, pair)| Some((index, pair.new_index?)));
    let mut changed = vec![false; pairs.len()];
    let (mut latest_behind, mut earliest_in_front) = (0, usize::MAX);
    for (index, new_index) in visible() {
        changed[index] = new_index < latest_behind;
        latest_behind = latest_behind.max(new_index);
    }
    for (index, new_index) in visible().rev() {
        changed[index] |= new_index > earliest_in_front;
        earliest_in_front = earliest_in_front.min(new_index);
    }
    changed
}

/// Of the quads that this pair has changed places with, the one that it overlaps most. Unless
/// `must_overlap`, one that it does not overlap will do.
pub(super) fn passed(
    pairs: &[Pair<'_>],
    index: usize,
    context: &Context<'_>,
    must_overlap: bool,
) -> Option<Passed> {
    let (new_index, own) = (pairs[index].new_index?, context.corners(NEW, pairs[index].new));
    let has_swapped = |&other: &usize| {
        pairs[other].new_index.is_some_and(|theirs| (other < index) != (theirs < new_index))
    };
    let shared_area = |other: usize| match (own, context.corners(NEW, pairs[other].new)) {
        (Some(own), Some(theirs)) => overlap(own, theirs),
        _ => 0,
    };
    let swapped = (0..pairs.len()).filter(has_swapped);
    let (area, other) = swapped.map(|other| (shared_area(other), other)).max()?;
    if area == 0 && must_overlap && context.viewports.is_some() {
        return None;
    }
    Some(Passed { id: pairs[other].new.id.clone(), is_overtaken: other > index })
}

/// The area that two bounding boxes share.
fn overlap(a: Corners, b: Corners) -> i64 {
    let ([a_min, a_max], [b_min, b_max]) = (a.bounds(), b.bounds());
    let shared = a_max.min(b_max).saturating_sub(a_min.max(b_min)).max(I64Vec2::ZERO);
    shared.x.saturating_mul(shared.y)
}
