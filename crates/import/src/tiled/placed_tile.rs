//! Fitting a tile into a cell or an object's box, with its flips, scale and rotation.

use glam::{BVec2, DVec2, Vec2Swizzles};
use laige_core::color::Color;
use laige_core::geometry::{PIXEL, Rotation, sub};
use laige_frame::facts::Fact;
use laige_model::appearance::Appearance;

use super::gid::Gid;
use super::layers::TiledLayer;
use super::reader::Reader;
use super::tilesets::Tile;
use crate::map::MapTransform;
use crate::map::shapes::rotated;

/// A tile as a quad, in pixels from the point that it is rotated about.
pub(super) struct PlacedTile {
    pub(super) appearance: Appearance,
    pub(super) corner: DVec2,
    pub(super) size: DVec2,
    pub(super) rotation: Rotation,
    /// Present if its edges lie along the screen's axes.
    aligned: Option<Aligned>,
}

/// The box of a tile whose edges lie along the screen's axes.
struct Aligned {
    corner: DVec2,
    size: DVec2,
    texels: DVec2,
    /// Whether the texels run the way that the pixels do.
    is_forward: BVec2,
}

impl PlacedTile {
    /// Moves `pixel` by a subpixel where needed, so that our renderers break ties as Tiled does.
    #[inline]
    pub(super) fn break_ties(&self, pixel: DVec2) -> DVec2 {
        let Some(aligned) = &self.aligned else { return pixel };
        let edge = pixel + aligned.corner;
        pixel + MapTransform::tie_break(edge).max(aligned.tie_break(edge))
    }
}

impl Aligned {
    /// Scaled by a half or by 1.5, pixel centres fall exactly between two texels. Tiled takes the
    /// earlier texel, and our renderers the one to the right and below; a subpixel settles it.
    fn tie_break(&self, edge: DVec2) -> DVec2 {
        let has_ties = |axis: usize| {
            if !self.is_forward.test(axis) || self.size[axis] == self.texels[axis] {
                return false;
            }
            // Pixel k's centre is (256·k + 128 − edge)·texels/size texels in, all in subpixels.
            let (edge, size) = (sub(edge)[axis].rem_euclid(PIXEL), sub(self.size)[axis]);
            let texels = self.texels[axis] as i64;
            let step = gcd(PIXEL * texels, size);
            step >= PIXEL && (PIXEL / 2 - edge) * texels % step == 0
        };
        DVec2::from([0, 1].map(|axis| f64::from(has_ties(axis)) / PIXEL as f64))
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Reader<'_, '_> {
    /// Fits a tile into the box with this top left corner and size, and rotates both by `degrees`.
    pub(super) fn place_tile(
        &mut self,
        tile: &Tile,
        gid: Gid,
        [corner, size]: [DVec2; 2],
        degrees: f64,
        source: &TiledLayer<'_>,
    ) -> PlacedTile {
        let (mut flip, own_degrees) = gid.pose(self.grid.is_hexagonal());
        let style = tile.style;
        if tile.has_uneven_frames && (style.keeps_aspect || style.offset != DVec2::ZERO) {
            let feature = source.element.problem(format!(
                "{source}: an animation whose frames differ in size, in a tileset with an offset or \
                 \"preserve-aspect-fit\","
            ));
            let (x, y, fits) = (style.offset.x, style.offset.y, style.keeps_aspect);
            let value = format!("offset={x},{y} preserve-aspect-fit={}", u8::from(fits));
            let inputs = Fact::new(format!("layer {}", source.path), "uneven frames", value);
            self.import.builder.unsupported(feature, inputs);
        }

        let scale = size / tile.shown_size;
        let scale = if style.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale };
        let (mut center, mut drawn) =
            (corner + size / 2.0 + style.offset * scale, tile.shown_size * scale);
        if flip.transpose {
            // Transposing swaps the box's sides, and keeps its bottom left corner in place.
            center += (size.y - size.x) / 2.0;
            drawn = drawn.yx();
        }
        flip.x ^= drawn.x < 0.0;
        flip.y ^= drawn.y < 0.0;
        let drawn = drawn.abs();

        // A hexagonal tile is rotated about its centre, but a quad only about its position. So the
        // centre is first moved back by as much as that rotation will move it.
        let corner = rotated(center, -own_degrees) - drawn / 2.0;
        let rotation = Rotation::new(degrees + own_degrees);
        let aligned = (rotation.degrees % 90.0 == 0.0).then(|| {
            let on_screen = |point| rotated(point, rotation.degrees);
            let [near, far] = [corner, corner + drawn].map(on_screen);
            let texels = DVec2::from(flip.size(tile.shown_size.into()));
            let texels = on_screen(DVec2::select([flip.x, flip.y].into(), -texels, texels));
            let (size, is_forward) = ((far - near).abs(), texels.cmpgt(DVec2::ZERO));
            Aligned { corner: near.min(far), size, texels: texels.abs().round(), is_forward }
        });
        let appearance = Appearance { art: tile.art, flip, tint: Color::WHITE };
        PlacedTile { appearance, corner, size: drawn, rotation, aligned }
    }
}
