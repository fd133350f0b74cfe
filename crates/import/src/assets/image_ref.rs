//! An image of a scene, known by its size before its texels are decoded.

use laige_core::texture::TexelRect;
use laige_engine::Uv;
use laige_frame::style::Region;

/// An image that will be among the scene's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageRef {
    pub(crate) texture: u32,
    pub(crate) size: [u32; 2],
}

impl ImageRef {
    pub(crate) fn whole(self) -> Region {
        self.region(TexelRect { x: 0, y: 0, width: self.size[0], height: self.size[1] })
    }

    /// A part of it, if that has texels and lies within it.
    pub(crate) fn part(self, rect: TexelRect) -> Option<Region> {
        if rect.fits(self.size) && !rect.size().contains(&0) {
            Some(self.region(rect))
        } else {
            None
        }
    }

    fn region(self, rect: TexelRect) -> Region {
        Region { texture: Some(self.texture), rect, uv: Uv::of(rect, self.size) }
    }
}
