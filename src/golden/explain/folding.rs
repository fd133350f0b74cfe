//! One cause is one line: like changes in a layer, or in the copies of a sprite, become one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use super::changes::Change;
use super::ids::{family_of, layer_of};
use super::pairing::Pair;
use super::stage::{MOST_OUTLINES, Stage, corners, polygon};
use super::words::{listed, several};
use crate::base::text::counted;
use crate::frame::view::Viewport;
use crate::golden::outcome::{Cause, CauseKind};
use crate::snapshot::dump::read::DumpedQuad;

/// More lines of one kind in one layer than this are folded into one.
const MOST_LINES: usize = 3;

pub(super) struct Folder<'a> {
    /// How many quads each layer has in both frames.
    kept: HashMap<&'a str, usize>,
    stage: Option<&'a Stage<'a>>,
}

/// The changes that are folded together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner<'a> {
    Layer(&'a str),
    /// A change in a sheet's layout belongs to the sheet, whichever layers show it.
    Sheet(&'a str),
    /// Depths count on from the layer before, so one change shifts many layers by the same step.
    DepthStep(i32),
    /// Whole layers that have moved alike, as a group's do: what is said of each.
    Move(&'a str),
    /// The same frames on another sheet, as when a sheet is renamed: the old name, and the new.
    SheetSwap([&'a str; 2]),
}

impl<'a> Owner<'a> {
    fn of(change: &'a Change<'_>, moved_whole: &HashSet<&str>) -> Self {
        match (change.kind, depth(change.before).zip(depth(change.after))) {
            (CauseKind::Art, _) => Self::Sheet(&change.together),
            (CauseKind::Reordered, Some((old, new))) if old != new => Self::DepthStep(new - old),
            (CauseKind::Moved, _) if moved_whole.contains(layer_of(change.id)) => {
                Self::Move(&change.together)
            }
            (CauseKind::Frame, _) => {
                swapped_sheets(change).map_or(Self::Layer(layer_of(change.id)), Self::SheetSwap)
            }
            _ => Self::Layer(layer_of(change.id)),
        }
    }
}

fn swapped_sheets<'a>(change: &Change<'a>) -> Option<[&'a str; 2]> {
    let (old, new) = (&change.before?.state, &change.after?.state);
    (old.frame == new.frame).then_some([old.sheet.as_deref()?, new.sheet.as_deref()?])
}

fn depth(quad: Option<&DumpedQuad>) -> Option<i32> {
    Some(quad?.state.key?.layer())
}

impl<'a> Folder<'a> {
    pub(super) fn new(pairs: &[Pair<'a>], stage: Option<&'a Stage<'a>>) -> Self {
        let mut kept = HashMap::new();
        pairs.iter().for_each(|pair| *kept.entry(layer_of(&pair.after.id)).or_default() += 1);
        Self { kept, stage }
    }

    /// The causes with the likeliest kind first, and within a kind in the order of drawing.
    pub(super) fn fold(&self, changes: &[Change<'_>]) -> Vec<Cause> {
        let moves = changes.iter().filter(|change| change.kind == CauseKind::Moved);
        let moved_whole: HashSet<&str> = (grouped(moves, |change| layer_of(change.id)).iter())
            .filter(|moves| moves.len() == self.kept_in(layer_of(moves[0].id)) && is_uniform(moves))
            .filter(|moves| moves.iter().any(|other| family_of(other.id) != family_of(moves[0].id)))
            .map(|moves| layer_of(moves[0].id))
            .collect();
        let mut buckets = grouped(changes, |change| (change.kind, Owner::of(change, &moved_whole)));
        buckets.sort_by_key(|bucket| match bucket[0].kind {
            // A quad that came or went may only have been carried across the view's edge by
            // another change, unless its whole layer did.
            kind @ (CauseKind::Added | CauseKind::Removed)
                if self.kept_in(layer_of(bucket[0].id)) > 0 =>
            {
                (CauseKind::Restyled, kind)
            }
            kind => (kind, CauseKind::View),
        });
        let causes = buckets.iter().flat_map(|changes| match Owner::of(changes[0], &moved_whole) {
            Owner::Layer(layer) => self.of_layer(layer, changes),
            Owner::Sheet(sheet) => vec![self.of_sheet(sheet, changes)],
            Owner::DepthStep(_) | Owner::Move(_) => self.of_layers(changes, |layers| {
                let others = several("layer", &layers[1..]);
                [
                    format!("layer {}", layers[0]),
                    format!("{}, and {others} with it", changes[0].together),
                ]
            }),
            Owner::SheetSwap([old, new]) => self.of_layers(changes, |layers| {
                [
                    format!("sheet {old}"),
                    format!("replaced by {new} in {}", several("layer", layers)),
                ]
            }),
        });
        causes.collect()
    }

    fn kept_in(&self, layer: &str) -> usize {
        self.kept.get(layer).copied().unwrap_or(0)
    }

    fn of_sheet(&self, sheet: &str, changes: &[&Change<'_>]) -> Cause {
        let frames: BTreeSet<_> =
            changes.iter().filter_map(|change| change.after?.state.frame).collect();
        self.cause(
            format!("sheet {sheet}"),
            format!("layout changed: another uv for {}", several("frame", frames)),
            changes,
        )
    }

    /// Changes in several layers are one cause, whose subject and detail `tell` gives.
    fn of_layers(
        &self,
        changes: &[&Change<'_>],
        tell: impl Fn(&[&str]) -> [String; 2],
    ) -> Vec<Cause> {
        let by_layer = grouped(changes.iter().copied(), |change| layer_of(change.id));
        let layers: Vec<&str> = by_layer.iter().map(|changes| layer_of(changes[0].id)).collect();
        if let [only] = layers[..] {
            return self.of_layer(only, changes);
        }
        let [subject, detail] = tell(&layers);
        vec![self.cause(subject, detail, changes)]
    }

    fn of_layer(&self, owner: &str, changes: &[&Change<'_>]) -> Vec<Cause> {
        let quads = counted(changes.len() as u64, "quad");
        let is_whole = match changes[0].kind {
            CauseKind::Added | CauseKind::Removed => self.kept_in(owner) == 0,
            CauseKind::Renamed => changes[0].after.is_some_and(|quad| layer_of(&quad.id) != owner),
            _ => changes.len() == self.kept_in(owner),
        };
        let families = grouped(changes.iter().copied(), |change| family_of(change.id));
        if families.len() > 1 && is_whole && is_uniform(changes) {
            return vec![self.cause(
                format!("layer {owner}"),
                format!("{} ({quads})", changes[0].together),
                changes,
            )];
        }
        if families.len() > MOST_LINES {
            let names = listed(families.iter().map(|family| name_of(family)));
            return vec![self.cause(
                format!("layer {owner}"),
                format!("{} ({quads}: {names})", together(changes)),
                changes,
            )];
        }
        let line = |family: &Vec<&Change<'_>>| match family[..] {
            [change] => self.cause(change.id, &change.alone, family),
            _ => self.cause(
                name_of(family),
                format!("{} ({} copies)", together(family), family.len()),
                family,
            ),
        };
        families.iter().map(line).collect()
    }

    fn cause(
        &self,
        subject: impl Into<String>,
        detail: impl Into<String>,
        changes: &[&Change<'_>],
    ) -> Cause {
        let outlines = |quads: &mut dyn Iterator<Item = &DumpedQuad>, viewport: &Viewport| {
            quads
                .filter_map(|quad| corners(&quad.state, Default::default(), viewport))
                .take(MOST_OUTLINES)
                .map(polygon)
                .collect()
        };
        let mut cause = Cause::new(changes[0].kind, subject, detail);
        if let Some(stage) = self.stage {
            cause.before =
                outlines(&mut changes.iter().filter_map(|change| change.before), &stage.before);
            cause.after =
                outlines(&mut changes.iter().filter_map(|change| change.after), &stage.after);
        }
        cause
    }
}

/// The changes that share a key, in the order in which the keys first come.
fn grouped<'c, 'a: 'c, K: Eq + Hash>(
    changes: impl IntoIterator<Item = &'c Change<'a>>,
    key: impl Fn(&'c Change<'a>) -> K,
) -> Vec<Vec<&'c Change<'a>>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<_>>::new());
    for change in changes {
        let place = *places.entry(key(change)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(change);
    }
    groups
}

fn name_of<'a>(family: &[&Change<'a>]) -> &'a str {
    if family.len() == 1 { family[0].id } else { family_of(family[0].id) }
}

fn is_uniform(changes: &[&Change<'_>]) -> bool {
    changes.iter().all(|change| change.together == changes[0].together)
}

/// What can be said of all these changes.
fn together(changes: &[&Change<'_>]) -> String {
    match is_uniform(changes) {
        true => changes[0].together.clone(),
        false => format!("{}, and the like", changes[0].together),
    }
}
