//! A block of a frame that is drawn at its own size, and blending it into a column of a band.

use fearless_simd::prelude::*;
use laige_core::alpha_mask::{LANES, ROWS};
use laige_engine::Blend;

use super::bits::Bits;
use super::blend::{blend_lanes, tinted};
use super::sampler::Sampler;
use crate::paint::Paint;

pub(super) type Pixels = [[u32; LANES]; ROWS];

/// The [`LANES`] × [`ROWS`] texels of a frame, which they may overhang.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) sampler: u32,
    /// A bit for each row that shows.
    pub(super) rows: u32,
    /// The leftmost texel of the row that is drawn on top, as [`Sampler::index_of`] gives it.
    pub(super) start: u32,
}

impl Block {
    /// Blends it, flipped as its paint says, on the `shown` lanes of each row.
    #[inline(always)]
    pub(super) fn blend<S: Simd>(
        self,
        simd: S,
        sampler: &Sampler<'_>,
        shown: &[u16; ROWS],
        pixels: &mut Pixels,
    ) {
        // Specialise the loop for sprites that are neither tinted nor mirrored, as most are.
        let Paint { flip, tint, blend, .. } = sampler.paint;
        match blend {
            // Every texel that shows is opaque.
            Blend::Alpha if sampler.is_plain && sampler.texture.is_known_cutout() => {
                self.blend_as(simd, sampler, (Blend::Replace, false, !0), shown, pixels)
            }
            Blend::Alpha if sampler.is_plain => {
                self.blend_as(simd, sampler, (Blend::Alpha, false, !0), shown, pixels)
            }
            Blend::Additive if sampler.is_plain => {
                self.blend_as(simd, sampler, (Blend::Additive, false, !0), shown, pixels)
            }
            _ => self.blend_as(simd, sampler, (blend, flip.x, tint.to_bits()), shown, pixels),
        }
    }

    #[inline(always)]
    fn blend_as<S: Simd>(
        self,
        simd: S,
        sampler: &Sampler<'_>,
        (blend, is_mirrored, tint): (Blend, bool, u32),
        shown: &[u16; ROWS],
        pixels: &mut Pixels,
    ) {
        // Copy the sampler, so that it stays in registers.
        let sampler = *sampler;
        let step =
            if sampler.paint.flip.y { sampler.stride.wrapping_neg() } else { sampler.stride };
        for row in Bits(self.rows) {
            let texels = sampler.run(simd, self.start.wrapping_add(step.wrapping_mul(row as u32)));
            let texels = if is_mirrored { texels.reverse() } else { texels };
            let texels = tinted(simd, texels, tint);
            blend_lanes(
                simd,
                texels,
                shown[row % ROWS],
                blend,
                (tint >> 24) as u8,
                &mut pixels[row % ROWS],
            );
        }
    }
}
