//! A texture's alpha mask: which texels are clear and which are opaque, a bit to a texel.
//!
//! The built-in renderer reads it a block at a time, to learn where a sprite shows and what it
//! hides without reading a texel.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};

/// A block's width, which is the number of pixels in a SIMD vector.
pub(crate) const LANES: usize = 16;
/// A block's height.
pub(crate) const ROWS: usize = 32;

/// The bits are kept in strips [`LANES`] wide, with a word for each row. Clear strips and rows
/// surround them, so that a block may overhang any edge.
pub(crate) struct AlphaMask {
    not_clear: Vec<u16>,
    opaque: Vec<u16>,
    strip_length: usize,
}

impl AlphaMask {
    /// The mask of premultiplied texels, which [`LANES`] more of any value must follow.
    #[inline(always)]
    pub(super) fn of<S: Simd>(simd: S, size: [u32; 2], texels: &[u32]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let (strips, strip_length) = (width.div_ceil(LANES), height + 2 * ROWS);
        let mut not_clear = vec![0; (strips + 2) * strip_length];
        let mut opaque = not_clear.clone();
        for y in 0..height {
            for strip in 0..strips {
                let run = u32x16::from_slice(simd, &texels[y * width + strip * LANES..][..LANES]);
                let inside = u16::MAX >> ((strip + 1) * LANES).saturating_sub(width);
                let index = (strip + 1) * strip_length + ROWS + y;
                not_clear[index] = !run.simd_eq(0).to_bitmask() as u16 & inside;
                opaque[index] = run.simd_gt(0xfeff_ffff).to_bitmask() as u16 & inside;
            }
        }
        Self { not_clear, opaque, strip_length }
    }

    /// Which texels of the block at `corner` are not clear. The block must touch the texture.
    #[inline(always)]
    pub(crate) fn not_clear<S: Simd>(&self, simd: S, corner: [i32; 2]) -> u16x32<S> {
        self.block(simd, &self.not_clear, corner)
    }

    /// Which texels of the block at `corner` are opaque. The block must touch the texture.
    #[inline(always)]
    pub(crate) fn opaque<S: Simd>(&self, simd: S, corner: [i32; 2]) -> u16x32<S> {
        self.block(simd, &self.opaque, corner)
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, words: &[u16], [x, y]: [i32; 2]) -> u16x32<S> {
        let (x, y) = ((x + LANES as i32) as u32 as usize, (y + ROWS as i32) as u32 as usize);
        let (start, shift) = (x / LANES * self.strip_length + y, (x % LANES) as u32);
        let left = u16x32::from_slice(simd, &words[start..][..ROWS]);
        let right = u16x32::from_slice(simd, &words[start + self.strip_length..][..ROWS]);
        left >> shift | right << 1 << (15 - shift)
    }
}
