//! Which of a texture's texels are clear and which opaque, a bit to a texel.

use std::sync::{Arc, OnceLock};

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::band::{LANES, ROWS};
use crate::texture::Texture;

/// Bits laid out as a band's open pixels are: in strips [`LANES`] wide, with a word for each row.
/// Clear strips and rows surround them, so that a block may overhang any edge.
pub(super) struct Ink {
    /// The texels that are not clear, and the opaque ones.
    planes: [Vec<u16>; 2],
    strip_length: usize,
}

impl Ink {
    fn of(texture: &Texture) -> Self {
        let [width, height] = texture.size().map(|side| side as usize);
        let strip_length = height + 2 * ROWS;
        let planes = [1, 0xff00_0000].map(|least: u32| {
            let mut words = vec![0; (width.div_ceil(LANES) + 2) * strip_length];
            for (y, row) in texture.texels().chunks_exact(width).enumerate() {
                for (strip, texels) in row.chunks(LANES).enumerate() {
                    words[(strip + 1) * strip_length + ROWS + y] = texels
                        .iter()
                        .rfold(0, |word, &texel| word << 1 | u16::from(texel >= least));
                }
            }
            words
        });
        Self { planes, strip_length }
    }

    /// Of the [`LANES`] × [`ROWS`] texels from (x, y) on, those that are not clear and those that
    /// are opaque. At least one must be within the texture.
    #[inline(always)]
    pub(super) fn block<S: Simd>(&self, simd: S, [x, y]: [i32; 2]) -> [u16x32<S>; 2] {
        let (x, y) = ((x + LANES as i32) as usize, (y + ROWS as i32) as usize);
        let (start, shift) = (x / LANES * self.strip_length + y, (x % LANES) as u32);
        let mut block = [u16x32::splat(simd, 0); 2];
        for (bits, plane) in block.iter_mut().zip(&self.planes) {
            let both = &plane[start..start + self.strip_length + ROWS];
            let left = u16x32::from_slice(simd, &both[..ROWS]);
            let right = u16x32::from_slice(simd, &both[both.len() - ROWS..]);
            *bits = left >> shift | right << 1 << (15 - shift);
        }
        block
    }
}

/// The ink of a scene's textures, each worked out when it is first asked for.
#[derive(Default)]
pub(super) struct Inks(Vec<(Arc<Texture>, OnceLock<Ink>)>);

impl Inks {
    /// Takes on these textures, keeping what it knows if they are the same ones as before.
    pub(super) fn hold(&mut self, textures: &[Arc<Texture>]) {
        if !self.0.iter().map(|(held, _)| Arc::as_ptr(held)).eq(textures.iter().map(Arc::as_ptr)) {
            self.0 = textures.iter().map(|texture| (texture.clone(), OnceLock::new())).collect();
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, texture: u32) -> &Ink {
        let (texture, ink) = &self.0[texture as usize];
        ink.get_or_init(|| Ink::of(texture))
    }
}
