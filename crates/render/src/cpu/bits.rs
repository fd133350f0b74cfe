//! Sets of rows and lanes, as the bits of a word.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x32, u16x32};

/// A bit for each row that has any of its lanes set.
#[inline(always)]
pub(super) fn rows_of<S: Simd>(simd: S, lanes: u16x32<S>) -> u32 {
    !bits_of(simd, lanes.simd_eq(0))
}

/// A mask's bits. On AVX2 its own `to_bitmask` takes two `pext`, which AMD's processors before
/// Zen 3 run in microcode: that doubles the time of a crowded frame.
#[inline(always)]
pub(super) fn bits_of<S: Simd>(simd: S, mask: mask16x32<S>) -> u32 {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let is_avx2 = matches!(simd.level(), fearless_simd::Level::Avx2(_));
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let is_avx2 = false;
    if is_avx2 {
        let (low, high) = simd.split_mask16x32(mask);
        return simd.narrow_mask16x16(low, high).to_bitmask() as u32;
    }
    mask.to_bitmask() as u32
}

/// The places of a word's set bits, lowest first.
pub(super) struct Bits(pub(super) u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}
