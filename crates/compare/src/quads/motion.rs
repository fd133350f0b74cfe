//! Moves that many quads share: with the camera, with their layer, or with their sprite. These tell
//! a quad that was added or removed from one that was only carried across the view's edge.

use std::collections::HashMap;
use std::hash::Hash;

use glam::I64Vec2;
use laige_frame::id::QuadId;

use super::context::{Context, NEW, OLD};
use super::pairing::Pair;
use crate::cameras::corners;
use crate::snapshot::state::SnapshotQuad;

pub(super) struct Motion<'a> {
    /// The shift of each layer, and of each sprite's copies, if all their quads have the same.
    of_layers: HashMap<&'a str, Option<I64Vec2>>,
    of_copies: HashMap<QuadId, Option<I64Vec2>>,
    context: &'a Context<'a>,
    camera_moved: bool,
}

impl<'a> Motion<'a> {
    pub(super) fn new(pairs: &[Pair<'a>], context: &'a Context<'a>, camera_moved: bool) -> Self {
        fn note<K: Eq + Hash>(shifts: &mut HashMap<K, Option<I64Vec2>>, key: K, shift: I64Vec2) {
            shifts.entry(key).or_insert(Some(shift)).take_if(|others| *others != shift);
        }
        let (mut of_layers, mut of_copies) = (HashMap::new(), HashMap::new());
        for pair in pairs {
            note(&mut of_layers, pair.new.id.layer(), pair.shift());
            if pair.new.id.copy.is_some() {
                note(&mut of_copies, pair.new.id.whole(), pair.shift());
            }
        }
        Self { of_layers, of_copies, context, camera_moved }
    }

    /// The shift of a layer that the camera's move accounts for. With no scene to ask for its
    /// parallax, that is any shift that all its quads share.
    pub(super) fn by_camera(&self, layer: &str) -> I64Vec2 {
        if !self.camera_moved {
            return I64Vec2::ZERO;
        }
        match &self.context.parallax {
            Some(parallax) => parallax.get(layer).copied().unwrap_or_default(),
            None => self.of_layers.get(layer).copied().flatten().unwrap_or_default(),
        }
    }

    /// Whether a quad that only one side has would be visible on the other too, had it moved as the
    /// rest of its sprite or layer did. If not, it has only crossed the view's edge.
    pub(super) fn would_show(&self, side: usize, quad: &SnapshotQuad) -> bool {
        let layer = quad.id.layer();
        let of_copies = self.of_copies.get(&quad.id.whole()).copied().flatten();
        let shared = of_copies.or(self.of_layers.get(layer).copied().flatten());
        self.would_show_moved(side, quad, shared.unwrap_or_else(|| self.by_camera(layer)))
    }

    /// The same, had it moved by `shift` from the old side to the new.
    pub(super) fn would_show_moved(
        &self,
        side: usize,
        quad: &SnapshotQuad,
        shift: I64Vec2,
    ) -> bool {
        if self.context.is_whole_map && !self.context.images.contains(quad.id.layer()) {
            return true;
        }
        let Some(viewports) = &self.context.viewports else { return !self.camera_moved };
        let (shift, viewport) =
            if side == OLD { (shift, &viewports[NEW]) } else { (-shift, &viewports[OLD]) };
        corners(&quad.state, shift, viewport)
            .is_none_or(|corners| corners.clipped(viewport.extent).is_some())
    }
}
