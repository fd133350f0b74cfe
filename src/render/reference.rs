//! The format's rule for pixels, written as plainly as it can be. The fast renderers are tested
//! against it, and it explains single pixels.

use glam::I64Vec2;

use super::draw_list::Paint;
use crate::base::color::Premultiplied;
use crate::base::geometry::{Corners, PIXEL};
use crate::base::texture::Texture;
use crate::engine::Blend;

/// The texel of its frame that a visible quad shows at a pixel, if it covers that pixel.
pub(crate) fn texel_at(corners: Corners, paint: &Paint, pixel: [u32; 2]) -> Option<[u32; 2]> {
    let Corners { origin, a, b } = corners;
    let p = I64Vec2::from(pixel.map(i64::from)) * PIXEL + PIXEL / 2 - origin;
    let det = i128::from(a.perp_dot(b));
    if det == 0 {
        return None;
    }
    // floor(count · (p · gradient)/det), for a centre that lies a hair to the right, and by a far
    // smaller hair below.
    let index = |gradient: I64Vec2, count: u32| {
        let gradient = gradient * det.signum() as i64;
        let scaled = i128::from(count) * i128::from(p.dot(gradient));
        let falls = (gradient.x, gradient.y) < (0, 0);
        let index = scaled.div_euclid(det.abs()) - i128::from(scaled % det == 0 && falls);
        u32::try_from(index).ok().filter(|&index| index < count)
    };
    let [n, m] = paint.flip.size(paint.frame.size());
    let (column, row) = (index(I64Vec2::new(b.y, -b.x), n)?, index(I64Vec2::new(-a.y, a.x), m)?);
    let column = if paint.flip.x { n - 1 - column } else { column };
    let row = if paint.flip.y { m - 1 - row } else { row };
    Some(if paint.flip.transpose { [row, column] } else { [column, row] })
}

/// A pixel after one texel of a quad is drawn on it.
pub(crate) fn blend(
    below: Premultiplied,
    texture: &Texture,
    paint: &Paint,
    texel: [u32; 2],
) -> Premultiplied {
    let source = texture.texel(paint.frame, texel).tinted(paint.tint);
    match paint.blend {
        Blend::Alpha => source.over(below),
        Blend::Additive => source.plus(below),
    }
}
