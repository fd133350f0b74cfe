//! Which quads show at a set of pixels.
//!
//! A quad *shows* at a pixel if its texel there is not clear, and no opaque texel lies in front.

use std::ops::Range;

use laige_core::error::Result;
use laige_core::geometry::{Corners, PixelRect};
use laige_engine::Blend;
use laige_frame::Frame;

use super::ramp::Ramp;
use super::renderer::Renderer;
use crate::paint::Paint;
use crate::quad::{DrawQuad, PixelBox};

/// A set of pixels, with a bit for each.
#[derive(Clone, Debug)]
pub struct PixelSet {
    size: [usize; 2],
    words: Vec<u64>,
}

impl PixelSet {
    pub fn new(size: [u32; 2], pixels: impl Iterator<Item = [u32; 2]>) -> Self {
        let size = size.map(|side| side as usize);
        let mut set = Self { size, words: vec![0; size[0].div_ceil(64) * size[1]] };
        for [x, y] in pixels {
            let word = set.word_of(x as usize, y as usize);
            set.words[word] |= 1 << (x % 64);
        }
        set
    }

    pub fn full(size: [u32; 2]) -> Self {
        Self::new(size, (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])))
    }

    /// How many of its pixels lie in these columns and rows.
    pub fn count_within(&self, columns: Range<usize>, rows: Range<usize>) -> u64 {
        let words = self.words_within(columns, rows);
        words.map(|(word, mask, _)| u64::from((self.words[word] & mask).count_ones())).sum()
    }

    pub fn count_in(&self, rect: PixelRect) -> u64 {
        let [min, max] = [rect.corner, rect.end()].map(|corner| corner.as_usizevec2());
        self.count_within(min.x..max.x, min.y..max.y)
    }

    /// Counts the pixels within `area` at which a quad shows, and takes out those that it hides.
    /// `effect` tells both of a texel.
    fn draw(
        &mut self,
        corners: Corners,
        area: PixelBox,
        paint: &Paint,
        effect: impl Fn([u32; 2]) -> (bool, bool),
    ) -> u64 {
        let ([column_at, row_at], mut count) = (Ramp::pair(corners, paint, area), 0);
        for (word, mask, [first_x, y]) in self.words_within(area.columns(), area.rows()) {
            let mut bits = self.words[word] & mask;
            while bits != 0 {
                let bit = bits.trailing_zeros();
                bits &= bits - 1;
                let (x, y) = (first_x + bit as usize - area.columns().start, y - area.rows().start);
                let (Some(column), Some(row)) = (column_at.at(x, y), row_at.at(x, y)) else {
                    continue;
                };
                let (shows, hides) = effect([column, row]);
                count += u64::from(shows);
                self.words[word] &= !(u64::from(hides) << bit);
            }
        }
        count
    }

    fn word_of(&self, x: usize, y: usize) -> usize {
        y * self.size[0].div_ceil(64) + x / 64
    }

    /// Each word that holds a part of a box: its index, its bits within the box, and its first pixel.
    fn words_within(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> impl Iterator<Item = (usize, u64, [usize; 2])> + use<> {
        let (start, end) = (columns.start, columns.end.min(self.size[0]));
        let stride = self.size[0].div_ceil(64);
        (rows.start..rows.end.min(self.size[1])).flat_map(move |y| {
            (start / 64 * 64..end).step_by(64).map(move |x| {
                let mask = (!0 << start.saturating_sub(x)) & (!0 >> (x + 64).saturating_sub(end));
                (y * stride + x / 64, mask, [x, y])
            })
        })
    }
}

/// For each quad of a frame, in draw order, the number of the `open` pixels at which it shows. Those
/// at which the background shows are left in the set.
///
/// The frame must have passed its checks, and be one that can be drawn in a single part.
pub fn pixels_shown(
    frame: &Frame,
    open: &mut PixelSet,
    renderer: &mut Renderer,
) -> Result<Vec<u64>> {
    let mut shown = vec![0; frame.quads().len()];
    for (quad, count) in frame.quads().zip(&mut shown).rev() {
        let Some(pixels) = quad.pixels().filter(|&pixels| open.count_in(pixels) > 0) else {
            continue;
        };
        if quad.listed.is_some_and(|listed| listed.part.is_some()) {
            // A shader may show anything within its bounds, and may hide nothing.
            *count = open.count_in(pixels);
            continue;
        }
        let corners = quad.corners();
        let drawn = quad.is_drawable().then(|| DrawQuad::new(corners, 0, frame.viewport.extent));
        let Some(area) = drawn.flatten().and_then(|drawn| drawn.pixels.clipped(pixels)) else {
            // A draw within a target may be stretched past the limits, or shrunk to nothing.
            *count = if quad.listed.is_some() { open.count_in(pixels) } else { 0 };
            continue;
        };
        // The draws within a target come next, and must still find its pixels open.
        let may_hide = quad.listed.is_none_or(|listed| listed.stays_opaque && listed.nested == 0);
        let is_on_screen = quad.listed.is_none_or(|listed| listed.target.is_none());
        let (texture, paint) = (renderer.texture_of(frame, quad)?, Paint::of(quad.style));
        *count = open.draw(corners, area, &paint, |texel| {
            let alpha = texture.texel(paint.frame, texel).tinted(paint.tint).0[3];
            match paint.blend {
                Blend::BlitAdd | Blend::BlitSubtract | Blend::BlitMultiply => (true, false),
                blend if blend.is_over() => (alpha > 0, may_hide && alpha == 255),
                Blend::Replace => (true, may_hide && is_on_screen),
                Blend::Modulate => (true, false),
                _ => (alpha > 0, false),
            }
        });
    }
    Ok(shown)
}
