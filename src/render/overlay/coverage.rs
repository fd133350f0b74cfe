//! Which quads cover each pixel.

use std::sync::Arc;

use glam::I64Vec2;
use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::geometry::{Corners, PIXEL, PixelRect};
use crate::base::texture::Texture;
use crate::engine::Blend;
use crate::frame::PlainFrame;
use crate::frame::quad::PlainQuad;
use crate::render::draw_list::Paint;
use crate::render::reference::texel_at;
use crate::render::renderer::Renderer;

const BAND_ROWS: usize = 32;

#[derive(Clone, Copy, Default)]
struct Pixel {
    count: u32,
    /// The last quad that is at least half opaque here, or else the last that is not clear.
    front: Option<u32>,
}

/// Row by row.
pub(super) struct Coverage(Vec<Pixel>);

impl Coverage {
    pub(super) fn of(frame: &PlainFrame, quads: &[PlainQuad<'_>]) -> Result<Self> {
        frame.require_images()?;
        let [width, height] = frame.view.size.map(|side| side as usize);
        let mut pixels = vec![Pixel::default(); width * height];
        let shapes = shapes(frame, quads)?;
        pixels.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(band, pixels)| {
            let top = band * BAND_ROWS;
            let rows = [top, top + BAND_ROWS].map(|y| y as i64);
            for shape in &shapes {
                let (min, max) = (I64Vec2::new(0, rows[0]), I64Vec2::new(width as i64, rows[1]));
                let Some(area) = shape.pixels.within(min, max) else { continue };
                for y in area.corner.y..area.end().y {
                    for x in area.corner.x..area.end().x {
                        shape.cover([x, y], &mut pixels[(y as usize - top) * width + x as usize]);
                    }
                }
            }
        });
        Ok(Self(pixels))
    }

    pub(super) fn count(&self, pixel: usize) -> u32 {
        self.0[pixel].count
    }

    /// The index of the quad that shows at a pixel.
    pub(super) fn front(&self, pixel: usize) -> Option<usize> {
        self.0[pixel].front.map(|index| index as usize)
    }

    pub(super) fn mean_and_most(&self) -> (f64, u32) {
        let counts = self.0.iter().map(|pixel| pixel.count);
        (
            counts.clone().map(u64::from).sum::<u64>() as f64 / self.0.len() as f64,
            counts.max().unwrap_or(0),
        )
    }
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

fn shapes(frame: &PlainFrame, quads: &[PlainQuad<'_>]) -> Result<Vec<Shape>> {
    let (mut renderer, mut shapes) = (Renderer::cpu(), Vec::new());
    for (quad, index) in quads.iter().zip(0..) {
        let (corners, paint) = (quad.corners(), Paint::of(quad.style));
        let (pixels, texture) = match &frame.recorded {
            Some(tick) => {
                let listed = &tick.draws[quad.instance.style as usize];
                let texture = renderer.source_of(&listed.draw)?;
                (listed.pixels, (listed.nested == 0).then_some(texture))
            }
            None => {
                let ([min, max], view) = (corners.bounds(), PixelRect::of_size(frame.view.size));
                let texture = frame.textures[paint.texture as usize].clone();
                (view.within(min / PIXEL, (max + PIXEL - 1) / PIXEL), Some(texture))
            }
        };
        if let Some(pixels) = pixels {
            shapes.push(Shape { index, corners, pixels, paint, texture });
        }
    }
    Ok(shapes)
}

impl Shape {
    fn cover(&self, place: [u32; 2], pixel: &mut Pixel) {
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
