//! What fills a quad: a rectangle of texels, a tint and a blend.

use laige_core::color::Premultiplied;
use laige_core::flip::Flip;
use laige_core::texture::TexelRect;
use laige_engine::Blend;
use laige_frame::style::Style;
use laige_frame::surface::PlacedQuad;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub texture: u32,
    pub frame: TexelRect,
    pub flip: Flip,
    /// What each texel is multiplied by. It is not premultiplied for `modulate` and `replace`.
    pub tint: Premultiplied,
    pub blend: Blend,
}

impl Paint {
    /// The paint of a style, in a frame that passes `Frame::require_images`.
    pub(crate) fn of(style: &Style) -> Self {
        Self {
            texture: style.region.texture.unwrap_or_default(),
            frame: style.region.rect,
            flip: style.flip,
            tint: style.tint.premultiplied(),
            blend: style.group.blend,
        }
    }

    /// The paint of a placed quad, whose texels have this index.
    pub(crate) fn of_draw(draw: &PlacedQuad, texture: u32) -> Self {
        let [r, g, b, a] = draw.tint.premultiplied().0;
        let tint = match draw.blend {
            // An additive placed quad leaves alpha as it is.
            Blend::Additive => [r, g, b, 0],
            Blend::Modulate | Blend::Replace => draw.tint.0,
            _ => [r, g, b, a],
        };
        let (frame, flip, blend) = (draw.src, draw.flip, draw.blend);
        Self { texture, frame, flip, tint: Premultiplied(tint), blend }
    }
}
