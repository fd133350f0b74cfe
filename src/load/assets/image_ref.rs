//! An image of a scene, known by its size before its texels are decoded.

use crate::base::texture::TexelRect;
use crate::frame::style::Region;

/// An image that will be among the scene's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::load) struct ImageRef {
    pub(in crate::load) texture: u32,
    pub(in crate::load) size: [u32; 2],
}

impl ImageRef {
    pub(in crate::load) fn whole(self) -> Region {
        self.region(TexelRect { x: 0, y: 0, width: self.size[0], height: self.size[1] })
    }

    /// A part of it, if that has texels and lies within it.
    pub(in crate::load) fn part(self, rect: TexelRect) -> Option<Region> {
        if rect.fits(self.size) && !rect.size().contains(&0) {
            Some(self.region(rect))
        } else {
            None
        }
    }

    fn region(self, rect: TexelRect) -> Region {
        Region { texture: Some(self.texture), rect, uv: rect.uv(self.size) }
    }
}
