//! Moves that many quads share: with the camera, with their layer, or with their sprite.

use std::collections::HashMap;

use glam::I64Vec2;

use super::changes::shift;
use super::ids::{family_of, layer_of};
use super::pairing::Pair;
use super::stage::{Stage, corners};
use crate::snapshot::dump::read::DumpedQuad;

pub(super) struct Motion<'a> {
    /// For each layer and each sprite's copies, the shift of its quads if they all have the same.
    common: HashMap<&'a str, Option<I64Vec2>>,
    pub(super) stage: Option<&'a Stage<'a>>,
    camera_moved: bool,
}

impl<'a> Motion<'a> {
    pub(super) fn new(
        pairs: &[Pair<'a>],
        stage: Option<&'a Stage<'a>>,
        camera_moved: bool,
    ) -> Self {
        let mut common = HashMap::new();
        for &pair in pairs {
            let (id, own) = (pair.after.id.as_str(), shift(pair));
            let family = Some(family_of(id)).filter(|&family| family != id);
            for owner in family.into_iter().chain([layer_of(id)]) {
                common.entry(owner).or_insert(Some(own)).take_if(|others| *others != own);
            }
        }
        Self { common, stage, camera_moved }
    }

    /// The shift of a layer that the camera's move accounts for. With no scene to ask for its
    /// parallax, that is any shift that all its quads share.
    pub(super) fn by_camera(&self, layer: &str) -> I64Vec2 {
        match self.stage {
            _ if !self.camera_moved => I64Vec2::ZERO,
            Some(stage) => stage.parallax_of(layer),
            None => self.shared_by(layer).unwrap_or_default(),
        }
    }

    /// Whether a quad that only one frame has would show in the other too, had it moved with its
    /// fellows. If not, it has only crossed the view's edge.
    pub(super) fn would_show(&self, quad: &DumpedQuad, is_stored: bool) -> bool {
        let layer = layer_of(&quad.id);
        if self.stage.is_some_and(|stage| stage.shows_all_of(layer)) {
            return true;
        }
        let shared = self.shared_by(family_of(&quad.id)).or(self.shared_by(layer));
        self.would_show_moved(quad, is_stored, shared.unwrap_or_else(|| self.by_camera(layer)))
    }

    /// The same, had it moved by `shift` from the stored frame to the actual one.
    pub(super) fn would_show_moved(
        &self,
        quad: &DumpedQuad,
        is_stored: bool,
        shift: I64Vec2,
    ) -> bool {
        let Some(stage) = self.stage else { return !self.camera_moved };
        let (shift, viewport) =
            if is_stored { (shift, &stage.after) } else { (-shift, &stage.before) };
        corners(&quad.state, shift, viewport)
            .is_none_or(|corners| corners.clipped(viewport.extent).is_some())
    }

    fn shared_by(&self, owner: &str) -> Option<I64Vec2> {
        self.common.get(owner).copied().flatten()
    }
}
