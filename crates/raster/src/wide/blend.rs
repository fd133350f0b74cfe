//! Blending sixteen pixels into a target of bytes or of floats.
//!
//! A blend's factors are turned into masks once for each draw, so that one run of instructions
//! serves every blend.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u8x64, u16x32, u32x4, u32x16};

use super::lanes::{load, store, to_pixels};
use crate::encoding::Encoding;
use crate::pipeline::{Blend, Equation, Factor, Operand, Operation, Pipeline};
use crate::pixel;

/// Four words that repeat across a vector: one pixel of floats, or four of bytes.
type Pattern = [u32; 4];

pub(crate) struct Blender {
    /// The factors of the source and of the target, unless nothing is blended.
    factors: Option<[Factors; 2]>,
    /// For the colours, and for alpha.
    operations: [Operation; 2],
    pub(crate) has_second: bool,
    saturates: bool,
    /// The channels that may change, and alpha alone.
    channels: Pattern,
    alpha: Pattern,
    /// Whether a source with an alpha of 0 leaves its pixel as it is. Only bytes are known to.
    pub(crate) ignores_clear: bool,
    /// Whether a source of bytes with an alpha of 255 is copied.
    copies_opaque: bool,
}

/// Which channels of a factor come from where.
#[derive(Default)]
struct Factors {
    /// For the source, the target and the second source: the channels that take its own, and those
    /// that take its alpha.
    masks: [[Pattern; 2]; 3],
    constant: Pattern,
    /// The channels that are then held to 1 less the target's alpha, and those that are taken from 1.
    saturated: Pattern,
    inverse: Pattern,
}

impl Blender {
    pub(crate) fn new(pipeline: &Pipeline) -> Self {
        use Factor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
        use Operation::Add;
        let is_bytes = pipeline.encoding == Encoding::Bytes;
        let blend = pipeline.blend.unwrap_or(Blend::adding(One, Zero));
        let Blend { color, alpha, .. } = blend;
        let mut mask = pipeline.color_mask;
        mask[3] &= !(is_bytes && alpha == Equation(Zero, Add, One));
        let flags = |flags: [bool; 4]| pattern(flags.map(|it| if it { !0 } else { 0 }), is_bytes);
        let sides = [[color.0, alpha.0], [color.2, alpha.2]];
        Self {
            factors: pipeline.blend.map(|_| sides.map(|it| Factors::new(it, &blend, is_bytes))),
            operations: [color.1, alpha.1],
            has_second: blend.has_second_color(),
            saturates: color.0 == Factor::SrcAlphaSaturate || color.2 == Factor::SrcAlphaSaturate,
            channels: flags(mask),
            alpha: flags([false, false, false, true]),
            ignores_clear: is_bytes
                && matches!(color, Equation(SrcAlpha | Zero, Add, One | OneMinusSrcAlpha))
                && (!mask[3] || matches!(alpha, Equation(_, Add, One | OneMinusSrcAlpha))),
            copies_opaque: matches!(color, Equation(SrcAlpha | One, Add, Zero | OneMinusSrcAlpha))
                && (!mask[3] || matches!(alpha, Equation(SrcAlpha | One, Add, _))),
        }
    }

    /// What pixels of bytes become. `mask` has a bit for each that is drawn on.
    #[inline(always)]
    pub(crate) fn bytes<S: Simd>(
        &self,
        [source, old, second]: [u32x16<S>; 3],
        mask: u32,
    ) -> u32x16<S> {
        let (simd, mut new) = (source.simd, source);
        let is_drawn = mask32x16::from_bitmask(simd, mask.into());
        if let Some(factors) = &self.factors
            && (!self.copies_opaque || (source.simd_lt(0xff00_0000) & is_drawn).any_true())
        {
            let indices = u8x64::from_fn(simd, |byte| (byte % 16) as u8 | 3);
            let colors = [source, old, second];
            let mut terms = [source.to_bytes(); 2];
            for side in 0..2 {
                let mut taken = factors[side].take(&colors, indices, self.has_second);
                if self.saturates {
                    let alphas = old.swizzle_dyn_within_blocks(indices);
                    let limits = !(alphas & spread(simd, &factors[side].saturated));
                    taken = taken.to_bytes().min(limits.to_bytes()).bitcast();
                }
                terms[side] = times(colors[side], taken ^ spread(simd, &factors[side].inverse));
            }
            let [of_color, of_alpha] = self.operations;
            new = combine_bytes(of_color, terms, source, old);
            if of_alpha != of_color {
                new = choose(&self.alpha, combine_bytes(of_alpha, terms, source, old), new);
            }
        }
        is_drawn.select(choose(&self.channels, new, old), old)
    }

