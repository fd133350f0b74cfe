//! How one tile is drawn into a box: its flips, its scale and its turn.

use glam::{DVec2, Vec2Swizzles};

use super::Reader;
use super::layers::Leaf;
use super::tilesets::Tile;
use crate::color::Color;
use crate::load::map::Plane;
use crate::scene::geometry::Turn;
use crate::scene::look::{Flip, Look};

/// A global tile id, under four flag bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Gid(pub(super) u32);

impl Gid {
    pub(super) fn id(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// Its flip, and the degrees that it turns after that. On a hexagonal map the diagonal bit
    /// means 60°, and the bit below it 120°.
    fn pose(self, hexagonal: bool) -> (Flip, f64) {
        let [x, y, diagonal, third] = [31, 30, 29, 28].map(|bit| self.0 >> bit & 1 == 1);
        let sixths = if hexagonal { u8::from(diagonal) + 2 * u8::from(third) } else { 0 };
        (Flip { x, y, transpose: diagonal && !hexagonal }, 60.0 * f64::from(sixths))
    }
}

/// A tile as a quad, in pixels from the point that it turns about.
pub(super) struct Stamp {
    pub(super) look: Look,
    pub(super) corner: DVec2,
    pub(super) size: DVec2,
    pub(super) turn: Turn,
    /// The top left of what it covers, if its edges lie along the screen's axes.
    edge: Option<DVec2>,
}

impl Stamp {
    /// The pixel to put it on, for it to cover what Tiled covers when it is put on `pixel`.
    pub(super) fn settle(&self, pixel: DVec2) -> DVec2 {
        pixel + self.edge.map_or(DVec2::ZERO, |edge| Plane::tie_break(pixel + edge))
    }
}

impl Reader<'_, '_> {
    /// Draws a tile into the box with this top left corner and size, and turns both by `degrees`.
    pub(super) fn stamp(
        &mut self,
        tile: &Tile,
        gid: Gid,
        [corner, size]: [DVec2; 2],
        degrees: f64,
        leaf: &Leaf<'_>,
    ) -> Stamp {
        let (mut flip, own_degrees) = gid.pose(self.grid.is_hexagonal());
        let style = tile.style;
        if tile.has_uneven_frames && (style.keeps_aspect || style.offset != DVec2::ZERO) {
            self.import.builder.unsupported(leaf.element.problem(format!(
                "{leaf}: an animation whose frames differ in size, in a tileset with an offset or \
                 \"preserve-aspect-fit\","
            )));
        }

        let scale = size / tile.shown_size;
        let scale = if style.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale };
        let (mut center, mut drawn) =
            (corner + size / 2.0 + style.offset * scale, tile.shown_size * scale);
        if flip.transpose {
            // The transposed box keeps its bottom left for a tile, whose box stands on that corner.
            center += (size.y - size.x) / 2.0;
            drawn = drawn.yx();
        }
        flip.x ^= drawn.x < 0.0;
        flip.y ^= drawn.y < 0.0;
        let drawn = drawn.abs();

        // Its own turn is about its centre, and a quad has only one turn, about its position.
        let corner = turned(center, -own_degrees) - drawn / 2.0;
        let turn = Turn::new(degrees + own_degrees);
        let edge = (turn.degrees % 90.0 == 0.0)
            .then(|| turned(corner, turn.degrees).min(turned(corner + drawn, turn.degrees)));
        let look = Look { art: tile.art, flip, tint: Color::WHITE };
        Stamp { look, corner, size: drawn, turn, edge }
    }
}

fn turned(point: DVec2, degrees: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    DVec2::new(point.x * cos - point.y * sin, point.x * sin + point.y * cos)
}
