//! Putting dumped quads back on the screen, to outline them and to tell what a camera could see.

use std::collections::{HashMap, HashSet};

use glam::I64Vec2;

use crate::base::geometry::{Corners, PIXEL, Rotation};
use crate::base::limits::HEIGHT;
use crate::engine::WorldPos;
use crate::frame::PlainFrame;
use crate::frame::hints::Hints;
use crate::frame::shape::{Outline, Shape};
use crate::frame::view::{View, Viewport};
use crate::golden::outcome::Polygon;
use crate::snapshot::dump::read::{DumpedFrame, QuadState};

/// The most quads that one cause outlines.
pub(super) const MOST_OUTLINES: usize = 256;

/// The lenses of the stored frame and the actual one.
pub(super) struct Stage<'a> {
    pub(super) hints: &'a Hints,
    pub(super) before: Viewport,
    pub(super) after: Viewport,
    parallax: HashMap<&'a str, I64Vec2>,
    /// The layers whose quads are copies of one image, as many as the view needs.
    images: HashSet<&'a str>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        frame: &'a PlainFrame,
        hints: &'a Hints,
        view_before: View,
        expected: &DumpedFrame,
    ) -> Self {
        let (camera, zoom) = match expected.camera {
            Some(camera) => (
                WorldPos::saturating(camera.position),
                (camera.zoom / PIXEL).clamp(1, PIXEL * PIXEL),
            ),
            None => (frame.viewport.camera, frame.viewport.zoom),
        };
        let parallax = frame.names.layers.iter().zip(&hints.layers).map(|(layer, hint)| {
            let [before, after] = [camera, frame.viewport.camera]
                .map(|camera| hint.parallax.shift(camera, frame.tick));
            (&*layer.name, after - before)
        });
        let images = frame.names.layers.iter().zip(&hints.layers).filter(|(_, hint)| hint.is_image);
        Self {
            hints,
            images: images.map(|(layer, _)| &*layer.name).collect(),
            before: Viewport::new(&view_before, camera, zoom),
            after: frame.viewport,
            parallax: parallax.collect(),
        }
    }

    /// How far the camera's move alone would have shifted a layer.
    pub(super) fn parallax_of(&self, layer: &str) -> I64Vec2 {
        self.parallax.get(layer).copied().unwrap_or_default()
    }

    pub(super) fn is_image(&self, layer: &str) -> bool {
        self.images.contains(layer)
    }

    /// Whether the view grows to hold a layer, so that none of its quads can cross the edge.
    pub(super) fn shows_all_of(&self, layer: &str) -> bool {
        self.hints.whole_map.is_some() && !self.is_image(layer)
    }
}

/// The id of the quad that the camera follows, without the number of a copy.
pub(super) fn followed(hints: &Hints) -> Option<String> {
    hints.followed.as_ref().map(ToString::to_string)
}

/// Where a quad would be, if it were moved by `shift`. A stored dump may hold any numbers.
pub(super) fn corners(quad: &QuadState, shift: I64Vec2, viewport: &Viewport) -> Option<Corners> {
    let shape = match quad.is_flat? {
        true => {
            Shape::Flat { half: (quad.size? / 2).clamp(I64Vec2::ZERO, I64Vec2::splat(1 << 30)) }
        }
        false => Shape::Upright { size: quad.size? / PIXEL, corner: quad.corner? / PIXEL },
    };
    let outline = Outline::new(shape, Rotation::new(f64::from_bits(quad.rotation)), viewport.zoom);
    let height = quad.height?.clamp((-HEIGHT).into(), HEIGHT.into()) as i32;
    Some(outline.place(
        viewport,
        WorldPos::saturating(quad.position?.saturating_add(shift)),
        height,
    ))
}

pub(super) fn polygon(Corners { origin, a, b }: Corners) -> Polygon {
    [origin, origin + a, origin + a + b, origin + b]
        .map(|corner| (corner.as_dvec2() / PIXEL as f64).into())
}
