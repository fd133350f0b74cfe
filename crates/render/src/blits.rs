//! Drawing the quads of software blitters. Those blend colours that are not premultiplied, so they do
//! not go through a device.

use laige_core::color::Color;
use laige_core::geometry::PIXEL;
use laige_core::texture::Texture;
use laige_engine::Blend;
use laige_frame::surface::PlacedQuad;
use rayon::prelude::*;

use crate::paint::Paint;
use crate::reference::{blend_placed, texel_at};

/// Draws quads of any blend, each with its source's texels. The threads share the target by rows.
pub(crate) fn draw(target: &mut Texture, quads: &[(&PlacedQuad, &Texture)]) {
    const BAND: u32 = 64;
    let width = target.size()[0] as usize;
    let bands = target.texels_mut().par_chunks_mut(width * BAND as usize);
    bands.enumerate().for_each(|(index, band)| {
        for &(quad, source) in quads {
            draw_in_band(band, width, index as u32 * BAND, quad, source);
        }
    });
}

fn draw_in_band(band: &mut [u32], width: usize, top: u32, quad: &PlacedQuad, source: &Texture) {
    let Some(pixels) = quad.pixels() else { return };
    let (start, end, paint) = (pixels.corner, pixels.end(), Paint::of_draw(quad, 0));
    let index_at = |x, y| {
        let [column, row] = texel_at(quad.corners, &paint, [x, y])?;
        Some(((quad.src.y + row) * source.size()[0] + quad.src.x + column) as usize)
    };
    let is_upright = quad.corners.a.y == 0 && quad.corners.b.x == 0 && !quad.flip.transpose;
    let is_unscaled = quad.corners.a.x == i64::from(quad.src.width) * PIXEL && !quad.flip.x;
    // Each row of an upright quad takes its texels from the same columns.
    let (mut offsets, mut gathered) = (Vec::new(), Vec::new());
    for y in start.y.max(top)..end.y.min(top + (band.len() / width) as u32) {
        let row = &mut band[(y - top) as usize * width..][start.x as usize..end.x as usize];
        match index_at(start.x, y).filter(|_| is_upright) {
            Some(first) if is_unscaled => {
                blend_row(row, &source.texels()[first..][..row.len()], quad)
            }
            Some(first) => {
                if offsets.is_empty() {
                    let indices = (start.x..end.x).map_while(|x| index_at(x, y));
                    offsets.extend(indices.map(|index| index.wrapping_sub(first)));
                }
                gathered.clear();
                gathered.extend(
                    offsets.iter().map(|offset| source.texels()[first.wrapping_add(*offset)]),
                );
                blend_row(&mut row[..gathered.len()], &gathered, quad);
            }
            None => {
                for (x, pixel) in (start.x..).zip(row.chunks_mut(1)) {
                    index_at(x, y)
                        .into_iter()
                        .for_each(|at| blend_row(pixel, &[source.texels()[at]], quad));
                }
            }
        }
    }
}

/// Runs of texels that are copied or skipped are not blended one by one.
fn blend_row(pixels: &mut [u32], texels: &[u32], quad: &PlacedQuad) {
    const RUN: usize = 32;
    let is_plain = quad.tint == Color::WHITE;
    if is_plain && quad.blend == Blend::Replace {
        return pixels.copy_from_slice(texels);
    }
    let is_over = quad.blend.is_over();
    let least_alpha = |words: &[u32]| words.iter().fold(!0, |all, word| all & word) >> 24;
    for (pixels, texels) in pixels.chunks_mut(RUN).zip(texels.chunks(RUN)) {
        if is_over && is_plain && least_alpha(texels) == 255 {
            pixels.copy_from_slice(texels);
        } else if !is_over
            || texels.iter().any(|texel| texel >> 24 != 0)
            || least_alpha(pixels) == 0
        {
            // Neighbours are often alike, in pixel art and under a fade.
            let mut last = None;
            for (pixel, &texel) in pixels.iter_mut().zip(texels) {
                let inputs = [*pixel, texel];
                *pixel = match last {
                    Some((same, result)) if same == inputs => result,
                    _ => {
                        let [below, texel] = inputs.map(|bits| Color(bits.to_le_bytes()));
                        u32::from_le_bytes(blend_placed(below, quad, texel).0)
                    }
                };
                last = Some((inputs, *pixel));
            }
        }
    }
}
