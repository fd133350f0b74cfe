//! The blend modes of Tiled's layers, in integers. `gpu/draw.wgsl` repeats these formulas.
//!
//! All but `plus` are the separable modes of the W3C's *Compositing and Blending*, on premultiplied
//! colours. Each channel is rounded once, to the nearest.

use laige_core::color::Premultiplied;
use laige_engine::Blend;

/// A pixel after a tinted texel is drawn on it. `opacity` is the alpha of that tint.
pub(crate) fn blend(
    mode: Blend,
    source: Premultiplied,
    below: Premultiplied,
    opacity: u8,
) -> Premultiplied {
    let ([.., sa], [.., da]) = (source.0.map(u32::from), below.0.map(u32::from));
    let alpha = sa + div_255(da * (255 - sa));
    let channel = |index: usize| {
        let (s, d) = (u32::from(source.0[index]), u32::from(below.0[index]));
        match mode {
            // Tiled clamps the sum before it fades the layer, so opacity limits what can be added.
            Blend::Plus => d + s.min(div_255((255 - d) * u32::from(opacity))),
            _ if index == 3 => alpha,
            _ => {
                div_255(mixed(mode, [s, sa], [d, da]) + s * (255 - da) + d * (255 - sa)).min(alpha)
            }
        }
    };
    Premultiplied([0, 1, 2, 3].map(|index| channel(index) as u8))
}

fn div_255(product: u32) -> u32 {
    (product + 127) / 255
}

/// The mode's function of the two colours, times both their alphas. No colour is above its alpha.
fn mixed(mode: Blend, [s, sa]: [u32; 2], [d, da]: [u32; 2]) -> u32 {
    let both = sa * da;
    let light = |is_dark| if is_dark { 2 * s * d } else { both - 2 * (da - d) * (sa - s) };
    match mode {
        Blend::Screen => s * da + d * sa - s * d,
        Blend::Overlay => light(2 * d < da),
        Blend::HardLight => light(2 * s < sa),
        Blend::Darken => (s * da).min(d * sa),
        Blend::Lighten => (s * da).max(d * sa),
        Blend::ColorDodge if s == sa => both * u32::from(d > 0),
        Blend::ColorDodge => both.min(d * sa * sa / (sa - s)),
        Blend::ColorBurn if s == 0 => both * u32::from(d == da),
        Blend::ColorBurn => both - both.min((da - d) * sa * sa / s),
        Blend::SoftLight if da == 0 => 0,
        Blend::SoftLight if 2 * s < sa => d * sa - (sa - 2 * s) * d * (da - d) / da,
        Blend::SoftLight if 4 * d <= da => {
            d * sa + (2 * s - sa) * d * (16 * d * d + 3 * da * da - 12 * d * da) / (da * da)
        }
        Blend::SoftLight => d * sa + (2 * s - sa) * ((256 * d * da).isqrt() - 16 * d) / 16,
        Blend::Difference => (s * da).abs_diff(d * sa),
        Blend::Exclusion => s * da + d * sa - 2 * s * d,
        _ => s * d,
    }
}
