//! Why two dumped frames differ.

use std::collections::{BTreeSet, HashMap};

use glam::I64Vec2;

use super::changes::{self, Change};
use super::folding::Folder;
use super::order::{out_of_order, passing};
use super::pairing::{Pair, Pairing, pair};
use super::stage::{Stage, corners};
use super::words::{family_of, layer_of, listed, or_none, plain, point};
use crate::dump::read::{DumpedFrame, DumpedQuad};
use crate::engine::fixed::Decimal;
use crate::golden::outcome::{Cause, CauseKind};
use crate::scene::view::Lens;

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
    let pairing = pair(&expected.quads, &actual.quads, hidden);
    let camera = camera(expected, actual);
    let shifts = common_shifts(&pairing.pairs);
    let mut by_camera = HashMap::new();
    let mut changes = Vec::new();
    let mut displaced = vec![false; pairing.pairs.len()];
    let mut passings = 0..MOST_PASSINGS;

    for (index, &pair) in pairing.pairs.iter().enumerate() {
        let layer = layer_of(&pair.after.id);
        let expected_shift = *by_camera.entry(layer).or_insert_with(|| match (&camera, stage) {
            (None, _) => I64Vec2::ZERO,
            (Some(_), Some(stage)) => stage.parallax_of(layer),
            (Some(_), None) => shifts.get(layer).copied().flatten().unwrap_or_default(),
        });
        displaced[index] =
            pair.before.state.key != pair.after.state.key || changes::shift(pair) != I64Vec2::ZERO;
        if pair.before != pair.after || expected_shift != I64Vec2::ZERO {
            for mut change in changes::of(pair, expected_shift) {
                displaced[index] |= matches!(
                    change.kind,
                    CauseKind::Moved | CauseKind::Frame | CauseKind::Restyled
                );
                if matches!(change.kind, CauseKind::Moved | CauseKind::Reordered)
                    && passings.next().is_some()
                {
                    change.alone.extend(
                        passing(&pairing.pairs, index, stage, true)
                            .map(|passed| format!(", {passed}")),
                    );
                }
                changes.push(change);
            }
        }
    }
    if !view_changed {
        for (count, index) in
            out_of_order(&pairing.pairs, |index| !displaced[index]).into_iter().enumerate()
        {
            let passed = (count < MOST_PASSINGS)
                .then(|| passing(&pairing.pairs, index, stage, false))
                .flatten();
            let alone = passed.map_or("reordered".into(), |passed| format!("reordered: {passed}"));
            changes.push(Change::of_pair(
                pairing.pairs[index],
                CauseKind::Reordered,
                alone,
                "reordered".into(),
            ));
        }
    }
    changes.extend(comings_and_goings(&pairing, &shifts, &by_camera, stage, camera.is_some()));

    let mut kept = HashMap::new();
    pairing.pairs.iter().for_each(|pair| *kept.entry(layer_of(&pair.after.id)).or_default() += 1);
    let mut causes = Folder { kept, stage }.fold(&changes);
    // What came or went is the less likely cause where other quads changed: it may only have been
    // carried across the view's edge.
    causes.sort_by_key(|cause| match cause.kind {
        CauseKind::Added | CauseKind::Removed
            if !cause.subject.starts_with("layer ") || cause.detail.contains(':') =>
        {
            CauseKind::Restyled
        }
        kind => kind,
    });
    let is_regrouped = causes.iter().all(|cause| cause.kind == CauseKind::Reordered)
        && camera.is_none()
        && !view_changed;
    causes
        .splice(..0, camera.into_iter().chain(atlases(expected, actual).filter(|_| is_regrouped)));

    // The camera is not the cause of its own move when it follows a sprite that has moved.
    let followed = stage.and_then(Stage::followed);
    let leads = |cause: &Cause| {
        cause.kind == CauseKind::Moved && Some(family_of(&cause.subject)) == followed.as_deref()
    };
    causes.sort_by_key(|cause| !leads(cause));

    if causes.is_empty() && !view_changed {
        causes.push(leftover(expected, actual, &pairing));
    }
    causes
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

/// For each layer and each sprite's copies, the shift of its quads if they all have the same.
fn common_shifts<'a>(pairs: &[Pair<'a>]) -> HashMap<&'a str, Option<I64Vec2>> {
    let mut shifts = HashMap::new();
    for &pair in pairs {
        let (id, shift) = (pair.after.id.as_str(), changes::shift(pair));
        for owner in [Some(layer_of(id)), Some(family_of(id)).filter(|&family| family != id)]
            .into_iter()
            .flatten()
        {
            shifts.entry(owner).or_insert(Some(shift)).take_if(|common| *common != shift);
        }
    }
    shifts
}

/// The quads that were added or removed, without those that only crossed the view's edge because
/// the camera, their layer or their sprite moved.
fn comings_and_goings<'a>(
    pairing: &Pairing<'a>,
    shifts: &HashMap<&str, Option<I64Vec2>>,
    by_camera: &HashMap<&str, I64Vec2>,
    stage: Option<&Stage<'_>>,
    camera_moved: bool,
) -> Vec<Change<'a>> {
    let shift_of = |id: &str| {
        let (layer, common) = (layer_of(id), |owner| shifts.get(owner).copied().flatten());
        let parallax =
            || by_camera.get(layer).copied().or(stage.map(|stage| stage.parallax_of(layer)));
        common(family_of(id)).or_else(|| common(layer)).or_else(parallax).unwrap_or_default()
    };
    let would_show = |quad: &DumpedQuad, sign: i64, lens: Option<&Lens>| match lens {
        Some(lens) => corners(&quad.state, shift_of(&quad.id) * sign, lens)
            .is_none_or(|corners| corners.clipped(lens.extent).is_some()),
        None => !camera_moved,
    };
    let removed =
        pairing.removed.iter().filter(|quad| would_show(quad, 1, stage.map(|stage| &stage.after)));
    let added =
        pairing.added.iter().filter(|quad| would_show(quad, -1, stage.map(|stage| &stage.before)));
    removed.map(|quad| Change::removed(quad)).chain(added.map(|quad| Change::added(quad))).collect()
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
