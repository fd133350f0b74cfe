//! Why a pixel has its colour.

use crate::error::{Error, Result};
use crate::render::draw_list::{Paint, require_images};
use crate::render::reference;
use crate::scene::frame::Frame;
use crate::scene::quad::Quad;

/// A quad that covers a pixel. Colours are RGBA, not premultiplied.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The quad.
    pub quad: Quad<'a>,
    /// The texel that it shows there, counted from its frame's top left.
    pub texel: [u32; 2],
    /// That texel's colour, before any tint.
    pub source: [u8; 4],
    /// The pixel's colour once the quad is drawn.
    pub color: [u8; 4],
}

impl Frame<'_> {
    /// The colour of a pixel that no quad covers: RGBA, not premultiplied.
    pub fn background(&self) -> [u8; 4] {
        self.scene.view.background.premultiplied().straight().0
    }

    /// The quads that cover a pixel of the view, back to front, even those that are clear there.
    pub fn inspect(&self, pixel: [u32; 2]) -> Result<Vec<Hit<'_>>> {
        let (scene, [x, y]) = (self.scene, pixel);
        let [width, height] = scene.size();
        if x >= width || y >= height {
            let message = format!("pixel {x},{y} is outside the view, which is {width}×{height}");
            return Err(Error::in_file(&scene.path, message));
        }
        require_images(scene)?;
        self.check()?;
        let mut below = scene.view.background.premultiplied();
        let hits = self.quads().filter(Quad::is_visible).filter_map(|quad| {
            let paint = Paint::of(quad.style);
            let texel = reference::texel_at(quad.corners(), &paint, pixel)?;
            let texture = &scene.textures[paint.texture as usize];
            below = reference::blend(below, texture, &paint, texel);
            let source = texture.texel(paint.frame, texel).straight().0;
            Some(Hit { quad, texel, source, color: below.straight().0 })
        });
        Ok(hits.collect())
    }
}
