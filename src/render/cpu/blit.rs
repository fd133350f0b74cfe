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
use super::ink::Ink;
use super::source::Source;
use super::walk::{Bits, Walk};
use crate::engine::Blend;
use crate::render::draw_list::{DrawList, DrawQuad, Paint, PixelBox};
use crate::scene::view::PIXEL;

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
    list: &DrawList,
    ink: &Ink,
    quad: &DrawQuad,
    area: PixelBox,
    walk: Walk,
    band: &mut Band,
) {
    let paint = &list.paints[quad.paint as usize];
    let Paint { frame, flip, .. } = *paint;
    // The quad's pixel at the box's left edge, in the band's first row.
    let corner = (area.first_centre() - quad.corners().origin) >> 8_i64;
    let (left, top) = (corner.x as i32, corner.y as i32 - walk.top() as i32);
    let y = if flip.y { frame.height as i32 - ROWS as i32 - top } else { top };

    let none = u16x32::splat(simd, 0);
    let in_rows = mask16x32::from_bitmask(simd, walk.rows.into()).select(!none, none);
    let hides = if paint.blend == Blend::Alpha && paint.tint.0[3] == 255 { u16::MAX } else { 0 };
    for column in walk.columns.clone() {
        let x = left + walk.x(column) as i32;
        let x = if flip.x { frame.width as i32 - LANES as i32 - x } else { x };
        let [mut inked, mut opaque] = ink.block(simd, [frame.x as i32 + x, frame.y as i32 + y]);
        if flip.x {
            (inked, opaque) = (inked.reverse_bits(), opaque.reverse_bits());
        }
        if flip.y {
            (inked, opaque) = (inked.reverse(), opaque.reverse());
        }
        let block = Block { paint: quad.paint, x: x as i16, y: y as i16 };
        let pixels = [inked & in_rows & walk.lanes(column), opaque & hides];
        band.put_block::<S, FRONT_FIRST>(simd, list, column, block, pixels);
    }
}

/// The [`LANES`] × [`ROWS`] texels from (x, y) in a frame, which they may overhang.
#[derive(Clone, Copy)]
pub(super) struct Block {
    paint: u32,
    x: i16,
    y: i16,
}

impl Block {
    /// Blends it, flipped as its paint says, on the `shown` lanes of each row.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(
        self,
        simd: S,
        list: &DrawList,
        shown: &[u16; ROWS],
        pixels: &mut Pixels,
    ) {
        let source = Source::new(list, self.paint);
        let (Paint { flip, tint, blend, .. }, stride) = (*source.paint, source.stride as isize);
        let (first, step) = if flip.y { (ROWS as isize - 1, -stride) } else { (0, stride) };
        let start = (isize::from(self.y) + first) * stride + isize::from(self.x);
        for row in Bits(rows_of(simd, u16x32::load_array_ref(simd, shown))) {
            let texels = source.run(simd, start + row as isize * step);
            let texels = if flip.x { texels.reverse() } else { texels };
            let texels = masked(simd, tinted(simd, texels, tint.to_bits()), shown[row]);
            let below = u32x16::load_array_ref(simd, &pixels[row]);
            blended(texels, below, blend).store_array(&mut pixels[row]);
        }
    }
}
