//! Counting the pixels that quads cover, without drawing them.

use glam::I64Vec2;
use laige_core::error::Result;
use laige_core::geometry::{Corners, PIXEL, PixelRect};
use laige_core::limits;
use laige_core::texture::TexelRect;
use laige_frame::Frame;
use laige_frame::quad::Quad;

use super::ramp::Ramp;
use crate::paint::Paint;
use crate::quad::DrawQuad;

/// The number of pixels that each of a frame's quads covers, added up.
pub fn covered_pixels(frame: &Frame) -> Result<u64> {
    let mut total = 0;
    let parts = Vec::from_iter(PixelRect::of_size(frame.view.size).squares(limits::SIDE));
    frame.check()?;
    for quad in frame.quads().filter(Quad::is_drawable) {
        let corners = quad.corners();
        for part in &parts {
            let corners = Corners { origin: corners.origin - part.corners().origin, ..corners };
            total += covered(corners, Paint::of(quad.style), part.size.as_i64vec2() * PIXEL);
        }
    }
    Ok(total)
}

/// The pixels that one quad covers in a view of this extent.
fn covered(corners: Corners, paint: Paint, extent: I64Vec2) -> u64 {
    let Some(DrawQuad { pixels, .. }) = DrawQuad::new(corners, 0, extent) else { return 0 };
    let (width, height) = (pixels.columns().len(), pixels.rows().len());
    if corners.is_aligned() {
        return (width * height) as u64;
    }
    // Coverage does not depend on the frame, and one with no image may be too large for a ramp.
    let ramps = Ramp::pair(corners, &Paint { frame: TexelRect::of_size([1, 1]), ..paint }, pixels);
    let in_row = |y| {
        let [u, v] = ramps.map(|ramp| ramp.span(y, width));
        (u.start.max(v.start)..u.end.min(v.end)).len() as u64
    };
    (0..height).map(in_row).sum()
}
