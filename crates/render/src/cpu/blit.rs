//! Frames that are drawn at their own size, a texel to a pixel.
//!
//! The texture's alpha mask tells which pixels such a frame shows on and which it hides, for a whole
//! column of the band at once. No texel is read until the band is finished, and then only the rows
//! that show.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use glam::IVec2;
use laige_core::alpha_mask::{LANES, ROWS};
use laige_core::flip::Flip;
use laige_engine::Blend;

use super::band::Band;
use super::block::Block;
use super::sampler::Sampler;
use super::walk::Walk;
use crate::paint::Paint;

/// A frame to draw at its own size.
#[derive(Clone, Copy)]
pub(super) struct Blit {
    pub(super) sampler: u32,
    /// The pixel that its top left lies on.
    pub(super) corner: IVec2,
}

/// Draws the part of a blit that `walk` goes through.
#[inline(always)]
pub(super) fn draw<S: Simd>(
    simd: S,
    sampler: &Sampler<'_>,
    blit: Blit,
    walk: &Walk,
    band: &mut Band,
) {
    let Paint { frame, flip, blend, .. } = sampler.paint;
    // The frame's texel at the top left of the first block, and the way to the next block.
    let mut texel =
        IVec2::new((walk.columns.start * LANES) as i32, band.rows.start as i32) - blit.corner;
    let mut step = LANES as i32;
    if flip.x {
        (texel.x, step) = (frame.width as i32 - LANES as i32 - texel.x, -step);
    }
    let mut top_row = texel.y;
    if flip.y {
        texel.y = frame.height as i32 - ROWS as i32 - texel.y;
        top_row = texel.y + ROWS as i32 - 1;
    }
    let first = Block { sampler: blit.sampler, start: sampler.index_of(texel.x, top_row), rows: 0 };
    let (none, all) = (u16x32::splat(simd, 0), u16x32::splat(simd, !0));
    let corner = [frame.x as i32 + texel.x, frame.y as i32 + texel.y];
    let mut masks = sampler.texture.alpha_mask(simd).blocks(corner, step);
    if sampler.hides_as_stored {
        return band.put_blocks(
            simd,
            walk.span(),
            first,
            step,
            #[inline(always)]
            || masks.next(simd),
        );
    }
    band.put_blocks(
        simd,
        walk.span(),
        first,
        step,
        #[inline(always)]
        || {
            let [not_clear, opaque] = masks.next(simd);
            match blend {
                Blend::Alpha if sampler.paint.tint.0[3] == 255 => {
                    [flipped(not_clear, flip), flipped(opaque, flip)]
                }

                // These two change a pixel even where the texel is clear.
                Blend::Modulate => [all, none],
                Blend::Replace => [all, all],
                _ => [flipped(not_clear, flip), none],
            }
        },
    );
}

#[inline(always)]
fn flipped<S: Simd>(bits: u16x32<S>, flip: Flip) -> u16x32<S> {
    let bits = if flip.x { bits.reverse_bits() } else { bits };
    if flip.y { bits.reverse() } else { bits }
}
