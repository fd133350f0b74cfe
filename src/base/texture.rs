//! A sheet's texels, as the renderers read them.

use std::fmt;
use std::sync::Arc;

use super::color::{Color, Premultiplied};

/// The textures that a frame's quads refer to by index.
pub(crate) type Textures = Arc<[Arc<Texture>]>;

/// A rectangle of whole texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TexelRect {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl TexelRect {
    pub(crate) fn size(self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub(crate) fn to_array(self) -> [u32; 4] {
        [self.x, self.y, self.width, self.height]
    }

    pub(crate) fn fits(self, [width, height]: [u32; 2]) -> bool {
        self.x.saturating_add(self.width) <= width && self.y.saturating_add(self.height) <= height
    }
}

/// How an atlas stores a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    /// What is left of the frame after trimming, as it lies in the page.
    pub(crate) rect: TexelRect,
    /// Whether it lies there turned a quarter clockwise.
    pub(crate) turned: bool,
    /// Where its top left belongs in the untrimmed frame.
    pub(crate) offset: [u32; 2],
}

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

    /// Draws a packed frame over this texture, upright. The packing must fit both.
    pub(crate) fn unpack(&mut self, page: &Self, Packing { rect, turned, offset }: Packing) {
        for (x, y) in (0..rect.height).flat_map(|y| (0..rect.width).map(move |x| (x, y))) {
            let [column, row] = if turned { [y, rect.width - 1 - x] } else { [x, y] };
            let index = (offset[1] + row) * self.size[0] + offset[0] + column;
            self.padded[Self::PADDING + index as usize] = page.texel(rect, [x, y]).to_bits();
        }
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
