//! Which quads cover each pixel.

use std::sync::Arc;

use glam::I64Vec2;
use laige_core::error::Result;
use laige_core::geometry::{Corners, PixelRect};
use laige_core::texture::Texture;
use laige_engine::Blend;
use laige_frame::Frame;
use laige_frame::quad::Quad;
use rayon::prelude::*;

use super::canvas::{Canvas, Rgb, dyed};
use crate::paint::Paint;
use crate::reference::texel_at;
use crate::renderer::Renderer;

const BAND_ROWS: usize = 32;

/// What covers one pixel.
#[derive(Clone, Copy, Default)]
pub(super) struct Cover {
    pub(super) count: u32,
    /// The index of the last quad that is at least half opaque here, or else of the last that is not
    /// clear.
    pub(super) front: Option<u32>,
}

/// The counts of all pixels together.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) sum: u64,
    pub(super) most: u32,
}

/// Dyes each pixel of a canvas by what covers it. Only a band of rows for each thread is held at once.
pub(super) fn dye(
    canvas: &mut Canvas,
    frame: &Frame,
    quads: &[Quad<'_>],
    color: &(dyn Fn(Cover) -> Rgb + Sync),
) -> Result<Totals> {
    frame.require_images()?;
    let (width, shapes) = (canvas.size[0] as usize, shapes(frame, quads)?);
    let bands = canvas.pixels.par_chunks_mut(width * BAND_ROWS).enumerate();
    let totals = bands.map(|(band, pixels)| {
        let (top, mut covers) = (band * BAND_ROWS, vec![Cover::default(); pixels.len()]);
        let min = I64Vec2::new(0, top as i64);
        let max = I64Vec2::new(width as i64, (top + BAND_ROWS) as i64);
        for shape in &shapes {
            let Some(area) = shape.pixels.within(min, max) else { continue };
            for y in area.corner.y..area.end().y {
                for x in area.corner.x..area.end().x {
                    shape.cover([x, y], &mut covers[(y as usize - top) * width + x as usize]);
                }
            }
        }
        let mut totals = Totals::default();
        for (pixel, cover) in pixels.iter_mut().zip(covers) {
            *pixel = dyed(*pixel, color(cover));
            totals.sum += u64::from(cover.count);
            totals.most = totals.most.max(cover.count);
        }
        totals
    });
    Ok(totals
        .reduce(Totals::default, |a, b| Totals { sum: a.sum + b.sum, most: a.most.max(b.most) }))
}

/// A quad, with what is needed to tell how opaque it is at a pixel.
struct Shape {
    index: u32,
    corners: Corners,
    pixels: PixelRect,
    paint: Paint,
    /// A render target has none, since the draws within it are the ones that show.
    texture: Option<Arc<Texture>>,
}

fn shapes(frame: &Frame, quads: &[Quad<'_>]) -> Result<Vec<Shape>> {
    let (mut renderer, mut shapes) = (Renderer::cpu(), Vec::new());
    for (quad, index) in quads.iter().zip(0..) {
        let Some(pixels) = quad.pixels() else { continue };
        let is_target = quad.listed.is_some_and(|listed| listed.nested > 0);
        let texture = if is_target { None } else { Some(renderer.texture_of(frame, *quad)?) };
        let (corners, paint) = (quad.corners(), Paint::of(quad.style));
        shapes.push(Shape { index, corners, pixels, paint, texture });
    }
    Ok(shapes)
}

impl Shape {
    fn cover(&self, place: [u32; 2], pixel: &mut Cover) {
        let Some(texel) = texel_at(self.corners, &self.paint, place) else { return };
        pixel.count += 1;
        let alpha = match (&self.texture, self.paint.blend) {
            (None, _) => 0,
            (_, Blend::Replace) => 255,
            (Some(texture), _) => {
                texture.texel(self.paint.frame, texel).tinted(self.paint.tint).0[3]
            }
        };
        if alpha >= 128 || (alpha > 0 && pixel.front.is_none()) {
            pixel.front = Some(self.index);
        }
    }
}
