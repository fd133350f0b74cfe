//! A sheet's texels, as the renderers read them.

use std::fmt;

use crate::color::{Color, Premultiplied};
use crate::engine::layout::TexelRect;

/// Premultiplied texels, row by row, as [`Premultiplied::to_bits`] packs them.
pub(crate) struct Texture {
    size: [u32; 2],
    padded: Vec<u32>,
}

impl Texture {
    /// Clear texels before the first row and after the last, so that a whole vector can be loaded
    /// around any texel.
    pub(crate) const PADDING: usize = 16;

    /// A texture of the RGBA bytes, not premultiplied, that `fill` writes over a clear one.
    pub(crate) fn from_straight(
        size: [u32; 2],
        fill: impl FnOnce(&mut [[u8; 4]]) -> Result<(), String>,
    ) -> Result<Self, String> {
        let count = size[0] as usize * size[1] as usize;
        let mut padded: Vec<u32> = bytemuck::try_zeroed_vec(count + 2 * Self::PADDING)
            .map_err(|()| "there is not enough memory for its texels")?;
        let texels = &mut padded[Self::PADDING..][..count];
        fill(bytemuck::cast_slice_mut(texels))?;
        for texel in texels {
            *texel = Color(texel.to_ne_bytes()).premultiplied().to_bits();
        }
        Ok(Self { size, padded })
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The texels with [`Self::PADDING`] on either side.
    pub(crate) fn padded(&self) -> &[u32] {
        &self.padded
    }

    pub(crate) fn texels(&self) -> &[u32] {
        &self.padded[Self::PADDING..self.padded.len() - Self::PADDING]
    }

    /// The texel at `[x, y]` within a frame.
    pub(crate) fn texel(&self, frame: TexelRect, [x, y]: [u32; 2]) -> Premultiplied {
        let index = (frame.y + y) as usize * self.size[0] as usize + (frame.x + x) as usize;
        Premultiplied::from_bits(self.texels()[index])
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({}×{})", self.size[0], self.size[1])
    }
}
