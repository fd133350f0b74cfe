//! What the ways of folding share: grouping edits, and making one finding of a group.

use std::collections::HashMap;
use std::hash::Hash;

use super::changes::Edit;
use super::context::{Context, NEW, OLD};
use crate::finding::{Change, Delta, Finding, MOST_OUTLINES, QuadChange, Subject};

/// More lines of one kind in one layer than this are folded into one.
pub(super) const MOST_LINES: usize = 3;

/// Edits that are told together. There is at least one.
pub(super) type Edits<'e, 'a> = Vec<&'e Edit<'a>>;

/// The items that share a key, in the order in which the keys first come.
pub(super) fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

/// Each quad's own edits, which follow one another.
pub(super) fn by_quad<'s, 'e, 'a>(
    edits: &'s [&'e Edit<'a>],
) -> impl Iterator<Item = &'s [&'e Edit<'a>]> {
    let places = |edit: &Edit<'_>| edit.quads.map(|quad| quad.map(|quad| quad.place));
    edits.chunk_by(move |a, b| places(a) == places(b))
}

/// The deltas of the first quad among some edits, and whether every other quad has the same.
pub(super) fn common_deltas(edits: &[&Edit<'_>]) -> (Vec<Delta>, bool) {
    let first = by_quad(edits).next().unwrap_or_default();
    let deltas: Vec<Delta> = first.iter().map(|edit| edit.delta.clone()).collect();
    let are_alike = by_quad(edits).all(|own| own.iter().map(|edit| &edit.delta).eq(&deltas));
    (deltas, are_alike)
}

/// Whether all these edits are known to have changed no pixel.
pub(super) fn are_harmless(edits: &[&Edit<'_>]) -> bool {
    edits.iter().all(|edit| edit.pixels == Some(0))
}

/// A finding that stands for these edits, with their pixels and their outlines.
pub(super) fn finding(
    subject: Subject,
    change: Change,
    edits: &[&Edit<'_>],
    context: &Context<'_>,
) -> Finding {
    let of_quad = |own: &[&Edit<'_>]| own.iter().map(|edit| edit.pixels).max().flatten();
    let outlines = [OLD, NEW].map(|side| {
        let quads = by_quad(edits).filter_map(|own| own[0].quads[side]);
        quads.filter_map(|quad| context.corners(side, quad)).take(MOST_OUTLINES).collect()
    });
    Finding { pixels: by_quad(edits).map(of_quad).sum(), outlines, ..Finding::new(subject, change) }
}

/// The finding for one quad, or for one cell or object with all its quads.
pub(super) fn one_quad(edits: &[&Edit<'_>], context: &Context<'_>) -> Finding {
    let (first, (deltas, are_alike)) = (edits[0], common_deltas(edits));
    let is_single = by_quad(edits).count() == 1;
    let id = if is_single && first.quad().label.is_none() {
        first.id().clone()
    } else {
        first.id().whole()
    };
    let change = QuadChange {
        quads: first.quads.map(|quad| quad.cloned()),
        deltas,
        is_reshaped: !are_alike && id.cell().is_none(),
        has_left_view: edits.iter().any(|edit| edit.has_left_view),
        passed: edits.iter().find_map(|edit| edit.passed.clone()),
    };
    finding(Subject::Quad(id), Change::Quad(Box::new(change)), edits, context)
}
