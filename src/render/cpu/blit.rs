//! Frames that are drawn at their own size, a texel to a pixel.
//!
//! The texture's alpha mask tells which pixels such a frame shows on and which it hides, for a whole
//! column of the band at once. No texel is read until the band is finished, and then only the rows
//! that show.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32};
use glam::I64Vec2;

use super::band::Band;
use super::bits::rows_of;
use super::block::Block;
use super::sampler::Sampler;
use super::walk::Walk;
use crate::base::alpha_mask::{LANES, ROWS};
use crate::base::flip::Flip;
use crate::base::geometry::PIXEL;
use crate::engine::Blend;
use crate::render::draw_list::{DrawQuad, Paint, PixelBox};

/// Whether a quad is its frame's own size, and upright.
#[inline(always)]
pub(super) fn is_own_size(quad: &DrawQuad, paint: &Paint) -> bool {
    let (corners, size) =
        (quad.corners(), I64Vec2::from(paint.frame.size().map(i64::from)) * PIXEL);
    (corners.a, corners.b) == (size.with_y(0), size.with_x(0)) && !paint.flip.transpose
}

/// Draws the part `area` of a quad that is its frame's own size.
#[inline(always)]
pub(super) fn draw<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    sampler: &Sampler<'_>,
    quad: &DrawQuad,
    area: PixelBox,
    walk: Walk,
    band: &mut Band,
) {
    let Paint { frame, flip, tint, blend, .. } = sampler.paint;
    // Modulating and replacing change a pixel even where the texel is clear.
    let skips_clear = matches!(blend, Blend::Alpha | Blend::Additive);
    let mask = skips_clear.then(|| sampler.texture.alpha_mask(simd));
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
        let mut shown = band.open(simd, column) & in_rows & walk.lanes(column);
        let mut opaque = if blend == Blend::Replace { !none } else { none };
        if let Some(mask) = mask {
            shown &= flipped(mask.not_clear(simd, place), flip);
            if hides {
                opaque = flipped(mask.opaque(simd, place), flip);
            }
        }
        let rows = rows_of(simd, shown);
        let block = Block { paint: quad.paint, rows, x: x as i16, y: y as i16 };
        band.put_block::<S, FRONT_FIRST>(simd, sampler, column, block, [shown, opaque]);
    }
}

#[inline(always)]
fn flipped<S: Simd>(bits: u16x32<S>, flip: Flip) -> u16x32<S> {
    let bits = if flip.x { bits.reverse_bits() } else { bits };
    if flip.y { bits.reverse() } else { bits }
}
