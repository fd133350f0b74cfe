//! Tinting and blending, on sixteen pixels at once.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u8x64, u16x32, u32x16};
use laige_core::color::Premultiplied;
use laige_engine::Blend;

use crate::layer_modes;

/// `mul` of each pixel's red and blue by the halves of `even`, and of green and alpha by `odd`'s.
#[inline(always)]
fn scale<S: Simd>(pixels: u32x16<S>, even: u16x32<S>, odd: u16x32<S>) -> u32x16<S> {
    let pairs: u16x32<S> = pixels.bitcast();
    let (even, odd) = ((pairs & 0xff) * even + 128, (pairs >> 8) * odd + 128);
    (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
}

#[inline(always)]
pub(super) fn tinted<S: Simd>(simd: S, texels: u32x16<S>, tint: u32) -> u32x16<S> {
    if tint == !0 {
        return texels;
    }
    let tint: u16x32<S> = u32x16::splat(simd, tint).bitcast();
    scale(texels, tint & 0xff, tint >> 8)
}

/// The texels of these lanes, and clear ones in the others.
#[inline(always)]
pub(super) fn masked<S: Simd>(simd: S, texels: u32x16<S>, lanes: u16) -> u32x16<S> {
    mask32x16::from_bitmask(simd, lanes.into()).select(texels, u32x16::splat(simd, 0))
}

/// Puts texels in place of these lanes of `pixels`.
#[inline(always)]
pub(super) fn overwrite<S: Simd>(simd: S, texels: u32x16<S>, lanes: u16, pixels: &mut [u32; 16]) {
    if lanes == !0 {
        return texels.store_array(pixels);
    }
    let below = u32x16::load_array_ref(simd, pixels);
    mask32x16::from_bitmask(simd, lanes.into()).select(texels, below).store_array(pixels);
}

/// Blends tinted texels into these lanes of `pixels`.
#[inline(always)]
pub(super) fn blend_lanes<S: Simd>(
    simd: S,
    texels: u32x16<S>,
    lanes: u16,
    blend: Blend,
    opacity: u8,
    pixels: &mut [u32; 16],
) {
    if blend == Blend::Replace {
        return overwrite(simd, texels, lanes, pixels);
    }
    let texels = if blend == Blend::Modulate { darkness(texels) } else { texels };
    blended(masked(simd, texels, lanes), u32x16::load_array_ref(simd, pixels), blend, opacity)
        .store_array(pixels);
}

/// How far each colour is from white. Modulating texels are held so, which lets 0 mean "leaves the
/// pixel alone" for them as it does for the others.
#[inline(always)]
pub(super) fn darkness<S: Simd>(texels: u32x16<S>) -> u32x16<S> {
    !texels & 0x00ff_ffff
}

/// Premultiplied texels, or the [`darkness`] of modulating ones, blended over the pixels below.
/// `opacity` is the alpha of their tint.
#[inline(always)]
pub(super) fn blended<S: Simd>(
    source: u32x16<S>,
    below: u32x16<S>,
    blend: Blend,
    opacity: u8,
) -> u32x16<S> {
    match blend {
        Blend::Alpha => {
            // 255 less each pixel's alpha, in both its halves.
            let alphas = u8x64::from_fn(source.simd, |byte| (byte % 16) as u8 | 3);
            let rest = (!source).swizzle_dyn_within_blocks(alphas).bitcast::<u16x32<S>>() & 0xff;
            source + scale(below, rest, rest)
        }
        Blend::Additive => {
            source.bitcast::<u8x64<S>>().saturating_add(below.bitcast::<u8x64<S>>()).bitcast()
        }
        Blend::Modulate => {
            let kept: u16x32<S> = (!source).bitcast();
            scale(below, kept & 0xff, kept >> 8)
        }
        Blend::Replace => source,
        mode => {
            let (mut texels, mut pixels) = ([0; 16], [0; 16]);
            source.store_array(&mut texels);
            below.store_array(&mut pixels);
            blend_in_layer_mode(mode, &texels, opacity, &mut pixels);
            u32x16::load_array_ref(source.simd, &pixels)
        }
    }
}

/// Few maps have a layer mode, so these go pixel by pixel and stay out of the hot loops.
#[cold]
#[inline(never)]
fn blend_in_layer_mode(mode: Blend, texels: &[u32; 16], opacity: u8, pixels: &mut [u32; 16]) {
    for (pixel, &texel) in pixels.iter_mut().zip(texels).filter(|&(_, &texel)| texel != 0) {
        let [source, below] = [texel, *pixel].map(Premultiplied::from_bits);
        *pixel = layer_modes::blend(mode, source, below, opacity).to_bits();
    }
}
