//! The blends of a recording, and their arithmetic.
//!
//! The hooks check each software blit against it. It repeats the renderer's, since this crate can use
//! no other of the workspace, and a test of `laige-scene-play` holds the two together.

use serde::{Deserialize, Serialize};

/// The blends of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "docs/recording-format.md defines them")]
pub enum Blend {
    Alpha,
    Additive,
    Modulate,
    Replace,
    BlitPygame,
    BlitMmx,
    BlitShift,
    BlitFloor,
    BlitTruncate,
    BlitSplit,
    BlitAdd,
    BlitSubtract,
    BlitMultiply,
}

type Pixel = [u8; 4];

fn mul(a: i32, b: i32) -> i32 {
    (a * b + 127) / 255
}

/// Applies a formula of a texel's colour and alpha and the colour below, and one of the two alphas.
/// It works on whole words, so that the compiler can do many pixels at once.
#[inline(always)]
fn mix(
    texel: u32,
    below: u32,
    color: impl Fn(i32, i32, i32) -> i32,
    alpha: impl Fn(i32, i32) -> i32,
) -> u32 {
    let byte = |word: u32, shift: u32| (word >> shift & 255) as i32;
    let a = byte(texel, 24);
    let channel = |shift| (color(byte(texel, shift), a, byte(below, shift)) as u32) << shift;
    channel(0) | channel(8) | channel(16) | (alpha(a, byte(below, 24)) as u32) << 24
}

#[inline(always)]
fn each(below: &mut [Pixel], texels: &[Pixel], blend: impl Fn(u32, u32) -> u32) {
    for (pixel, texel) in below.iter_mut().zip(texels) {
        *pixel = blend(u32::from_le_bytes(*texel), u32::from_le_bytes(*pixel)).to_le_bytes();
    }
}

/// Applies a formula of translucency. An opaque texel is copied, and a clear one is skipped.
#[inline(always)]
fn over(blend: Blend, below: &mut [Pixel], texels: &[Pixel], color: impl Fn(i32, i32, i32) -> i32) {
    let alphas = |pixels: &[Pixel]| {
        let words = pixels.iter().map(|pixel| u32::from_le_bytes(*pixel));
        words.fold([!0, 0], |[all, any], word| [all & word, any | word]).map(|word| word >> 24)
    };
    let is_pygame = blend == Blend::BlitPygame;
    for (below, texels) in below.chunks_mut(64).zip(texels.chunks(64)) {
        match alphas(texels) {
            [255, _] => below.copy_from_slice(texels),
            [_, 0] if alphas(below)[0] != 0 => {}
            _ => each(below, texels, |texel, below| {
                let mixed = match blend {
                    Blend::Alpha => mix(texel, below, &color, |a, d| a + mul(d, 255 - a)),
                    _ => mix(texel, below, &color, |a, d| a + d - a * d / 255),
                };
                let is_copied = texel >> 24 == 255 || (is_pygame && below >> 24 == 0);
                let drawn = if texel >> 24 == 0 { below } else { mixed };
                if is_copied { texel } else { drawn }
            }),
        }
    }
}

impl Blend {
    /// Draws a row of texels over pixels, and may change the texels. Only a `Blit` blend may have a tint.
    pub fn apply(self, below: &mut [Pixel], texels: &mut [Pixel], tint: Pixel) {
        if tint != [255; 4] {
            for texel in texels.iter_mut() {
                let (tint, word) = (u32::from_le_bytes(tint), u32::from_le_bytes(*texel));
                *texel = mix(tint, word, |c, _, t| c * t / 255, |c, t| c * t / 255).to_le_bytes();
            }
        }
        let (keep, times) = (|_, d| d, |s, d| (s * d + 255) >> 8);
        match self {
            Self::Replace => below.copy_from_slice(texels),
            Self::Alpha => over(self, below, texels, |s, a, d| mul(s, a) + mul(d, 255 - a)),
            Self::BlitPygame => over(self, below, texels, |s, a, d| d + (((s - d) * a + s) >> 8)),
            Self::BlitMmx => {
                over(self, below, texels, |s, a, d| ((s * a) >> 8) + ((d * (255 - a)) >> 8))
            }
            Self::BlitShift => over(self, below, texels, |s, a, d| d + (((s - d) * a) >> 8)),
            Self::BlitFloor => over(self, below, texels, |s, a, d| (s * a + d * (255 - a)) / 255),
            Self::BlitTruncate => over(self, below, texels, |s, a, d| d + (s - d) * a / 255),
            Self::BlitSplit => {
                over(self, below, texels, |s, a, d| s * a / 255 + d * (255 - a) / 255)
            }
            Self::Additive => {
                each(below, texels, |t, p| mix(t, p, |s, a, d| (d + mul(s, a)).min(255), keep))
            }
            Self::Modulate => each(below, texels, |t, p| mix(t, p, |s, _, d| mul(s, d), keep)),
            Self::BlitAdd => {
                each(below, texels, |t, p| mix(t, p, |s, _, d| (d + s).min(255), keep))
            }
            Self::BlitSubtract => {
                each(below, texels, |t, p| mix(t, p, |s, _, d| (d - s).max(0), keep))
            }
            Self::BlitMultiply => {
                each(below, texels, |t, p| mix(t, p, |s, _, d| times(s, d), times))
            }
        }
    }
}
