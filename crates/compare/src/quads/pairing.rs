//! Finding each old quad among the new ones.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::I64Vec2;
use laige_frame::id::{Item, QuadId};

use crate::snapshot::state::{QuadState, SnapshotQuad};

/// A quad as it was and as it is.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) old: &'a SnapshotQuad,
    pub(super) new: &'a SnapshotQuad,
    /// Its index among the new quads, unless it has left the view.
    pub(super) new_index: Option<usize>,
}

impl Pair<'_> {
    /// How far it has moved in the world.
    pub(super) fn shift(&self) -> I64Vec2 {
        match (self.old.state.position, self.new.state.position) {
            (Some(old), Some(new)) => new - old,
            _ => I64Vec2::ZERO,
        }
    }
}

pub(super) struct Pairing<'a> {
    /// In the old draw order.
    pub(super) pairs: Vec<Pair<'a>>,
    pub(super) removed: Vec<&'a SnapshotQuad>,
    pub(super) added: Vec<&'a SnapshotQuad>,
}

/// What has given all the quads of a layer other ids. Both go by the layer's old name.
#[derive(Default)]
pub(super) struct LayerMoves<'a> {
    pub(super) renamed: HashMap<&'a str, Arc<str>>,
    /// So many whole cells.
    pub(super) shifted: HashMap<&'a str, I64Vec2>,
}

impl LayerMoves<'_> {
    /// The id that an old quad would have now.
    fn new_id(&self, id: &QuadId) -> QuadId {
        let mut new = id.shifted(self.shifted.get(id.layer()).copied().unwrap_or_default());
        if let Some(name) = self.renamed.get(id.layer()) {
            new.layer = Some(name.clone());
        }
        new
    }
}

/// Pairs quads in three rounds. `out_of_view` are new quads that were visible and no longer are.
///
/// 1. By id, unless the id is only a place in a list and the quad there is another.
/// 2. By state, so that a quad that was only renamed or renumbered is followed to its new id: one
///    sprite taken out of a list does not move all that follow it.
/// 3. By id, for what is left.
pub(super) fn pair<'a>(
    old: &'a [SnapshotQuad],
    new: &'a [SnapshotQuad],
    out_of_view: &'a [SnapshotQuad],
    moves: &LayerMoves<'_>,
) -> Pairing<'a> {
    let mut matcher = Matcher::new(old, new.iter().chain(out_of_view).collect(), moves);
    matcher
        .by_id(|old, new| old.state == new.state || old.id != new.id || !is_place_in_list(&old.id));
    matcher.by_state(new.len());
    matcher.by_id(|_, _| true);

    let mut pairing = Pairing { pairs: Vec::new(), removed: Vec::new(), added: Vec::new() };
    for (quad, &partner) in old.iter().zip(&matcher.partners) {
        match partner {
            Some(index) => {
                let new_index = partner.filter(|_| index < new.len());
                pairing.pairs.push(Pair { old: quad, new: matcher.new[index], new_index });
            }
            None => pairing.removed.push(quad),
        }
    }
    let untaken = new.iter().zip(&matcher.is_taken).filter(|(_, is_taken)| !**is_taken);
    pairing.added.extend(untaken.map(|(quad, _)| quad));
    pairing
}

/// Whether an id is only a place in a cell's stack, or in a layer of unnamed sprites.
fn is_place_in_list(id: &QuadId) -> bool {
    matches!(id.item, Item::Cell { .. } | Item::Number(_))
}

struct Matcher<'a, 'm> {
    old: &'a [SnapshotQuad],
    new: Vec<&'a SnapshotQuad>,
    moves: &'m LayerMoves<'m>,
    /// The first new quad of each id, and after each quad the next. Only another engine repeats ids.
    first_of_id: HashMap<&'a QuadId, usize>,
    next_of_id: Vec<Option<usize>>,
    /// For each old quad, the index of its new one.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, 'm> Matcher<'a, 'm> {
    fn new(old: &'a [SnapshotQuad], new: Vec<&'a SnapshotQuad>, moves: &'m LayerMoves<'m>) -> Self {
        let (mut first_of_id, mut next_of_id) =
            (HashMap::with_capacity(new.len()), vec![None; new.len()]);
        for (index, quad) in new.iter().enumerate().rev() {
            next_of_id[index] = first_of_id.insert(&quad.id, index);
        }
        let (partners, is_taken) = (vec![None; old.len()], vec![false; new.len()]);
        Self { old, new, moves, first_of_id, next_of_id, partners, is_taken }
    }

