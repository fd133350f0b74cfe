//! The blends of software blitters, each of which rounds in its own way.

use laige_core::color::Color;
use laige_engine::Blend;

/// A pixel after a texel is blitted on it.
#[inline(always)]
pub(crate) fn blend(blend: Blend, below: Color, texel: Color, tint: Color) -> Color {
    let source = [0, 1, 2, 3].map(|at| i32::from(texel.0[at]) * i32::from(tint.0[at]) / 255);
    let (a, below_alpha) = (source[3], i32::from(below.0[3]));
    let with = |color: fn(i32, i32, i32) -> i32, alpha: i32| {
        let [r, g, b] = [0, 1, 2].map(|at| color(source[at], a, below.0[at].into()));
        Color([r, g, b, alpha].map(|value| value as u8))
    };
    let over = a + below_alpha - a * below_alpha / 255;
    match blend {
        Blend::BlitAdd => with(|s, _, d| (d + s).min(255), below_alpha),
        Blend::BlitSubtract => with(|s, _, d| (d - s).max(0), below_alpha),
        Blend::BlitMultiply => with(|s, _, d| (s * d + 255) >> 8, (a * below_alpha + 255) >> 8),
        _ if a == 255 || (below_alpha == 0 && blend == Blend::BlitPygame) => with(|s, _, _| s, a),
        _ if a == 0 => below,
        Blend::BlitPygame => with(|s, a, d| d + (((s - d) * a + s) >> 8), over),
        Blend::BlitMmx => with(|s, a, d| ((s * a) >> 8) + ((d * (255 - a)) >> 8), over),
        Blend::BlitShift => with(|s, a, d| d + (((s - d) * a) >> 8), over),
        Blend::BlitFloor => with(|s, a, d| (s * a + d * (255 - a)) / 255, over),
        Blend::BlitTruncate => with(|s, a, d| d + (s - d) * a / 255, over),
        _ => with(|s, a, d| s * a / 255 + d * (255 - a) / 255, over),
    }
}
