//! Which of a texture's texels are clear and which opaque, a bit to a texel.

use std::sync::{Arc, OnceLock};

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::band::{LANES, ROWS};
use crate::base::texture::Texture;

#[derive(Clone, Copy)]
pub(super) enum Plane {
    /// The texels that are not clear.
    Inked,
    Opaque,
}

/// Bits laid out as a band's open pixels are: in strips [`LANES`] wide, with a word for each row.
/// Clear strips and rows surround them, so that a block may overhang any edge.
pub(super) struct Ink {
    /// By [`Plane`].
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

    /// The bits of the [`LANES`] × [`ROWS`] texels from (x, y) on. At least one must be within the
    /// texture.
    #[inline(always)]
    pub(super) fn block<S: Simd>(&self, simd: S, plane: Plane, [x, y]: [i32; 2]) -> u16x32<S> {
        let (x, y) = ((x + LANES as i32) as u32 as usize, (y + ROWS as i32) as u32 as usize);
        let (start, shift) = (x / LANES * self.strip_length + y, (x % LANES) as u32);
        let words = &self.planes[plane as usize];
        let left = u16x32::from_slice(simd, &words[start..][..ROWS]);
        let right = u16x32::from_slice(simd, &words[start + self.strip_length..][..ROWS]);
        left >> shift | right << 1 << (15 - shift)
    }
}

/// A texture, and its ink once that has been asked for.
pub(super) struct LazyInk {
    pub(super) texture: Arc<Texture>,
    ink: OnceLock<Ink>,
}

impl LazyInk {
    /// Makes `inks` those of these textures, unless they already are.
    pub(super) fn hold(inks: &mut Vec<Self>, textures: &[Arc<Texture>]) {
        if !inks.iter().map(|held| Arc::as_ptr(&held.texture)).eq(textures.iter().map(Arc::as_ptr))
        {
            let lazy =
                |texture: &Arc<Texture>| Self { texture: texture.clone(), ink: OnceLock::new() };
            *inks = textures.iter().map(lazy).collect();
        }
    }

    #[inline(always)]
    pub(super) fn get(&self) -> &Ink {
        self.ink.get_or_init(|| Ink::of(&self.texture))
    }
}
