//! Fragment code that comes to a texture times a colour, and so needs no machine.
//!
//! Some code has that very form. Other code only works out the same, such as a tint that discards clear
//! texels, or `texel * (color / 255.0) * 255.0`. If it treats each channel alone, that is proved by
//! running it on all 256 bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use laige_shader::slots::lookup::COUNT;
use laige_shader::{Code, LANES, Lanes, Lookup, Machine, PlainSample, Source, Textures};

use crate::encoding::Encoding;
use crate::pipeline::Pipeline;
use crate::pixel::{BYTE, passes_alpha_test};
use crate::triangle::Plane;
use crate::wide;

/// The place of the output that discards, after the four of the colour.
pub(crate) const IS_DISCARDED: usize = 4;

/// Its inputs are the indices of a triangle's planes.
#[derive(Clone, Copy)]
pub(crate) struct Tint {
    pub(crate) texture: Option<PlainSample>,
    pub(crate) color: [Source; 4],
    /// A texel with less alpha than this is discarded.
    pub(crate) min_alpha: u32,
}

impl Tint {
    /// Its colour across a triangle that has these planes.
    #[inline(always)]
    pub(crate) fn color_planes(&self, planes: &[Plane]) -> [Plane; 4] {
        self.color.map(|source| match source {
            Source::Constant(word) => Plane::Constant(word),
            Source::Input(plane) => planes[plane as usize],
        })
    }
}

/// A texture whose lanes count up from a byte, in every channel.
struct Ramp(usize);

impl Textures for Ramp {
    fn sample(&self, _: Lookup, _: [&Lanes; COUNT], _: &Lanes) -> [Lanes; 4] {
        [std::array::from_fn(|lane| ((self.0 + lane) as f32 * BYTE).to_bits()); 4]
    }
}

/// The colour and the `min_alpha` that channelwise code comes to, if it does. `inputs` has a word for
/// each of its inputs.
pub(crate) fn prove(
    code: &Code,
    inputs: impl Iterator<Item = u32>,
    pipeline: &Pipeline,
    level: Level,
    machine: &mut Machine,
) -> Option<([Source; 4], u32)> {
    machine.load(code);
    inputs.enumerate().for_each(|(index, word)| machine.input(code, index).fill(word));
    let mut outputs = [[0; 256]; IS_DISCARDED + 1];
    for first in (0..256).step_by(LANES) {
        machine.run(level, code, &Ramp(first)).ok()?;
        for (index, words) in outputs.iter_mut().enumerate() {
            words[first..first + LANES].copy_from_slice(machine.output(code, index));
        }
    }
    let is_kept = |byte: &usize| {
        outputs[IS_DISCARDED][*byte] == 0 && passes_alpha_test(pipeline, outputs[3][*byte])
    };
    let min_alpha = (0..256).find(is_kept).unwrap_or(256);
    if !(min_alpha..256).all(|byte| is_kept(&byte)) {
        return None;
    }
    let is_bytes = pipeline.encoding == Encoding::Bytes;
    let factor = |words: &[u32; 256]| {
        let gives = |&factor: &f32| dispatch!(level, simd => gives(simd, factor, words, is_bytes));
        let found = [1.0, f32::from_bits(words[255])].into_iter().find(gives)?;
        Some(Source::Constant(found.to_bits()))
    };
    let [r, g, b, a, _] = &outputs;
    Some(([factor(r)?, factor(g)?, factor(b)?, factor(a)?], min_alpha as u32))
}

/// Whether each byte times a factor is stored just as its word is.
#[inline(always)]
fn gives<S: Simd>(simd: S, factor: f32, words: &[u32; 256], is_bytes: bool) -> bool {
    let mut is_equal = true;
    for first in (0..256).step_by(16) {
        let bytes = f32x16::from_fn(simd, |lane| lane as f32) + first as f32;
        let (own, wanted) = (bytes * BYTE * factor, wide::load(simd, words, first));
        is_equal &= match is_bytes {
            true => wide::pack(own, 0).simd_eq(wide::pack(f32x16::from_bits(wanted), 0)).all_true(),
            false => own.to_bits().simd_eq(wanted).all_true(),
        };
    }
    is_equal
}
