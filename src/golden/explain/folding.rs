//! One cause is one line: like changes in a layer, or in the copies of a sprite, become one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::changes::Change;
use super::stage::{MOST_OUTLINES, Stage, corners, polygon};
use super::words::{family_of, layer_of, listed, several};
use crate::dump::read::DumpedQuad;
use crate::golden::outcome::{Cause, CauseKind};
use crate::scene::view::Lens;
use crate::text::counted;

/// More lines of one kind in one layer than this are folded into one.
const MOST_LINES: usize = 3;

pub(super) struct Folder<'a> {
    /// How many quads each layer has in both frames.
    pub(super) kept: HashMap<&'a str, usize>,
    pub(super) stage: Option<&'a Stage<'a>>,
}

impl Folder<'_> {
    /// The causes by kind, and within a kind in the order in which their layers are drawn.
    pub(super) fn fold(&self, changes: &[Change<'_>]) -> Vec<Cause> {
        let mut ranks = HashMap::new();
        let mut buckets = BTreeMap::<_, Vec<&Change<'_>>>::new();
        for change in changes {
            // A change in a sheet's layout belongs to the sheet, whichever layers show it.
            let owner =
                if change.kind == CauseKind::Art { &change.together } else { layer_of(change.id) };
            let next = ranks.len();
            buckets
                .entry((change.kind, *ranks.entry(owner).or_insert(next), owner))
                .or_default()
                .push(change);
        }
        buckets
            .into_iter()
            .flat_map(|((kind, _, owner), changes)| self.of_bucket(kind, owner, &changes))
            .collect()
    }

    fn of_bucket(&self, kind: CauseKind, owner: &str, changes: &[&Change<'_>]) -> Vec<Cause> {
        if kind == CauseKind::Art {
            let frames: BTreeSet<_> =
                changes.iter().map(|change| (change.alone.len(), &change.alone)).collect();
            let frames = several("frame", frames.into_iter().map(|(_, frame)| frame));
            return vec![self.cause(
                format!("sheet {owner}"),
                format!("layout changed: another uv for {frames}"),
                changes,
            )];
        }
        let quads = counted(changes.len() as u64, "quad");
        let kept = self.kept.get(owner).copied().unwrap_or(0);
        let is_whole = match kind {
            CauseKind::Added | CauseKind::Removed => kept == 0,
            CauseKind::Renamed => changes[0].together != "renamed",
            _ => changes.len() == kept,
        };
        let families = families(changes);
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
        let outlines = |quads: &mut dyn Iterator<Item = &DumpedQuad>, lens: &Lens| {
            quads
                .filter_map(|quad| corners(&quad.state, Default::default(), lens))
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

/// The changes of each sprite with its copies, or of each single quad.
fn families<'c, 'a>(changes: &[&'c Change<'a>]) -> Vec<Vec<&'c Change<'a>>> {
    let (mut places, mut families) = (HashMap::new(), Vec::<Vec<_>>::new());
    for &change in changes {
        let place = *places.entry(family_of(change.id)).or_insert(families.len());
        families.resize_with(families.len().max(place + 1), Vec::new);
        families[place].push(change);
    }
    families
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
