//! Why a pixel has its colour: the quads that cover it, and what each leaves there.

use super::draw_list::Paint;
use super::reference;
use super::renderer::Renderer;
use laige_core::color::Color;
use laige_core::error::{Error, Result};
use laige_frame::PlainFrame;
use laige_frame::quad::PlainQuad;
use laige_frame::recorded::ListedDraw;
use laige_frame::surface::Surface;

/// A quad that covers a pixel.
#[derive(Clone, Copy)]
pub struct PlainHit<'a> {
    pub quad: PlainQuad<'a>,
    /// The texel that it shows there, counted from its frame's top left.
    pub texel: [u32; 2],
    /// That texel's colour, before any tint.
    pub source: Color,
    /// The pixel's colour once the quad is drawn.
    pub color: Color,
}

/// The quads that cover a pixel of the view, back to front, even those that are clear there.
pub fn quads_at(frame: &PlainFrame, pixel: [u32; 2]) -> Result<Vec<PlainHit<'_>>> {
    let ([x, y], [width, height]) = (pixel, frame.view.size);
    if x >= width || y >= height {
        let message = format!("pixel {x},{y} is outside the view, which is {width}×{height}");
        return Err(Error::in_file(&frame.names.path, message));
    }
    if let Some(tick) = &frame.recorded {
        let entries = Vec::from_iter(frame.quads().zip(&tick.draws));
        let (mut renderer, mut hits) = (Renderer::cpu(), Vec::new());
        recorded_hits(&mut renderer, &entries, pixel, tick.background, &mut hits)?;
        return Ok(hits);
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

/// Adds the draws that cover a pixel of one target, which has the bytes `color` before them. Each
/// comes after the draws that made its texel, whose colours are those of their own target.
fn recorded_hits<'a>(
    renderer: &mut Renderer,
    mut entries: &[(PlainQuad<'a>, &ListedDraw)],
    pixel: [u32; 2],
    mut color: Color,
    hits: &mut Vec<PlainHit<'a>>,
) -> Result<()> {
    // An entry follows those that are nested in it, so they are told apart from the end.
    let mut own = Vec::new();
    while let Some((&(quad, listed), before)) = entries.split_last() {
        let (rest, nested) = before.split_at(before.len() - listed.nested);
        own.push((quad, listed, nested));
        entries = rest;
    }
    for (quad, ListedDraw { draw, target, .. }, nested) in own.into_iter().rev() {
        let Some(texel) = reference::recorded_texel_at(draw, pixel) else { continue };
        if !nested.is_empty() {
            let mut bottom: &Surface = &draw.source;
            while let Some(pass) = bottom.pass() {
                bottom = &pass.base;
            }
            let start = Color(renderer.flatten(bottom)?.texel(draw.src, texel).0);
            let within = [draw.src.x + texel[0], draw.src.y + texel[1]];
            recorded_hits(renderer, nested, within, start, hits)?;
        }
        let source = Color(renderer.source_of(draw)?.texel(draw.src, texel).0);
        color = reference::blend_recorded(color, draw, source);
        if target.is_none() {
            // The screen shows its colours whatever its alpha is.
            color.0[3] = 255;
        }
        hits.push(PlainHit { quad, texel, source, color });
    }
    Ok(())
}
