//! What is known around two snapshots, beyond their quads. Any of it may be missing, as when two
//! bare dumps are compared.

use std::collections::{HashMap, HashSet};

use glam::I64Vec2;

use crate::base::geometry::Corners;
use crate::compare::cameras::corners;
use crate::compare::effects::Effects;
use crate::frame::id::QuadId;
use crate::frame::view::Viewport;
use crate::snapshot::state::{QuadState, SnapshotQuad};
use crate::snapshot::timeline::Timeline;

/// The indices of the two sides, in every pair.
pub(in crate::compare) const OLD: usize = 0;
pub(in crate::compare) const NEW: usize = 1;

#[derive(Default)]
pub(in crate::compare) struct Context<'a> {
    pub(in crate::compare) viewports: Option<[Viewport; 2]>,
    /// How far the camera's move alone would have shifted each layer.
    pub(in crate::compare) parallax: Option<HashMap<&'a str, I64Vec2>>,
    /// The layers whose quads are copies of one image, as many as the view needs.
    pub(in crate::compare) images: HashSet<&'a str>,
    /// Each sprite that has a parent now, and that parent. A parent's own entry comes first.
    pub(in crate::compare) parents: &'a [[QuadId; 2]],
    pub(in crate::compare) hidden_layers: [HashSet<&'a str>; 2],
    /// A whole map's view grows to hold its tiles, so none crosses the edge.
    pub(in crate::compare) is_whole_map: bool,
    /// Whether the snapshots hold only some of the quads, so that nothing can be said of a whole layer.
    pub(in crate::compare) is_partial: bool,
    /// Whether a setting of the view changed.
    pub(in crate::compare) view_changed: bool,
    pub(in crate::compare) timelines: Option<[&'a Timeline; 2]>,
    pub(in crate::compare) effects: Option<&'a Effects>,
}

impl Context<'_> {
    pub(in crate::compare) fn corners(&self, side: usize, quad: &SnapshotQuad) -> Option<Corners> {
        corners(&quad.state, I64Vec2::ZERO, &self.viewports.as_ref()?[side])
    }

    /// Whether two quads are known to show the same texels, at every tick.
    pub(super) fn have_same_art(&self, old: &QuadState, new: &QuadState) -> bool {
        let art = |side: usize, quad: &QuadState| {
            let sheet = self.timelines?[side].sheets.get(quad.sheet.as_ref()?)?;
            let frame = u64::try_from(quad.frame?).ok()?;
            Some(match sheet.animations.get(&frame) {
                Some(animation) => (animation.art, Some(&animation.timing)),
                None => (sheet.frames.get(&frame)?.art.into(), None),
            })
        };
        art(OLD, old).is_some_and(|old| Some(old) == art(NEW, new))
    }
}