    /// Blends packed colours into sixteen pixels of bytes, from `start` on. Lanes past the row's end
    /// hold pixels of the next, which are put back as they were.
    #[inline(always)]
    pub(crate) fn write_row<S: Simd>(
        &self,
        source: u32x16<S>,
        mask: u32,
        pixels: &mut [u32],
        start: usize,
    ) {
        let old = load(source.simd, pixels, start);
        store(self.bytes([source, old, source], mask), pixels, start);
    }

    /// The same for floats, from the word `start` on.
    #[inline(always)]
    pub(crate) fn write_float_row<S: Simd>(
        &self,
        color: [f32x16<S>; 4],
        mask: u32,
        words: &mut [u32],
        start: usize,
    ) {
        self.write_floats([color; 2], mask, words, [start, start + 16, start + 32, start + 48]);
    }

    /// Blends a colour and a second one, each a vector for each channel, into pixels of floats. Each
    /// four pixels lie side by side, from one of `starts` on.
    #[inline(always)]
    pub(crate) fn write_floats<S: Simd>(
        &self,
        [color, second]: [[f32x16<S>; 4]; 2],
        mask: u32,
        words: &mut [u32],
        starts: [usize; 4],
    ) {
        let (simd, sources) = (color[0].simd, to_pixels(color));
        let seconds = if self.has_second { to_pixels(second) } else { sources };
        for four in 0..4 {
            let mask = mask >> (4 * four) & 15;
            if mask == 0 {
                continue;
            }
            let old = load(simd, words, starts[four]);
            let new = self.floats([sources[four].to_bits(), old, seconds[four].to_bits()]);
            // Processors differ in the NaNs that they make.
            let new = new.is_nan().select(u32x16::splat(simd, 0x7fc0_0000), new.to_bits());
            let is_drawn = (u32x16::from_fn(simd, |lane| 1 << (lane / 4)) & mask).simd_ne(0);
            store(is_drawn.select(choose(&self.channels, new, old), old), words, starts[four]);
        }
    }

    /// The blend of four pixels. The colours are the source, the target and the second source.
    #[inline(always)]
    fn floats<S: Simd>(&self, colors: [u32x16<S>; 3]) -> f32x16<S> {
        let (source, old) = (f32x16::from_bits(colors[0]), f32x16::from_bits(colors[1]));
        let Some(factors) = &self.factors else { return source };
        let (simd, mut terms) = (source.simd, [source, old]);
        let indices = u8x64::from_fn(simd, |byte| (byte % 4) as u8 | 12);
        let one = f32x16::splat(simd, 1.0);
        for side in 0..2 {
            let mut taken = factors[side].take(&colors, indices, self.has_second);
            if self.saturates {
                let (limits, own) =
                    (one - old.swizzle_dyn_within_blocks(indices), f32x16::from_bits(taken));
                let held = limits.simd_lt(own).select(limits, own);
                taken = choose(&factors[side].saturated, held.to_bits(), taken);
            }
            let rest = one - f32x16::from_bits(taken);
            terms[side] *= f32x16::from_bits(choose(&factors[side].inverse, rest.to_bits(), taken));
        }
        let [of_color, of_alpha] = self.operations;
        let new = combine_floats(of_color, terms, source, old);
        if of_alpha == of_color {
            return new;
        }
        let alphas = combine_floats(of_alpha, terms, source, old);
        f32x16::from_bits(choose(&self.alpha, alphas.to_bits(), new.to_bits()))
    }
}

