//! Putting a snapshot's quads back on the screen, to outline them and to tell what a camera saw.

use glam::I64Vec2;

use crate::snapshot::state::{QuadState, Snapshot};
use laige_core::geometry::{Corners, PIXEL, Rotation};
use laige_core::limits::HEIGHT;
use laige_engine::WorldPos;
use laige_frame::shape::{Outline, Shape};
use laige_frame::view::{View, Viewport};

/// The transform that a snapshot was taken with. A stored dump may hold any numbers.
pub(crate) fn viewport(view: &View, snapshot: &Snapshot) -> Option<Viewport> {
    let camera = snapshot.camera?;
    let zoom = (camera.zoom / PIXEL).clamp(1, PIXEL * PIXEL);
    Some(Viewport::new(view, WorldPos::saturating(camera.position), zoom))
}

/// Where a quad would be on the screen, if it were moved by `shift` in the world.
pub(crate) fn corners(quad: &QuadState, shift: I64Vec2, viewport: &Viewport) -> Option<Corners> {
    let shape = if quad.is_flat? {
        Shape::Flat { half: (quad.size? / 2).clamp(I64Vec2::ZERO, I64Vec2::splat(1 << 30)) }
    } else {
        Shape::Upright { size: quad.size? / PIXEL, corner: quad.corner? / PIXEL }
    };
    let rotation = Rotation::new(f64::from_bits(quad.rotation));
    let outline = Outline::in_space(quad.space, shape, rotation, viewport.zoom);
    let height = quad.height?.clamp((-HEIGHT).into(), HEIGHT.into()) as i32;
    let position = WorldPos::saturating(quad.position?.saturating_add(shift));
    Some(outline.place(viewport, position, height))
}
