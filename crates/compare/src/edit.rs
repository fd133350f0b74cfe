//! Edits, which both ways of pairing give, and joining several into one finding.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};
use glam::I64Vec2;
use laige_core::geometry::{Corners, PIXEL, PixelRect};

use crate::finding::{Change, Delta, Finding, Passed, Subject};

/// The most quads that one finding outlines.
pub(crate) const MAX_OUTLINES: usize = 256;
/// More lines than this, of one kind and about one layer or texture, are folded into one.
pub(crate) const MAX_LINES: usize = 3;

/// One delta of one quad. `Q` is a quad as its way of pairing knows it.
pub(crate) struct Edit<'a, Q> {
    pub(crate) delta: Delta,
    /// The quad as it was and as it is. There is at least one.
    pub(crate) quads: [Option<&'a Q>; 2],
    /// About how many pixels it changed, if that is known.
    pub(crate) pixels: Option<u64>,
    /// Whether it can change no pixel at any tick.
    pub(crate) is_inert: bool,
    pub(crate) has_left_view: bool,
    pub(crate) passed: Option<Passed>,
}

impl<'a, Q> Edit<'a, Q> {
    pub(crate) fn new(delta: Delta, quads: [Option<&'a Q>; 2], pixels: Option<u64>) -> Self {
        Self { delta, quads, pixels, is_inert: false, has_left_view: false, passed: None }
    }
}

/// The delta between two values, if they differ.
pub(crate) fn differing<T: PartialEq>(delta: fn([T; 2]) -> Delta, old: T, new: T) -> Option<Delta> {
    (old != new).then(|| delta([old, new]))
}

/// The items that share a key, in the order in which the keys first come.
pub(crate) fn grouped<T, K: Eq + Hash>(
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
pub(crate) fn by_quad<'s, 'e, 'a, Q>(
    edits: &'s [&'e Edit<'a, Q>],
) -> impl Iterator<Item = &'s [&'e Edit<'a, Q>]> {
    let identity = |edit: &Edit<'_, Q>| edit.quads.map(|quad| quad.map(std::ptr::from_ref));
    edits.chunk_by(move |a, b| identity(a) == identity(b))
}

/// The deltas of the first quad among some edits, and whether every other quad has the same.
pub(crate) fn common_deltas<Q>(edits: &[&Edit<'_, Q>]) -> (Vec<Delta>, bool) {
    let first = by_quad(edits).next().unwrap_or_default();
    let deltas: Vec<Delta> = first.iter().map(|edit| edit.delta.clone()).collect();
    let are_alike = by_quad(edits).all(|own| own.iter().map(|edit| &edit.delta).eq(&deltas));
    (deltas, are_alike)
}

/// About how many pixels these edits changed. It is unknown if none is known to have changed any,
/// and some may have.
pub(crate) fn pixels_of<Q>(edits: &[&Edit<'_, Q>]) -> Option<u64> {
    let of_quad = |own: &[&Edit<'_, Q>]| own.iter().filter_map(|edit| edit.pixels).max();
    let known: u64 = by_quad(edits).filter_map(of_quad).sum();
    (known > 0 || edits.iter().all(|edit| edit.pixels.is_some())).then_some(known)
}

/// A finding that stands for these edits, with their pixels and their outlines. `corners` puts a
/// quad of the old side or the new on the screen.
pub(crate) fn finding<Q>(
    subject: Subject,
    change: Change,
    edits: &[&Edit<'_, Q>],
    corners: impl Fn(usize, &Q) -> Option<Corners>,
) -> Finding {
    let mut finding = Finding::new(subject, change);
    finding.pixels = pixels_of(edits);
    finding.is_inert = edits.iter().all(|edit| edit.is_inert);
    for side in 0..2 {
        let quads = by_quad(edits).filter_map(|own| own[0].quads[side]);
        outline(&mut finding, side, quads.filter_map(|quad| corners(side, quad)));
    }
    finding
}

/// Adds quads of one side to a finding's area, and the first few hundred to its outlines.
pub(crate) fn outline(finding: &mut Finding, side: usize, quads: impl Iterator<Item = Corners>) {
    let any_view = PixelRect::of_size([1 << 30; 2]);
    for corners in quads {
        if finding.outlines[side].len() < MAX_OUTLINES {
            finding.outlines[side].push(corners);
        }
        if let Some(own) = pixels_under(corners, any_view) {
            finding.area = Some(finding.area.map_or(own, |area| area.union(own)));
        }
    }
}

/// The pixels of a view that a quad's bounding box overlaps.
pub(crate) fn pixels_under(corners: Corners, view: PixelRect) -> Option<PixelRect> {
    let [min, max] = corners.bounds();
    view.within(min / PIXEL, max.saturating_add(I64Vec2::splat(PIXEL - 1)) / PIXEL)
}
