//! Drawing an [`engine::Batch`](Batch) into a recording, as a scene draws its tiles.

use glam::{DVec2, I64Vec2};

use super::builder::Recording;
use super::draw::{Draw, TextureId};
use laige_core::color::Color;
use laige_core::geometry::{Rotation, sub};
use laige_core::limits;
use laige_engine::{Batch, Uv, WorldPos};
use laige_frame::shape::{Outline, Shape};
use laige_frame::view::{Projection, View, Viewport};

/// How a [`Batch`]'s world lands on the screen: a scene's `view` and `camera`, and its tiles'
/// `placement`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct BatchView {
    projection: Projection,
    tile: DVec2,
    camera: WorldPos,
    zoom: f64,
    is_flat: bool,
}

impl BatchView {
    /// Cells are diamonds of this width and height, and each frame stands upright on its cell.
    pub fn isometric(tile: [f64; 2]) -> Self {
        let (projection, camera) = (Projection::Isometric, WorldPos::default());
        Self { projection, tile: tile.into(), camera, zoom: 1.0, is_flat: false }
    }

    /// Cells are rectangles of this width and height, and each frame is stretched over its cell.
    pub fn orthogonal(tile: [f64; 2]) -> Self {
        Self { projection: Projection::Orthogonal, is_flat: true, ..Self::isometric(tile) }
    }

    /// Sets the point that lands on the screen's centre, in place of the origin.
    pub fn with_camera(self, camera: WorldPos) -> Self {
        Self { camera, ..self }
    }

    /// Sets the zoom: from 1/256 to 256.
    pub fn with_zoom(self, zoom: f64) -> Self {
        Self { zoom, ..self }
    }

    /// Stretches each frame over its cell, or with `false` stands it upright at its own size.
    pub fn with_flat_tiles(self, is_flat: bool) -> Self {
        Self { is_flat, ..self }
    }

    fn is_within_limits(&self) -> bool {
        let sides = 1.0..=f64::from(limits::TILE_SIDE);
        (1.0 / 256.0..=256.0).contains(&self.zoom)
            && self.tile.to_array().iter().all(|side| sides.contains(side))
    }
}

impl Recording {
    /// Draws a built batch in the order of its keys. Atlas n is `atlases[n]`.
    pub fn batch(&mut self, batch: Batch<'_>, atlases: &[TextureId], view: BatchView) {
        if !view.is_within_limits() {
            return self
                .refuse("a tile is from 1 to 4,096 pixels, and a zoom from 1/256 to 256".into());
        }
        let BatchView { projection, tile, camera, zoom, is_flat } = view;
        let screen = View { projection, tile, ..View::of_screen(self.size(), Color::BLACK) };
        let viewport = Viewport::new(&screen, camera, sub(DVec2::splat(zoom)).x);
        for (quad, height) in batch.quads().zip(batch.heights()) {
            let Some(&atlas) = atlases.get(quad.group.atlas as usize) else {
                return self.refuse(format!(
                    "the batch has a quad on atlas {}, which was not given",
                    quad.group.atlas
                ));
            };
            let src = texels_of(quad.uv, atlas.size());
            let shape = match is_flat {
                true => Shape::Flat { half: I64Vec2::splat(1 << 15) },
                false => upright(DVec2::new(src[2].into(), src[3].into()), tile),
            };
            let outline = Outline::new(shape, Rotation::NONE, viewport.zoom);
            let mut draw = Draw::texture(atlas, [0.0; 4]).src(src).blend(quad.group.blend);
            draw.line.corners = outline.place(&viewport, quad.position, height);
            // An engine mirrors a sprite by swapping its UV's edges.
            self.draw(draw.flip_x(quad.uv.u1 < quad.uv.u0).flip_y(quad.uv.v1 < quad.uv.v0));
        }
    }
}

fn texels_of(Uv { u0, v0, u1, v1 }: Uv, [width, height]: [u32; 2]) -> [u32; 4] {
    let edge = |fraction: f32, side: u32| (f64::from(fraction) * f64::from(side)).round() as u32;
    let ([x0, x1], [y0, y1]) =
        ([u0, u1].map(|u| edge(u, width)), [v0, v1].map(|v| edge(v, height)));
    [x0.min(x1), y0.min(y1), x0.abs_diff(x1), y0.abs_diff(y1)]
}

/// A frame at its own size, with its bottom centre on its cell's.
fn upright(size: DVec2, tile: DVec2) -> Shape {
    let anchor =
        DVec2::new(tile.x / 2.0 - ((tile.x - size.x) / 2.0).floor(), size.y - tile.y / 2.0);
    Shape::Upright { size: sub(size), corner: sub(-anchor) }
}
