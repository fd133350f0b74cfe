//! Which quads cover each pixel.

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::geometry::PIXEL;
use crate::frame::PlainFrame;
use crate::frame::quad::PlainQuad;
use crate::render::draw_list::Paint;
use crate::render::reference::texel_at;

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
        pixels.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(band, pixels)| {
            let top = band * BAND_ROWS;
            for (quad, index) in quads.iter().zip(0..) {
                let (corners, paint) = (quad.corners(), Paint::of(quad.style));
                let Some([min, max]) = corners.clipped(frame.viewport.extent) else { continue };
                let ([x0, y0], [x1, y1]) =
                    ((min / PIXEL).to_array(), ((max + PIXEL - 1) / PIXEL).to_array());
                let rows = top.max(y0 as usize)..(top + BAND_ROWS).min(y1 as usize);
                for (x, y) in rows.flat_map(|y| (x0 as usize..x1 as usize).map(move |x| (x, y))) {
                    let Some(texel) = texel_at(corners, &paint, [x as u32, y as u32]) else {
                        continue;
                    };
                    let alpha = frame.textures[paint.texture as usize]
                        .texel(paint.frame, texel)
                        .tinted(paint.tint)
                        .0[3];
                    let pixel = &mut pixels[(y - top) * width + x];
                    pixel.count += 1;
                    if alpha >= 128 || (alpha > 0 && pixel.front.is_none()) {
                        pixel.front = Some(index);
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
