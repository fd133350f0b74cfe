//! Which quads have changed places in the draw order, and with whom.

use super::pairing::Pair;
use super::stage::{Stage, corners};
use crate::base::geometry::Corners;

/// The fewest pairs, by index, whose removal leaves the rest in the order that they had.
pub(super) fn out_of_order(pairs: &[Pair<'_>], considered: impl Fn(usize) -> bool) -> Vec<usize> {
    // A longest rising subsequence of the new places: `tails[n]` ends the best one of length n + 1.
    let candidates: Vec<usize> = (0..pairs.len())
        .filter(|&index| pairs[index].place.is_some() && considered(index))
        .collect();
    let (mut tails, mut previous) = (Vec::<usize>::new(), vec![None; pairs.len()]);
    for &index in &candidates {
        let length = tails.partition_point(|&tail| pairs[tail].place < pairs[index].place);
        previous[index] = length.checked_sub(1).map(|shorter| tails[shorter]);
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut kept = vec![false; pairs.len()];
    std::iter::successors(tails.last().copied(), |&index| previous[index])
        .for_each(|index| kept[index] = true);
    candidates.into_iter().filter(|&index| !kept[index]).collect()
}

/// `now in front of X` or `now behind X`, for the quad that this one has passed and overlaps most.
/// Unless `must_overlap`, any that it has passed will do.
pub(super) fn passing(
    pairs: &[Pair<'_>],
    index: usize,
    stage: Option<&Stage<'_>>,
    must_overlap: bool,
) -> Option<String> {
    let place = pairs[index].place?;
    let on_screen = |pair: &Pair<'_>| corners(&pair.after.state, Default::default(), &stage?.after);
    let own = on_screen(&pairs[index]);
    let overlap =
        |other: &Pair<'_>| own.zip(on_screen(other)).map_or(0, |(own, other)| overlap(own, other));
    let passed = pairs.iter().enumerate().filter(|(other, pair)| {
        pair.place.is_some_and(|theirs| (*other < index) != (theirs < place))
    });
    let (area, other, pair) = passed
        .map(|(other, pair)| (overlap(pair), other, pair))
        .max_by_key(|&(area, other, _)| (area, other))?;
    let side = if other > index { "in front of" } else { "behind" };
    (area > 0 || !must_overlap || stage.is_none()).then(|| format!("now {side} {}", pair.after.id))
}

/// The area that two bounding boxes share.
fn overlap(a: Corners, b: Corners) -> i64 {
    let ([a_min, a_max], [b_min, b_max]) = (a.bounds(), b.bounds());
    let shared = a_max.min(b_max).saturating_sub(a_min.max(b_min)).max(Default::default());
    shared.x.saturating_mul(shared.y)
}
