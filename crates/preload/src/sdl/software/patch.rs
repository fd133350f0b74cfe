//! Drawing pixels that no followed call accounts for.

use super::decode::Pixel;
use crate::geometry::{Place, Rect};
use crate::protocol::{Blend, Paint};
use crate::sdl::canvas::Canvas;

/// The name of pixels that the game wrote in a way of which nothing is known.
pub(super) const DRAWN_PIXELS: &str = "drawn pixels";

/// Turns `old` into `new` in a rectangle of the current target.
pub(super) fn draw(canvas: &mut Canvas, rect: Rect, old: &[Pixel], new: &[Pixel], name: &str) {
    let place = Place::of(rect.to_float());
    if let Some(tint) = only_color(new) {
        return canvas.fill(place, Paint { tint, ..Paint::COPY });
    }
    // Where it can, a patch is clear but for what changed. It then hides no sprite from a script,
    // and a shape is the same texture wherever it is drawn.
    let is_cut_out = old.iter().zip(new).all(|(old, new)| old == new || new[3] == 255);
    let texel = |(old, new): (&Pixel, &Pixel)| if is_cut_out && old == new { [0; 4] } else { *new };
    let texels = Vec::from_iter(old.iter().zip(new).map(texel));
    let (key, size) = (canvas.new_key(), [rect.w, rect.h]);
    let blend = if is_cut_out { Blend::Alpha } else { Blend::Replace };
    canvas.count_draw();
    canvas.writer.texture(key, Some(name.into()), size, texels.as_flattened());
    canvas.writer.draw(key, Rect::of_size(size), place, 0, Paint { blend, ..Paint::COPY });
    canvas.writer.free(key);
}

/// The colour that all these pixels have, if they have the same.
pub(super) fn only_color(pixels: &[Pixel]) -> Option<Pixel> {
    pixels
        .first()
        .copied()
        .filter(|_| pixels[1..].as_flattened() == pixels[..pixels.len() - 1].as_flattened())
}
