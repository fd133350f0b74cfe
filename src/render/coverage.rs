//! Counting the pixels that quads cover, without drawing them.

use super::draw_list::{DrawQuad, Paint};
use super::ramp::Ramp;
use crate::base::error::Result;
use crate::base::texture::TexelRect;
use crate::frame::PlainFrame;

/// The number of pixels that each of a frame's quads covers, added up.
pub(crate) fn covered_pixels(frame: &PlainFrame) -> Result<u64> {
    let mut total = 0;
    frame.for_each_visible(|quad, corners| {
        let Some(DrawQuad { pixels, .. }) = DrawQuad::new(corners, 0, frame.viewport.extent) else {
            return;
        };
        let (width, height) = (pixels.columns().len(), pixels.rows().len());
        if corners.is_aligned() {
            total += (width * height) as u64;
            return;
        }
        // Coverage does not depend on the frame, and one with no image may be too large for a ramp.
        let frame = TexelRect { x: 0, y: 0, width: 1, height: 1 };
        let ramps = Ramp::pair(corners, &Paint { frame, ..Paint::of(quad.style) }, pixels);
        for y in 0..height {
            let [u, v] = ramps.map(|ramp| ramp.span(y, width));
            total += (u.start.max(v.start)..u.end.min(v.end)).len() as u64;
        }
    })?;
    Ok(total)
}
