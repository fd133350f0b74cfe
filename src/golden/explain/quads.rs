//! Why two dumped frames differ.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::I64Vec2;

use super::changes::{self, Change};
use super::folding::Folder;
use super::ids::{family_of, layer_of};
use super::motion::Motion;
use super::order::{out_of_order, passing};
use super::pairing::{Pair, Pairing, pair};
use super::shifts;
use super::stage::{Stage, followed};
use super::words::{listed, or_none, plain, point};
use crate::engine::fixed::Decimal;
use crate::golden::outcome::{Cause, CauseKind};
use crate::snapshot::dump::read::{DumpedFrame, DumpedQuad};

/// Finding whom a quad has passed walks the whole frame, and only the first few are ever shown.
const MOST_PASSINGS: usize = 24;

/// `hidden` are actual quads that were visible and no longer are. Unless `view_changed`, which may
/// account for everything, there is at least one cause.
pub(super) fn explain(
    expected: &DumpedFrame,
    actual: &DumpedFrame,
    hidden: &[DumpedQuad],
    stage: Option<&Stage<'_>>,
    view_changed: bool,
) -> Vec<Cause> {
    let camera = camera(expected, actual);
    let paired = |steps| {
        let pairing = pair(&expected.quads, &actual.quads, hidden, &steps);
        let motion = Motion::new(&pairing.pairs, stage, camera.is_some());
        (pairing, motion)
    };
    let (pairing, motion) = paired(HashMap::new());
    let steps = shifts::find([&expected.quads, &actual.quads], &pairing, &motion);
    let (pairing, motion) = if steps.is_empty() { (pairing, motion) } else { paired(steps) };

    let (mut changes, displaced) = changes_in(&pairing.pairs, &motion);
    if view_changed {
        // An upright tile's corner follows from the size of the view's cells.
        let foot =
            |quad: Option<&DumpedQuad>| quad.map(|quad| (quad.state.position, quad.state.height));
        changes.retain(|change| {
            change.kind != CauseKind::Moved || foot(change.before) != foot(change.after)
        });
    } else {
        changes.extend(reorderings(&pairing.pairs, &displaced, stage));
    }
    // An image that has changed may need more copies or fewer to fill the view.
    let refilled: HashSet<&str> = (changes.iter().map(|change| layer_of(change.id)))
        .filter(|layer| stage.is_some_and(|stage| stage.is_image(layer)))
        .collect();
    let is_news = |quad: &DumpedQuad, is_stored| {
        !refilled.contains(layer_of(&quad.id)) && motion.would_show(quad, is_stored)
    };
    changes.extend(
        pairing.removed.iter().copied().filter(|quad| is_news(quad, true)).map(Change::removed),
    );
    changes.extend(
        pairing.added.iter().copied().filter(|quad| is_news(quad, false)).map(Change::added),
    );

    let mut causes = Folder::new(&pairing.pairs, stage).fold(&changes);
    let is_regrouped = causes.iter().all(|cause| cause.kind == CauseKind::Reordered)
        && camera.is_none()
        && !view_changed;
    causes
        .splice(..0, camera.into_iter().chain(atlases(expected, actual).filter(|_| is_regrouped)));

    // The camera is not the cause of its own move when it follows a sprite that has moved.
    let followed = stage.and_then(|stage| followed(stage.hints));
    let leads = |cause: &Cause| {
        cause.kind == CauseKind::Moved && Some(family_of(&cause.subject)) == followed.as_deref()
    };
    causes.sort_by_key(|cause| !leads(cause));

    if causes.is_empty() && !view_changed {
        causes.push(leftover(expected, actual, &pairing));
    }
    causes
}

