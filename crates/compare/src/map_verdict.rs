//! Whether the timelines of two whole maps differ. Their facts are compared apart, in `facts`.

use std::collections::HashSet;

use super::check::Check;
use super::parallax;
use crate::snapshot::timeline::Timeline;
use crate::snapshot::timeline::model::{Body, Hashes};

/// Whether two maps differ. `new` must be [`like`](Timeline::like) `old`. By pixels, a part with
/// other quads differs unless both sides have the same hash of its pixels.
///
/// A timeline that is not a whole map's differs from any other.
pub fn maps_differ(old: &Timeline, new: &Timeline, check: Check) -> bool {
    let (Body::Map(before), Body::Map(now)) = (&old.body, &new.body) else { return true };
    let views_differ = match check {
        Check::Quads => old.view != new.view,
        Check::Pixels => old.view.size != new.view.size,
    };
    let part_differs = |(old, new): (&Hashes, &Hashes)| {
        let look_the_same =
            check == Check::Pixels && old.pixels.is_some() && old.pixels == new.pixels;
        old.quads != new.quads && !look_the_same
    };
    views_differ
        || before.background != now.background
        || before.parts.iter().zip(&now.parts).any(part_differs)
        || parallax::differs(old, new)
        || animations_differ(old, new)
}

/// Whether an animation that could be seen has other frames or durations. One that is still there
/// under another number has only been renumbered.
fn animations_differ(old: &Timeline, new: &Timeline) -> bool {
    let animations = new.sheets.values().flat_map(|sheet| sheet.animations.values());
    let surviving: HashSet<_> = animations.map(|entry| (entry.art, &entry.timing)).collect();
    old.sheets.iter().any(|(name, sheet)| {
        let Some(now) = new.sheets.get(name) else { return false };
        sheet.animations.iter().any(|(tile, entry)| {
            now.animations.contains_key(tile)
                && !entry.is_covered
                && !surviving.contains(&(entry.art, &entry.timing))
        })
    })
}
