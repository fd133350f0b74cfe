//! Frames that are drawn at their own size, a texel to a pixel.
//!
//! The texture's alpha mask tells which pixels such a frame shows on and which it hides, for a whole
//! column of the band at once. No texel is read until the band is finished, and then only the rows
//! that show.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32};
use glam::{I64Vec2, IVec2};

use super::band::Band;
use super::bits::rows_of;
use super::block::Block;
use super::sampler::Sampler;
use super::walk::Walk;
use crate::base::alpha_mask::{LANES, ROWS};
use crate::base::flip::Flip;
use crate::base::geometry::{PIXEL, first_pixel_from};
use crate::engine::Blend;
use crate::render::draw_list::{DrawQuad, Paint};

/// A frame to draw at its own size.
#[derive(Clone, Copy)]
pub(super) struct Blit {
    pub(super) sampler: u32,
    /// The pixel that its top left lies on.
    pub(super) corner: IVec2,
}

impl Blit {
    /// `None` unless the quad is its frame's own size, and upright.
    #[inline(always)]
    pub(super) fn of(quad: &DrawQuad, paint: &Paint) -> Option<Self> {
        let (corners, size) =
            (quad.corners(), I64Vec2::from(paint.frame.size().map(i64::from)) * PIXEL);
        if (corners.a, corners.b) != (size.with_y(0), size.with_x(0)) || paint.flip.transpose {
            return None;
        }
        Some(Self { sampler: quad.paint, corner: first_pixel_from(corners.origin).as_ivec2() })
    }
}

/// Draws the part of a blit that `walk` goes through.
#[inline(always)]
pub(super) fn draw<S: Simd, const FRONT_FIRST: bool>(
    simd: S,
    sampler: &Sampler<'_>,
    blit: Blit,
    walk: Walk,
    band: &mut Band,
) {
    let Paint { frame, flip, tint, blend, .. } = sampler.paint;
    // Modulating and replacing change a pixel even where the texel is clear.
    let skips_clear = matches!(blend, Blend::Alpha | Blend::Additive);
    let mask = skips_clear.then(|| sampler.texture.alpha_mask(simd));
    let top = band.rows.start as i32 - blit.corner.y;
    let y = if flip.y { frame.height as i32 - ROWS as i32 - top } else { top };

    let none = u16x32::splat(simd, 0);
    let in_rows = mask16x32::from_bitmask(simd, walk.rows.into()).select(!none, none);
    let hides = blend == Blend::Alpha && tint.0[3] == 255;
    for column in walk.columns.clone() {
        let x = (column * LANES) as i32 - blit.corner.x;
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
        let block = Block { sampler: blit.sampler, rows, x: x as i16, y: y as i16 };
        band.put_block::<S, FRONT_FIRST>(simd, sampler, column, block, [shown, opaque]);
    }
}

#[inline(always)]
fn flipped<S: Simd>(bits: u16x32<S>, flip: Flip) -> u16x32<S> {
    let bits = if flip.x { bits.reverse_bits() } else { bits };
    if flip.y { bits.reverse() } else { bits }
}
