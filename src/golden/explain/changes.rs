//! Naming what changed in one quad. What merely follows from another change is left out: a new
//! position brings a new key, and a new frame may bring a new size.

use glam::I64Vec2;

use super::ids::{cell_of, layer_of};
use super::pairing::Pair;
use super::words::{or_none, plain, point};
use crate::base::flip::Flip;
use crate::golden::outcome::CauseKind;
use crate::snapshot::dump::read::{DumpedQuad, QuadState};

/// A thousandth of a cell, in Q16.16.
const NUDGE: i64 = 64;

pub(super) struct Change<'a> {
    pub(super) kind: CauseKind,
    pub(super) before: Option<&'a DumpedQuad>,
    pub(super) after: Option<&'a DumpedQuad>,
    /// The id that it is told under.
    pub(super) id: &'a str,
    /// What is said of this quad alone.
    pub(super) alone: String,
    /// What is said of many, if it is the same for all of them.
    pub(super) together: String,
}

impl<'a> Change<'a> {
    pub(super) fn of_pair(
        pair: Pair<'a>,
        kind: CauseKind,
        alone: String,
        together: String,
    ) -> Self {
        let id = if kind == CauseKind::Renamed { &pair.before.id } else { &pair.after.id };
        Self { kind, before: Some(pair.before), after: Some(pair.after), id, alone, together }
    }

    pub(super) fn added(quad: &'a DumpedQuad) -> Self {
        let alone = format!("added{}", describe(&quad.state));
        Self {
            kind: CauseKind::Added,
            before: None,
            after: Some(quad),
            id: &quad.id,
            alone,
            together: "added".into(),
        }
    }

    pub(super) fn removed(quad: &'a DumpedQuad) -> Self {
        let alone = format!("removed{}", describe(&quad.state));
        Self {
            kind: CauseKind::Removed,
            before: Some(quad),
            after: None,
            id: &quad.id,
            alone,
            together: "removed".into(),
        }
    }
}

fn describe(quad: &QuadState) -> String {
    let at = quad.position.map(|position| format!(" at {}", point(position))).unwrap_or_default();
    let art = quad
        .sheet
        .as_ref()
        .zip(quad.frame)
        .map(|(sheet, frame)| format!(": {sheet} frame {frame}"));
    at + &art.unwrap_or_default()
}

/// `name a → b`, if the two differ.
fn step<T: PartialEq>(
    name: &str,
    before: T,
    after: T,
    spell: impl Fn(T) -> String,
) -> Option<String> {
    (before != after).then(|| format!("{name} {} → {}", spell(before), spell(after)))
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

/// How far a quad has moved in the world.
pub(super) fn shift(pair: Pair<'_>) -> I64Vec2 {
    pair.after
        .state
        .position
        .zip(pair.before.state.position)
        .map_or(I64Vec2::ZERO, |(after, before)| after - before)
}

/// The changes in a pair. `expected_shift` is the move that the camera's own accounts for.
pub(super) fn of<'a>(pair: Pair<'a>, expected_shift: I64Vec2) -> Vec<Change<'a>> {
    let (old, new) = (&pair.before.state, &pair.after.state);
    let mut changes = Vec::new();
    let mut note = |kind, alone: String, together: String| {
        changes.push(Change::of_pair(pair, kind, alone, together))
    };
    let points = |pair: Option<I64Vec2>| or_none(pair, point);

    let reframed = (&old.sheet, old.frame) != (&new.sheet, new.frame);
    let reshaped = reframed
        || old.uv != new.uv
        || old.is_flat != new.is_flat
        || old.flip.transpose != new.flip.transpose;
    let resized = old.size != new.size && !reshaped;
    let slid = old.corner != new.corner && !reshaped && !resized && old.flip == new.flip;
    // An import settles ties between texels with a nudge, which goes with the quad's size and flip.
    let may_nudge = reshaped || resized || (old.flip, old.rotation) != (new.flip, new.rotation);
    let displaced = (shift(pair) - expected_shift).abs().max_element()
        > if may_nudge { NUDGE } else { 0 }
        || old.position.is_some() != new.position.is_some();

    let by = |before: Option<I64Vec2>, after: Option<I64Vec2>| {
        point(after.unwrap_or_default() - before.unwrap_or_default())
    };
    let alone = [
        displaced.then(|| format!("{} → {}", points(old.position), points(new.position))),
        step("from height", old.height, new.height, |height| or_none(height, plain)),
        slid.then(|| format!("by {} pixels", by(old.corner, new.corner))),
    ];
    let together = [
        displaced.then(|| format!("by {}", point(shift(pair) - expected_shift))),
        (old.height != new.height)
            .then(|| format!("by {} in height", new.height.unwrap_or(0) - old.height.unwrap_or(0))),
        alone[2].clone(),
    ];
    if let (Some(alone), Some(together)) = (joined(alone), joined(together)) {
        let gone = if pair.place.is_none() { ", out of view" } else { "" };
        note(CauseKind::Moved, format!("moved {alone}{gone}"), format!("moved {together}"));
    }

    let [sheet_before, sheet_after] = [old, new].map(|quad| or_none(quad.sheet.as_ref(), plain));
    let [frame_before, frame_after] = [old, new].map(|quad| or_none(quad.frame, plain));
    if reframed {
        let to = match (old.sheet == new.sheet, old.frame == new.frame) {
            (true, _) => format!("frame: {sheet_before} {frame_before} → {frame_after}"),
            (_, true) => format!("sheet: {sheet_before} → {sheet_after}"),
            _ => format!("frame: {sheet_before} {frame_before} → {sheet_after} {frame_after}"),
        };
        let detail = format!("another {to}");
        note(CauseKind::Frame, detail.clone(), detail);
    } else if old.uv != new.uv {
        note(CauseKind::Art, frame_after, sheet_after);
    }

    let style = [
        step("tint", old.tint, new.tint, plain),
        step("blend", old.blend, new.blend, plain),
        step("material", old.material, new.material, plain),
        step("flip", old.flip, new.flip, |flip| {
            if flip == Flip::default() { "none".into() } else { plain(flip) }
        }),
        step("rotation", old.rotation, new.rotation, |bits| format!("{}°", f64::from_bits(bits))),
        step("placement", old.is_flat, new.is_flat, |flat| {
            or_none(flat, |flat| if flat { "flat" } else { "upright" }.into())
        }),
        step("size", old.size, new.size, points).filter(|_| resized),
    ];
    if let Some(style) = joined(style) {
        note(CauseKind::Restyled, format!("restyled: {style}"), format!("restyled: {style}"));
    }

    let layers = [old, new].map(|quad| quad.key.map(|key| key.layer()));
    if let Some(depth) =
        step("reordered: depth", layers[0], layers[1], |layer| or_none(layer, plain))
    {
        note(CauseKind::Reordered, depth.clone(), depth);
    } else if (old.position, old.height, old.is_flat) == (new.position, new.height, new.is_flat)
        && let Some(key) = step("reordered: key", old.key, new.key, |key| or_none(key, plain))
    {
        note(CauseKind::Reordered, key, "reordered: other keys".into());
    }

    // Within its layer, a tile's id follows from its cell and from what lies under it there.
    let (from, to) = (layer_of(&pair.before.id), layer_of(&pair.after.id));
    if pair.before.id != pair.after.id && (from != to || cell_of(&pair.after.id).is_none()) {
        let together = if from == to { "renamed".into() } else { format!("renamed to {to}") };
        note(CauseKind::Renamed, format!("renamed to {}", pair.after.id), together);
    }
    changes
}
