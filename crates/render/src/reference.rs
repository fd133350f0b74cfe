//! The format's rule for pixels, written as plainly as it can be. The fast renderers are tested
//! against it, and it explains single pixels.

use glam::I64Vec2;
use laige_core::color::{Color, Premultiplied};
use laige_core::geometry::{Corners, PIXEL};
use laige_core::texture::Texture;
use laige_engine::Blend;
use laige_frame::surface::PlacedQuad;

use crate::paint::Paint;
use crate::{blit_modes, layer_modes};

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
        Blend::Modulate => {
            below.tinted(Premultiplied([source.0[0], source.0[1], source.0[2], 255]))
        }
        Blend::Replace => source,
        mode => layer_modes::blend(mode, source, below, paint.tint.0[3]),
    }
}

/// The texel of its `src` that a placed quad shows at a pixel of its target, if it touches that.
pub(crate) fn placed_texel_at(draw: &PlacedQuad, pixel: [u32; 2]) -> Option<[u32; 2]> {
    let at = I64Vec2::from(pixel.map(i64::from));
    draw.pixels()?.within(at, at + 1)?;
    texel_at(draw.corners, &Paint::of_draw(draw, 0), pixel)
}

/// A pixel's bytes after a placed quad puts a texel with these bytes on it.
pub(crate) fn blend_placed(below: Color, draw: &PlacedQuad, texel: Color) -> Color {
    if draw.blend.is_blit() {
        return blit_modes::blend(draw.blend, below, texel, draw.tint);
    }
    let [r, g, b, a] = texel.0;
    let premultiplied = match draw.is_premultiplied {
        true => Premultiplied([r.min(a), g.min(a), b.min(a), a]),
        false => texel.premultiplied(),
    };
    let source = premultiplied.tinted(draw.tint.premultiplied());
    let with_old_alpha = |[r, g, b, _]: [u8; 4]| Color([r, g, b, below.0[3]]);
    match draw.blend {
        Blend::Alpha => Color(source.over(Premultiplied(below.0)).0),
        Blend::Additive => with_old_alpha(source.plus(Premultiplied(below.0)).0),
        Blend::Modulate => with_old_alpha(below.times(texel.times(draw.tint)).0),
        Blend::Replace => texel.times(draw.tint),
        _ => unreachable!("a placed quad has no layer mode"),
    }
}
