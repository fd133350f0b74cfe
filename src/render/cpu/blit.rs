//! Frames that are drawn at their own size, a texel to a pixel.
//!
//! The texture's [`Ink`] tells which pixels such a frame shows on and which it closes, for a whole
//! column of the band at once. No texel is read until the band is finished, and then only the rows
//! that show.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32, u32x16};
use glam::I64Vec2;

use super::band::{Band, LANES, Pixels, ROWS, rows_of};
use super::blend::{blended, masked, tinted};
use super::ink::Plane;
use super::source::Source;
use super::walk::{Bits, Walk};
use crate::base::flip::Flip;
use crate::base::geometry::PIXEL;
use crate::engine::Blend;
use crate::render::draw_list::{DrawQuad, Paint, PixelBox};

/// Whether a quad is its frame's own size, and upright.
#[inline(always)]
pub(super) fn suits(quad: &DrawQuad, paint: &Paint) -> bool {
    let (corners, size) =
        (quad.corners(), I64Vec2::from(paint.frame.size().map(i64::from)) * PIXEL);
    (corners.a, corners.b) == (size.with_y(0), size.with_x(0)) && !paint.flip.transpose
}

/// Draws the part `area` of a quad that [`suits`].
#[inline(always)]
pub(super) fn draw<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    source: &Source<'_>,
    quad: &DrawQuad,
    area: PixelBox,
    walk: Walk,
    band: &mut Band,
) {
    let (Paint { frame, flip, tint, blend, .. }, ink) = (source.paint, source.ink.get());
    // The quad's pixel at the box's left edge, in the band's first row.
    let corner = (area.first_centre() - quad.corners().origin) >> 8_i64;
    let (left, top) = (corner.x as i32, corner.y as i32 - walk.top() as i32);
    let y = if flip.y { frame.height as i32 - ROWS as i32 - top } else { top };

    let none = u16x32::splat(simd, 0);
    let in_rows = mask16x32::from_bitmask(simd, walk.rows.into()).select(!none, none);
    let hides = blend == Blend::Alpha && tint.0[3] == 255;
    for column in walk.columns.clone() {
        let x = left + walk.x(column) as i32;
        let x = if flip.x { frame.width as i32 - LANES as i32 - x } else { x };
        let place = [frame.x as i32 + x, frame.y as i32 + y];
        let inked = flipped(ink.block(simd, Plane::Inked, place), flip);
        let shown = band.open(simd, column) & inked & in_rows & walk.lanes(column);
        let rows = rows_of(simd, shown);
        let opaque =
            if hides { flipped(ink.block(simd, Plane::Opaque, place), flip) } else { none };
        let block = Block { paint: quad.paint, rows, x: x as i16, y: y as i16 };
        band.put_block::<S, FRONT_FIRST>(simd, source, column, block, [shown, opaque]);
    }
}

#[inline(always)]
fn flipped<S: Simd>(bits: u16x32<S>, flip: Flip) -> u16x32<S> {
    let bits = if flip.x { bits.reverse_bits() } else { bits };
    if flip.y { bits.reverse() } else { bits }
}

/// The [`LANES`] × [`ROWS`] texels from (x, y) in a frame, which they may overhang.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) paint: u32,
    /// A bit for each row that shows.
    pub(super) rows: u32,
    x: i16,
    y: i16,
}

impl Block {
    /// Blends it, flipped as its paint says, on the `shown` lanes of each row.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(
        self,
        simd: S,
        source: &Source<'_>,
        shown: &[u16; ROWS],
        pixels: &mut Pixels,
    ) {
        // Most sprites are neither tinted nor mirrored, and a loop that knows so is much shorter.
        let Paint { flip, tint, blend, .. } = source.paint;
        let is_plain = !flip.x && tint.to_bits() == !0;
        match blend {
            Blend::Alpha if is_plain => {
                self.blend_as(simd, *source, (Blend::Alpha, false, !0), shown, pixels)
            }
            Blend::Additive if is_plain => {
                self.blend_as(simd, *source, (Blend::Additive, false, !0), shown, pixels)
            }
            _ => self.blend_as(simd, *source, (blend, flip.x, tint.to_bits()), shown, pixels),
        }
    }

    #[inline(always)]
    fn blend_as<S: Simd>(
        self,
        simd: S,
        source: Source<'_>,
        (blend, is_mirrored, tint): (Blend, bool, u32),
        shown: &[u16; ROWS],
        pixels: &mut Pixels,
    ) {
        let stride = source.stride as isize;
        let (first, step) =
            if source.paint.flip.y { (ROWS as isize - 1, -stride) } else { (0, stride) };
        let start = (isize::from(self.y) + first) * stride + isize::from(self.x);
        for row in Bits(self.rows) {
            let texels = source.run(simd, start + row as isize * step);
            let texels = if is_mirrored { texels.reverse() } else { texels };
            let texels = masked(simd, tinted(simd, texels, tint), shown[row % ROWS]);
            let pixels = &mut pixels[row % ROWS];
            blended(texels, u32x16::load_array_ref(simd, pixels), blend).store_array(pixels);
        }
    }
}