impl Factors {
    /// From the factor of the colours, and that of alpha.
    fn new([color, alpha]: [Factor; 2], blend: &Blend, is_bytes: bool) -> Self {
        let alpha = if alpha == Factor::SrcAlphaSaturate { Factor::One } else { alpha };
        let mut factors = Self::default();
        for (channel, factor) in [color, color, color, alpha].into_iter().enumerate() {
            let (operand, is_alpha, is_inverse) = factor.parts();
            let mut take = |from: usize| factors.masks[from][usize::from(is_alpha)][channel] = !0;
            match operand {
                Operand::Source => take(0),
                Operand::Target => take(1),
                Operand::Second => take(2),
                Operand::Constant => {
                    let value = blend.constant[if is_alpha { 3 } else { channel }];
                    factors.constant[channel] =
                        if is_bytes { pixel::pack([value; 4]) } else { value.to_bits() };
                }
                Operand::Zero => {}
            }
            factors.saturated[channel] = if factor == Factor::SrcAlphaSaturate { !0 } else { 0 };
            factors.inverse[channel] = if is_inverse { !0 } else { 0 };
        }
        let others = [&mut factors.constant, &mut factors.saturated, &mut factors.inverse];
        for words in factors.masks.as_flattened_mut().iter_mut().chain(others) {
            *words = pattern(*words, is_bytes);
        }
        factors
    }

    /// The factors before any is held or inverted. `alphas` shuffles a pixel's alpha into its channels.
    #[inline(always)]
    fn take<S: Simd>(
        &self,
        colors: &[u32x16<S>; 3],
        alphas: u8x64<S>,
        has_second: bool,
    ) -> u32x16<S> {
        let simd = alphas.simd;
        let mut taken = spread(simd, &self.constant);
        for (from, (color, [own, alpha])) in colors.iter().zip(&self.masks).enumerate() {
            if from < 2 || has_second {
                taken |= *color & spread(simd, own);
                taken |= color.swizzle_dyn_within_blocks(alphas) & spread(simd, alpha);
            }
        }
        taken
    }
}

/// The pattern of a word for each channel. A target of bytes takes the low byte of each.
fn pattern(channels: [u32; 4], is_bytes: bool) -> Pattern {
    if is_bytes { [u32::from_le_bytes(channels.map(|word| word as u8)); 4] } else { channels }
}

#[inline(always)]
fn spread<S: Simd>(simd: S, pattern: &Pattern) -> u32x16<S> {
    u32x16::block_splat(u32x4::load_array_ref(simd, pattern))
}

/// The bits of `set` where the mask has ones, and elsewhere those of `clear`.
#[inline(always)]
fn choose<S: Simd>(mask: &Pattern, set: u32x16<S>, clear: u32x16<S>) -> u32x16<S> {
    clear ^ ((clear ^ set) & spread(set.simd, mask))
}

/// `a·b/255` for each byte, rounded to the nearest.
#[inline(always)]
fn times<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> u8x64<S> {
    let (a, b): (u16x32<S>, u16x32<S>) = (a.bitcast(), b.bitcast());
    let (even, odd) = ((a & 255) * (b & 255) + 128, (a >> 8) * (b >> 8) + 128);
    (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
}

#[inline(always)]
fn combine_bytes<S: Simd>(
    operation: Operation,
    [a, b]: [u8x64<S>; 2],
    source: u32x16<S>,
    target: u32x16<S>,
) -> u32x16<S> {
    let result = match operation {
        Operation::Add => a.saturating_add(b),
        Operation::Subtract => a.saturating_sub(b),
        Operation::ReverseSubtract => b.saturating_sub(a),
        Operation::Min => source.to_bytes().min(target.to_bytes()),
        Operation::Max => source.to_bytes().max(target.to_bytes()),
    };
    result.bitcast()
}

#[inline(always)]
fn combine_floats<S: Simd>(
    operation: Operation,
    [a, b]: [f32x16<S>; 2],
    source: f32x16<S>,
    target: f32x16<S>,
) -> f32x16<S> {
    match operation {
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::ReverseSubtract => b - a,
        Operation::Min => target.simd_lt(source).select(target, source),
        Operation::Max => source.simd_lt(target).select(target, source),
    }
}
