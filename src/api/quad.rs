//! The public view of one quad.

use std::fmt;

use laige_core::geometry::Corners;
use laige_engine::{Blend, DepthKey, Uv, WorldPos};
use laige_frame::view::Space;

/// One quad of a [`Frame`](crate::Frame).
#[derive(Clone, Copy)]
pub struct Quad<'a>(pub(super) laige_frame::quad::Quad<'a>);

impl<'a> Quad<'a> {
    /// Its id, such as `ground/3,4` or `actors/hero`: the same at every tick, and unique in a frame.
    pub fn id(&self) -> impl fmt::Display + use<'a> {
        self.0.id()
    }

    /// Its layer's name.
    pub fn layer(&self) -> &'a str {
        &self.0.layer().name
    }

    /// Its depth key.
    pub fn key(&self) -> DepthKey {
        self.0.instance.key
    }

    /// Whether its layer is in screen space, where the camera does not apply.
    pub fn is_in_screen_space(&self) -> bool {
        self.0.style.outline.space() == Space::Screen
    }

    /// Its position, after parallax: in cells, or in screen space in pixels.
    pub fn position(&self) -> WorldPos {
        self.0.instance.position
    }

    /// Its height, in steps.
    pub fn height(&self) -> i32 {
        self.0.instance.height
    }

    /// Its sheet's name.
    pub fn sheet(&self) -> &'a str {
        &self.0.sheet().name
    }

    /// The frame of the sheet that it shows.
    pub fn frame(&self) -> u64 {
        self.0.style.frame
    }

    /// That frame's place in the sheet.
    pub fn uv(&self) -> Uv {
        self.0.style.region.uv
    }

    /// That frame's x, y, width and height, in texels.
    pub fn texels(&self) -> [u32; 4] {
        self.0.style.region.rect.to_array()
    }

    /// The name of its sheet's atlas.
    pub fn atlas(&self) -> &'a str {
        self.0.atlas()
    }

    /// Its layer's material.
    pub fn material(&self) -> u32 {
        self.0.style.group.material
    }

    /// Its layer's blend mode.
    pub fn blend(&self) -> Blend {
        self.0.style.group.blend
    }

    /// Its own tint times its layer's: RGBA, not premultiplied.
    pub fn tint(&self) -> [u8; 4] {
        self.0.style.tint.0
    }

    /// Its top left corner, its top edge and its left edge on the screen, in 1/256 pixels.
    pub fn screen(&self) -> [[i64; 2]; 3] {
        let Corners { origin, a, b } = self.0.corners();
        [origin, a, b].map(Into::into)
    }

    /// Whether its bounding box overlaps the view.
    pub fn is_visible(&self) -> bool {
        self.0.is_visible()
    }
}

impl fmt::Debug for Quad<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quad({} {})", self.id(), self.key())
    }
}
