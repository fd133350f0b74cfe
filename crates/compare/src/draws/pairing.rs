//! Telling which old draw became which new one, when most have no id.
//!
//! The surest evidence is used first, and each step sees only what the earlier ones left: the same
//! start and end of the list; ids; a shift that many draws share, which may be none; the same place;
//! and then the nearest draw of the same frame, of the same texture, or of any that it overlaps.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use glam::I64Vec2;
use laige_frame::surface::DrawKind;

use super::entry::Entry;

/// Fewer draws than this that share a shift may do so by chance.
pub(super) const MANY: usize = 4;
/// The shifts that are looked for: one for each layer of parallax.
const MOST_SHIFTS: usize = 8;
/// Past this, not every old draw of a group is held against every new one.
const MOST_CANDIDATES: usize = 1 << 18;

pub(super) struct Pairing<'a> {
    sides: [&'a [Entry<'a>]; 2],
    /// The old index and the new, in the order of the old.
    pub(super) pairs: Vec<[usize; 2]>,
    /// The indices that have no partner: the old draws that are gone, and the new that are added.
    pub(super) left: [Vec<usize>; 2],
}

impl<'a> Pairing<'a> {
    pub(super) fn of(sides: [&'a [Entry<'a>]; 2]) -> Self {
        let left = sides.map(|side| Vec::from_iter(0..side.len()));
        let mut pairing = Self { sides, pairs: Vec::new(), left };
        pairing.pair_ends();
        pairing.pair_alike(|entry, _| Some((&entry.draw.layer, entry.draw.id.as_ref()?)));
        for _ in 0..MOST_SHIFTS {
            let Some(shift) = pairing.commonest_shift() else { break };
            if shift == I64Vec2::ZERO {
                pairing.pair_alike(|entry, _| Some(all_of(entry)));
            }
            let shifts = [shift, I64Vec2::ZERO];
            pairing.pair_alike(|entry, side| Some((look(entry), entry.origin() + shifts[side])));
        }
        pairing.pair_alike(|entry, _| Some(all_of(entry)));
        pairing.pair_alike(|entry, _| Some((&entry.draw.name, entry.draw.corners)));
        pairing.pair_nearest(look, |_, _| true);
        pairing
            .pair_nearest(|entry| (&entry.draw.name, entry.draw.src, entry.draw.tint), |_, _| true);
        let are_akin = |old: &Entry<'_>, new: &Entry<'_>| {
            old.draw.kind != DrawKind::Fill || old.overlap(new).is_some()
        };
        pairing.pair_nearest(|entry| &entry.draw.name, are_akin);
        pairing.pair_nearest(|entry| (entry.draw.kind, entry.listed.nested > 0), overlap_by_half);
        pairing.pairs.sort_unstable();
        pairing
    }

    /// Pairs what is the same at the start of both lists, and at their end. So one of many equal
    /// draws that is added is not taken for another that changed places.
    fn pair_ends(&mut self) {
        let [old, new] = self.sides;
        let is_same = |(old, new): &(&Entry<'_>, &Entry<'_>)| all_of(old) == all_of(new);
        let start = old.iter().zip(new).take_while(is_same).count();
        let end =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
        let from_end = (1..=end).map(|back| [old.len() - back, new.len() - back]);
        self.take((0..start).map(|index| [index; 2]).chain(from_end).collect());
    }

    /// Pairs draws that have one key, in their order. `key` is also told the side.
    fn pair_alike<K: Hash + Eq>(&mut self, key: impl Fn(&'a Entry<'a>, usize) -> Option<K>) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for &old in &self.left[0] {
            if let Some(key) = key(&self.sides[0][old], 0) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        let partner = |&new: &usize| {
            let old = waiting.get_mut(&key(&self.sides[1][new], 1)?)?.pop_front()?;
            Some([old, new])
        };
        let pairs = self.left[1].iter().filter_map(partner).collect();
        self.take(pairs);
    }

    /// Pairs draws that have one key and may be partners, the nearest on the screen first.
    fn pair_nearest<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a Entry<'a>) -> K,
        may_pair: impl Fn(&Entry<'_>, &Entry<'_>) -> bool,
    ) {
        let mut candidates = self.candidates(key);
        let [old, new] = self.sides;
        candidates.retain(|&[a, b]| may_pair(&old[a], &new[b]));
        candidates.sort_by_key(|&[a, b]| {
            let way = new[b].pixels.corner.as_i64vec2() - old[a].pixels.corner.as_i64vec2();
            (way.length_squared(), a.abs_diff(b), a, b)
        });
        let mut is_taken = self.sides.map(|side| vec![false; side.len()]);
        candidates.retain(|&[a, b]| {
            let is_free = !is_taken[0][a] && !is_taken[1][b];
            if is_free {
                (is_taken[0][a], is_taken[1][b]) = (true, true);
            }
            is_free
        });
        self.take(candidates);
    }

    /// The shift that would pair the most draws, if that is many, and a good part of those left.
    fn commonest_shift(&self) -> Option<I64Vec2> {
        let mut votes = HashMap::<I64Vec2, usize>::new();
        for [old, new] in self.candidates(look) {
            *votes.entry(self.sides[1][new].origin() - self.sides[0][old].origin()).or_default() +=
                1;
        }
        let rank = |&(shift, votes): &(I64Vec2, usize)| {
            (votes, -shift.abs().element_sum(), shift.to_array())
        };
        let (shift, votes) = votes.into_iter().max_by_key(rank)?;
        let left = self.left[0].len().min(self.left[1].len());
        (votes >= MANY && 8 * votes >= left).then_some(shift)
    }

    /// Each old and new draw that are left and have one key. In a very large group, a draw is
    /// held only against those that come at about the same place in the other list.
    fn candidates<K: Hash + Eq>(&self, key: impl Fn(&'a Entry<'a>) -> K) -> Vec<[usize; 2]> {
        let mut groups = HashMap::<K, [Vec<usize>; 2]>::new();
        for side in 0..2 {
            for &index in &self.left[side] {
                groups.entry(key(&self.sides[side][index])).or_default()[side].push(index);
            }
        }
        let reach = (MOST_CANDIDATES / self.left[0].len().max(1)).max(2);
        let mut candidates = Vec::new();
        for [olds, news] in groups.values() {
            for (rank, &old) in olds.iter().enumerate() {
                let near = news.iter().take(rank + reach).skip(rank.saturating_sub(reach));
                candidates.extend(near.map(|&new| [old, new]));
            }
        }
        candidates
    }

    fn take(&mut self, pairs: Vec<[usize; 2]>) {
        for side in 0..2 {
            let mut is_taken = vec![false; self.sides[side].len()];
            pairs.iter().for_each(|pair| is_taken[pair[side]] = true);
            self.left[side].retain(|&index| !is_taken[index]);
        }
        self.pairs.extend(pairs);
    }
}

/// All that decides a draw's pixels. Its name does not.
fn all_of(entry: &Entry<'_>) -> impl Hash + Eq + use<> {
    let draw = entry.draw;
    let style = (draw.flip, draw.tint, draw.blend, draw.is_premultiplied);
    (entry.art, draw.src, draw.corners, draw.pixels(), style)
}

/// What stays the same when a draw only moves.
fn look<'a>(entry: &'a Entry<'a>) -> impl Hash + Eq + use<'a> {
    let draw = entry.draw;
    (&draw.name, draw.src, draw.corners.a, draw.corners.b, draw.flip, draw.tint)
}

fn overlap_by_half(old: &Entry<'_>, new: &Entry<'_>) -> bool {
    let smaller = old.pixels.area().min(new.pixels.area());
    old.overlap(new).is_some_and(|both| 2 * both.area() >= smaller)
}