    fn by_id(&mut self, fits: impl Fn(&SnapshotQuad, &SnapshotQuad) -> bool) {
        for (old, partner) in self.old.iter().zip(&mut self.partners) {
            if partner.is_some() {
                continue;
            }
            let Some(first) = self.first_of_id.get_mut(&self.moves.new_id(&old.id)) else {
                continue;
            };
            while let (true, Some(next)) = (self.is_taken[*first], self.next_of_id[*first]) {
                *first = next;
            }
            if !self.is_taken[*first] && fits(old, self.new[*first]) {
                (*partner, self.is_taken[*first]) = (Some(*first), true);
            }
        }
    }

    /// Only the first `visible` new quads are looked at.
    fn by_state(&mut self, visible: usize) {
        let mut free: HashMap<&QuadState, Vec<usize>> = HashMap::new();
        for index in (0..visible).rev().filter(|&index| !self.is_taken[index]) {
            free.entry(&self.new[index].state).or_default().push(index);
        }
        let mut old_ids: Option<HashSet<&QuadId>> = None;
        for (old, partner) in self.old.iter().zip(&mut self.partners) {
            if partner.is_some() {
                continue;
            }
            let Some(alike) = free.get_mut(&old.state) else { continue };
            let Some(&index) = alike.last() else { continue };
            let old_ids =
                old_ids.get_or_insert_with(|| self.old.iter().map(|quad| &quad.id).collect());
            let new_id = &self.new[index].id;
            if is_renumbered(&old.id, new_id) || !old_ids.contains(new_id) {
                alike.pop();
                (*partner, self.is_taken[index]) = (Some(index), true);
            }
        }
    }
}

/// Whether two ids are places in one list.
fn is_renumbered(old: &QuadId, new: &QuadId) -> bool {
    is_place_in_list(old)
        && old.layer == new.layer
        && (old.cell().is_none() || old.cell() == new.cell())
}

/// The layers that have a new name: a layer that is gone, and a new one that has most of its quads.
pub(super) fn renamed_layers<'a>(
    old: &'a [SnapshotQuad],
    new: &[SnapshotQuad],
) -> HashMap<&'a str, Arc<str>> {
    let (old_counts, new_counts) = (quads_by_layer(old), quads_by_layer(new));
    let mut fresh = HashMap::<_, Vec<&Arc<str>>>::new();
    for quad in new.iter().filter(|quad| !old_counts.contains_key(quad.id.layer())) {
        fresh.entry(look_and_item(quad)).or_default().extend(&quad.id.layer);
    }
    let mut shared = HashMap::<(&str, &Arc<str>), usize>::new();
    for quad in old.iter().filter(|quad| !new_counts.contains_key(quad.id.layer())) {
        // Few layers have one tile in one cell, and more must not make this quadratic.
        for &layer in fresh.get(&look_and_item(quad)).into_iter().flatten().take(8) {
            *shared.entry((quad.id.layer(), layer)).or_default() += 1;
        }
    }
    let mut candidates = Vec::from_iter(shared);
    candidates.sort_by_key(|&(layers, count)| (std::cmp::Reverse(count), layers));
    let (mut renamed, mut taken) = (HashMap::new(), HashSet::new());
    for ((from, to), count) in candidates {
        let is_most = 2 * count > old_counts[from].max(new_counts[&**to]);
        if is_most && !renamed.contains_key(from) && taken.insert(to) {
            renamed.insert(from, to.clone());
        }
    }
    renamed
}

fn look_and_item(quad: &SnapshotQuad) -> impl std::hash::Hash + Eq {
    (quad.id.item.clone(), quad.id.copy, quad.state.sheet.clone(), quad.state.frame)
}

pub(super) fn quads_by_layer<'a>(
    quads: impl IntoIterator<Item = &'a SnapshotQuad>,
) -> HashMap<&'a str, usize> {
    let layers: Vec<&str> = quads.into_iter().map(|quad| quad.id.layer()).collect();
    let mut counts = HashMap::new();
    for run in layers.chunk_by(|a, b| a == b) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    counts
}
