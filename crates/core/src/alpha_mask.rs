//! A texture's alpha mask: which texels are clear and which are opaque, a bit to a texel.
//!
//! The built-in renderer reads it a block at a time, to learn where a sprite shows and what it
//! hides without reading a texel.

use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};

/// A block's width, which is the number of pixels in a SIMD vector.
pub const LANES: usize = 16;
/// A block's height.
pub const ROWS: usize = 32;

/// The bits are kept in strips [`LANES`] wide, with a word for each row. Clear strips and rows
/// surround them, so that a block may overhang any edge.
pub struct AlphaMask {
    /// For each strip, the texels that are not clear and then those that are opaque.
    words: Vec<u16>,
    strip_length: u32,
    /// Whether every texel is clear or opaque, as in most pixel art.
    pub(crate) is_cutout: bool,
}

/// A row of blocks in an [`AlphaMask`].
pub struct Blocks<'a> {
    words: &'a [u16],
    strip_length: u32,
    /// The index of the next block's first word, and the step to the one after. A step to the left
    /// wraps around.
    start: u32,
    step: u32,
    /// How many bits into its left strip each block starts.
    shift: u32,
}

impl AlphaMask {
    /// The mask of premultiplied texels, which [`LANES`] more of any value must follow.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, size: [u32; 2], texels: &[u32]) -> Self {
        let [width, height] = size.map(|side| side as usize);
        let (strips, strip_length) = (width.div_ceil(LANES), height + 2 * ROWS);
        let mut words = vec![0; 2 * (strips + 2) * strip_length];
        let mut is_cutout = true;
        for y in 0..height {
            for strip in 0..strips {
                let run = u32x16::from_slice(simd, &texels[y * width + strip * LANES..][..LANES]);
                let inside = u16::MAX >> ((strip + 1) * LANES).saturating_sub(width);
                let index = 2 * (strip + 1) * strip_length + ROWS + y;
                words[index] = !run.simd_eq(0).to_bitmask() as u16 & inside;
                words[index + strip_length] = run.simd_gt(0xfeff_ffff).to_bitmask() as u16 & inside;
                is_cutout &= words[index] == words[index + strip_length];
            }
        }
        Self { words, strip_length: strip_length as u32, is_cutout }
    }

    /// The blocks from the one at `corner`, each `step` texels on: [`LANES`] to the left or right.
    #[inline(always)]
    pub fn blocks(&self, [x, y]: [i32; 2], step: i32) -> Blocks<'_> {
        let (x, y) = ((x + LANES as i32) as u32, (y + ROWS as i32) as u32);
        let (strip_length, lanes) = (self.strip_length, LANES as u32);
        Blocks {
            words: &self.words,
            strip_length,
            start: x / lanes * 2 * strip_length + y,
            step: (step.signum() * 2 * strip_length as i32) as u32,
            shift: x % lanes,
        }
    }
}

impl Blocks<'_> {
    /// Which texels of the next block are not clear, and which are opaque. It must touch the texture.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> [u16x32<S>; 2] {
        let start = self.start;
        self.start = start.wrapping_add(self.step);
        [self.block(simd, start), self.block(simd, start + self.strip_length)]
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, start: u32) -> u16x32<S> {
        let (left, right) = (start as usize, (start + 2 * self.strip_length) as usize);
        let left = u16x32::from_slice(simd, &self.words[left..left + ROWS]);
        let right = u16x32::from_slice(simd, &self.words[right..right + ROWS]);
        // Multiply to shift left, because a shift by all 16 bits must give 0.
        (left >> self.shift) | (right * (0x1_0000_u32 >> self.shift) as u16)
    }
}
