//! Finding each old quad among the new ones.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::I64Vec2;
use laige_frame::id::{Item, QuadId};

use super::context::OLD;
use crate::matcher::Matcher;
use crate::snapshot::state::SnapshotQuad;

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
    let all_new = Vec::from_iter(new.iter().chain(out_of_view));
    let mut matcher = Matcher::new([old.len(), all_new.len()]);
    let id = |side, index: usize| {
        Some(if side == OLD {
            Cow::Owned(moves.new_id(&old[index].id))
        } else {
            Cow::Borrowed(&all_new[index].id)
        })
    };
    matcher.by_key(id, |a, b| {
        let (old, new) = (&old[a], all_new[b]);
        old.state == new.state || old.id != new.id || !is_place_in_list(&old.id)
    });
    let old_ids = LazyCell::new(|| HashSet::<_>::from_iter(old.iter().map(|quad| &quad.id)));
    matcher.by_key(
        |side, index| Some(&[old, new][side].get(index)?.state),
        |a, b| is_renumbered(&old[a].id, &new[b].id) || !old_ids.contains(&new[b].id),
    );
    matcher.by_key(id, |_, _| true);

    let Matcher { mut pairs, left: [removed, added], .. } = matcher;
    pairs.sort();
    let pair = |[a, b]: [usize; 2]| Pair {
        old: &old[a],
        new: all_new[b],
        new_index: (b < new.len()).then_some(b),
    };
    Pairing {
        pairs: pairs.into_iter().map(pair).collect(),
        removed: removed.into_iter().map(|index| &old[index]).collect(),
        added: added.into_iter().filter_map(|index| new.get(index)).collect(),
    }
}

/// Whether an id is only a place in a cell's stack, or in a layer of unnamed sprites.
fn is_place_in_list(id: &QuadId) -> bool {
    matches!(id.item, Item::Cell { .. } | Item::Number(_))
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
        // Only a few layers with this tile in this cell are counted, so that the time stays linear.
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