/// What changed in each pair, and whether that could account for a new place in the draw order.
fn changes_in<'a>(pairs: &[Pair<'a>], motion: &Motion<'_>) -> (Vec<Change<'a>>, Vec<bool>) {
    let (mut changes, mut displaced) = (Vec::new(), Vec::new());
    let mut passings = 0..MOST_PASSINGS;
    for (index, &pair) in pairs.iter().enumerate() {
        let by_camera = motion.by_camera(layer_of(&pair.after.id));
        displaced.push(pair.before.state != pair.after.state);
        if pair.before == pair.after && by_camera == I64Vec2::ZERO {
            continue;
        }
        for mut change in changes::of(pair, by_camera) {
            let may_pass = matches!(change.kind, CauseKind::Moved | CauseKind::Reordered);
            if may_pass
                && passings.next().is_some()
                && let Some(passed) = passing(pairs, index, motion.stage, true)
            {
                change.alone += &format!(", {passed}");
            }
            changes.push(change);
        }
    }
    (changes, displaced)
}

/// The quads that changed places for no reason of their own.
fn reorderings<'a>(
    pairs: &[Pair<'a>],
    displaced: &[bool],
    stage: Option<&Stage<'_>>,
) -> Vec<Change<'a>> {
    let change = |(count, index): (usize, usize)| {
        let passed = (count < MOST_PASSINGS).then(|| passing(pairs, index, stage, false)).flatten();
        let alone = passed.map_or("reordered".into(), |passed| format!("reordered: {passed}"));
        Change::of_pair(pairs[index], CauseKind::Reordered, alone, "reordered".into())
    };
    out_of_order(pairs, |index| !displaced[index]).into_iter().enumerate().map(change).collect()
}

fn camera(expected: &DumpedFrame, actual: &DumpedFrame) -> Option<Cause> {
    let detail = match (expected.camera, actual.camera) {
        (before, after) if before == after => return None,
        (Some(before), Some(after)) => {
            let moved = (before.position != after.position)
                .then(|| format!("moved {} → {}", point(before.position), point(after.position)));
            let zoomed = (before.zoom != after.zoom)
                .then(|| format!("zoomed {} → {}", Decimal(before.zoom), Decimal(after.zoom)));
            listed(moved.into_iter().chain(zoomed))
        }
        _ => "is in only one of the dumps".into(),
    };
    Some(Cause::new(CauseKind::Camera, "camera", detail))
}

/// Whether a cause is a [`camera`] that has only moved. Following a sprite never zooms it.
pub(super) fn is_pan(cause: &Cause) -> bool {
    cause.kind == CauseKind::Camera && !cause.detail.contains("zoomed")
}

fn atlases(expected: &DumpedFrame, actual: &DumpedFrame) -> Option<Cause> {
    let names = |frame: &DumpedFrame| {
        frame.groups.iter().flatten().map(|group| group.atlas.clone()).collect::<BTreeSet<_>>()
    };
    let (before, after) = (names(expected), names(actual));
    let only = |these: &BTreeSet<String>, others| {
        Some(listed(these.difference(others))).filter(|names| !names.is_empty())
    };
    let detail = match (only(&before, &after), only(&after, &before)) {
        (None, None) => return None,
        _ if expected.groups.is_none() || actual.groups.is_none() => return None,
        (gone, new) => {
            format!("regrouped: atlas {} → {}", or_none(gone, plain), or_none(new, plain))
        }
    };
    Some(Cause::new(CauseKind::Restyled, "groups", detail))
}

/// Something true to say when no rule above has found a cause.
fn leftover(expected: &DumpedFrame, actual: &DumpedFrame, pairing: &Pairing<'_>) -> Cause {
    if let Some(pair) = pairing.pairs.iter().find(|pair| pair.before != pair.after) {
        let field = if pair.before.state.screen != pair.after.state.screen {
            "screen geometry"
        } else {
            "size or corner"
        };
        return Cause::new(CauseKind::Other, &pair.after.id, format!("has another {field}"));
    }
    let left = pairing.pairs.iter().find(|pair| pair.place.is_none()).map(|pair| pair.before);
    if let Some(quad) = left.or(pairing.removed.first().copied()).or(pairing.added.first().copied())
    {
        return Cause::new(
            CauseKind::View,
            "view",
            format!("shows another part of the scene: {} crossed its edge", quad.id),
        );
    }
    let [before, after] = [expected, actual].map(|frame| or_none(frame.draw_calls, plain));
    let detail = if before == after {
        "have other counts".into()
    } else {
        format!("draw calls {before} → {after}")
    };
    Cause::new(CauseKind::Other, "groups", detail)
}
