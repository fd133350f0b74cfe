//! Putting dumped quads back on the screen, to outline them and to tell what a camera could see.

use std::collections::{HashMap, HashSet};

use glam::I64Vec2;

use crate::dump::read::{DumpedFrame, QuadState};
use crate::engine::WorldPos;
use crate::golden::outcome::Polygon;
use crate::limits::HEIGHT;
use crate::scene::Scene;
use crate::scene::frame::Frame;
use crate::scene::geometry::{Corners, Outline, Shape, Turn};
use crate::scene::layer::Content;
use crate::scene::view::{Lens, PIXEL, View};

/// The most quads that one cause outlines.
pub(super) const MOST_OUTLINES: usize = 256;

/// The lenses of the stored frame and the actual one.
pub(super) struct Stage<'a> {
    pub(super) frame: &'a Frame<'a>,
    pub(super) before: Lens,
    pub(super) after: Lens,
    parallax: HashMap<&'a str, I64Vec2>,
    /// The layers whose quads are copies of one image, as many as the view needs.
    images: HashSet<&'a str>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(frame: &'a Frame<'a>, view_before: View, expected: &DumpedFrame) -> Self {
        let (camera, zoom) = match expected.camera {
            Some(camera) => (
                WorldPos::saturating(camera.position),
                (camera.zoom / PIXEL).clamp(1, PIXEL * PIXEL),
            ),
            None => (frame.lens.camera, frame.lens.zoom),
        };
        let parallax = frame.scene.layers.iter().map(|layer| {
            let [before, after] = [camera, frame.lens.camera]
                .map(|camera| layer.parallax.shift(camera, frame.tick()));
            (layer.name.as_str(), after - before)
        });
        let images =
            frame.scene.layers.iter().filter(|layer| matches!(layer.content, Content::Image(_)));
        Self {
            frame,
            images: images.map(|layer| layer.name.as_str()).collect(),
            before: Lens::new(&view_before, camera, zoom),
            after: frame.lens,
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
        self.frame.scene.is_whole_map && !self.is_image(layer)
    }
}

/// The id of the quad that the camera follows, without the number of a copy.
pub(super) fn followed(scene: &Scene) -> Option<String> {
    let follow = scene.camera.follow?;
    let layer = &scene.layers[follow.layer as usize];
    Some(format!("{}/{}", layer.name, layer.sprites()[follow.sprite as usize].name))
}

/// Where a quad would be, if it were moved by `shift`. A stored dump may hold any numbers.
pub(super) fn corners(quad: &QuadState, shift: I64Vec2, lens: &Lens) -> Option<Corners> {
    let shape = match quad.is_flat? {
        true => {
            Shape::Flat { half: (quad.size? / 2).clamp(I64Vec2::ZERO, I64Vec2::splat(1 << 30)) }
        }
        false => Shape::Upright { size: quad.size? / PIXEL, corner: quad.corner? / PIXEL },
    };
    let outline = Outline::new(shape, Turn::new(f64::from_bits(quad.rotation)), lens.zoom);
    let height = quad.height?.clamp((-HEIGHT).into(), HEIGHT.into()) as i32;
    Some(outline.place(lens, WorldPos::saturating(quad.position?.saturating_add(shift)), height))
}

pub(super) fn polygon(Corners { origin, a, b }: Corners) -> Polygon {
    [origin, origin + a, origin + a + b, origin + b]
        .map(|corner| (corner.as_dvec2() / PIXEL as f64).into())
}
