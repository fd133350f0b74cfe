//! Why a pixel has its colour: the quads that cover it, and what each leaves there.

use super::draw_list::Paint;
use super::reference;
use crate::base::color::Color;
use crate::base::error::{Error, Result};
use crate::frame::PlainFrame;
use crate::frame::quad::PlainQuad;

/// A quad that covers a pixel.
#[derive(Clone, Copy)]
pub(crate) struct PlainHit<'a> {
    pub(crate) quad: PlainQuad<'a>,
    /// The texel that it shows there, counted from its frame's top left.
    pub(crate) texel: [u32; 2],
    /// That texel's colour, before any tint.
    pub(crate) source: Color,
    /// The pixel's colour once the quad is drawn.
    pub(crate) color: Color,
}

/// The quads that cover a pixel of the view, back to front, even those that are clear there.
pub(crate) fn quads_at(frame: &PlainFrame, pixel: [u32; 2]) -> Result<Vec<PlainHit<'_>>> {
    let ([x, y], [width, height]) = (pixel, frame.view.size);
    if x >= width || y >= height {
        let message = format!("pixel {x},{y} is outside the view, which is {width}×{height}");
        return Err(Error::in_file(&frame.names.path, message));
    }
    frame.require_images()?;
    frame.check()?;
    let (mut color, mut hits) = (frame.view.background.premultiplied(), Vec::new());
    for quad in frame.quads().filter(PlainQuad::is_visible) {
        let paint = Paint::of(quad.style);
        let Some(texel) = reference::texel_at(quad.corners(), &paint, pixel) else { continue };
        let texture = &frame.textures[paint.texture as usize];
        color = reference::blend(color, texture, &paint, texel);
        let source = texture.texel(paint.frame, texel).straight();
        hits.push(PlainHit { quad, texel, source, color: color.straight() });
    }
    Ok(hits)
}
