//! Filtering one level of a texture at sixteen places.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u16x32, u32x4, u32x8, u32x16};

use super::lanes::{load, to_channels};
use crate::binding::{Filter, Swizzle, Wrap};
use crate::pixel;
use crate::sample::{FAR, Images, STEPS, wrap_for};

/// Along one axis: the two texels that each lane mixes, and the weight of the second.
pub(super) struct Taps<S: Simd> {
    pub(super) first: i32x16<S>,
    pub(super) second: i32x16<S>,
    pub(super) weight: i32x16<S>,
}

#[inline(always)]
pub(super) fn taps<S: Simd>(
    coordinate: f32x16<S>,
    wrap: Wrap,
    filter: Filter,
    size: i32,
) -> Taps<S> {
    let wrap = wrap_for(wrap, filter);
    let steps = in_steps(coordinate, wrap, size);
    let steps = if filter == Filter::Linear { steps - STEPS / 2 } else { steps & -STEPS };
    Taps {
        first: wrapped(steps >> 8, wrap, size),
        second: wrapped((steps >> 8) + 1, wrap, size),
        weight: steps & (STEPS - 1),
    }
}

/// Samples a level of bytes. It is large, so it is compiled only once for each SIMD level.
#[inline(never)]
pub(crate) fn filter<S: Simd>(
    images: &Images,
    level: usize,
    filter: Filter,
    [u, v]: [f32x16<S>; 2],
) -> u32x16<S> {
    u.simd.vectorize(
        #[inline(always)]
        || {
            let (source, wrap) = (Source::of(images, level), images.sampler.wrap);
            let x = taps(u, wrap[0], filter, source.size[0]);
            let y = taps(v, wrap[1], filter, source.size[1]);
            if (x.weight | y.weight).simd_eq(0).all_true() {
                return source.bytes(x.first, y.first);
            }
            let are_pairs = source.border.is_none() && x.second.simd_eq(x.first + 1).all_true();
            let mut rows = [u32x16::splat(u.simd, 0); 2];
            for (row, index) in rows.iter_mut().zip([y.first, y.second]) {
                let (first, second) = match are_pairs {
                    true => source.pairs(x.first, index),
                    false => (source.bytes(x.first, index), source.bytes(x.second, index)),
                };
                *row = mix(first, second, x.weight);
            }
            mix(rows[0], rows[1], y.weight)
        },
    )
}

/// The same for a level of floats. It gives a vector for each channel.
#[inline(never)]
pub(crate) fn filter_floats<S: Simd>(
    images: &Images,
    level: usize,
    filter: Filter,
    [u, v]: [f32x16<S>; 2],
) -> [f32x16<S>; 4] {
    u.simd.vectorize(
        #[inline(always)]
        || {
            let (source, wrap) = (Source::of(images, level), images.sampler.wrap);
            let x = taps(u, wrap[0], filter, source.size[0]);
            let y = taps(v, wrap[1], filter, source.size[1]);
            let mut rows = [[u; 4]; 2];
            for (row, index) in rows.iter_mut().zip([y.first, y.second]) {
                *row = source.floats(x.first, index);
                if x.weight.simd_ne(0).any_true() {
                    *row = mix_floats(*row, source.floats(x.second, index), x.weight);
                }
                if y.weight.simd_eq(0).all_true() {
                    return *row;
                }
            }
            mix_floats(rows[0], rows[1], y.weight)
        },
    )
}

/// The texels of one level.
struct Source<'a> {
    words: &'a [u32],
    size: [i32; 2],
    row_words: i32,
    border: Option<[f32; 4]>,
}

impl<'a> Source<'a> {
    #[inline(always)]
    fn of(images: &'a Images, level: usize) -> Self {
        let (image, sampler) = (&images.levels[level][0], &images.sampler);
        let [width, height, _] = images.size(level);
        let has_border =
            sampler.wrap[..2].iter().any(|wrap| matches!(wrap, Wrap::Clamp | Wrap::ClampToBorder));
        Self {
            words: image.texels(),
            size: [width, height],
            row_words: image.size()[0] as i32,
            border: has_border.then_some(sampler.border),
        }
    }

    /// The first word of the nearest texel to each place, and whether that place is the texel's own.
    #[inline(always)]
    fn locate<S: Simd>(&self, x: i32x16<S>, y: i32x16<S>, stride: i32) -> Places<S> {
        let (column, row) = (x.max(0).min(self.size[0] - 1), y.max(0).min(self.size[1] - 1));
        let starts = row * self.row_words + column * stride;
        let at = starts.to_array();
        let runs = i32x16::from_fn(x.simd, |lane| at[lane & 8] + (lane & 7) as i32 * stride);
        let are_runs = starts.simd_eq(runs).all_true();
        Places { at, are_runs, is_inside: column.simd_eq(x) & row.simd_eq(y) }
    }

    #[inline(always)]
    fn bytes<S: Simd>(&self, x: i32x16<S>, y: i32x16<S>) -> u32x16<S> {
        let (Places { at, are_runs, is_inside }, simd) = (self.locate(x, y, 1), x.simd);
        let found = if are_runs {
            self.runs(simd, at[0], at[8])
        } else {
            let mut found = [0; 16];
            for lane in 0..16 {
                found[lane] = self.words[at[lane] as usize];
            }
            u32x16::load_array(simd, found)
        };
        match self.border {
            Some(border) if is_inside.any_false() => {
                is_inside.select(found, u32x16::splat(simd, pixel::pack(border)))
            }
            _ => found,
        }
    }

    /// Texels within the level, and those to their right. One load takes both.
    #[inline(always)]
    fn pairs<S: Simd>(&self, x: i32x16<S>, y: i32x16<S>) -> (u32x16<S>, u32x16<S>) {
        let (Places { at, are_runs, .. }, simd) = (self.locate(x, y, 1), x.simd);
        if are_runs {
            return (self.runs(simd, at[0], at[8]), self.runs(simd, at[0] + 1, at[8] + 1));
        }
        let mut found = [[0; 16]; 2];
        for (pair, at) in found.as_flattened_mut().chunks_exact_mut(2).zip(at) {
            pair.copy_from_slice(&self.words[at as usize..][..2]);
        }
        u32x16::load_array(simd, found[0]).deinterleave(u32x16::load_array(simd, found[1]))
    }

    /// Eight texels from each of two places.
    #[inline(always)]
    fn runs<S: Simd>(&self, simd: S, first: i32, second: i32) -> u32x16<S> {
        let run = |start: i32| &self.words[start as usize..][..8];
        u32x8::from_slice(simd, run(first)).combine(u32x8::from_slice(simd, run(second)))
    }

    #[inline(always)]
    fn floats<S: Simd>(&self, x: i32x16<S>, y: i32x16<S>) -> [f32x16<S>; 4] {
        let (Places { at, are_runs, is_inside }, simd) = (self.locate(x, y, 4), x.simd);
        let mut pixels = [f32x16::splat(simd, 0.0); 4];
        for (four, at) in pixels.iter_mut().zip(at.as_chunks::<4>().0) {
            let texel = |lane: usize| &self.words[at[lane] as usize..][..4];
            *four = if are_runs {
                load(simd, self.words, at[0] as usize).bitcast()
            } else {
                let low =
                    u32x4::from_slice(simd, texel(0)).combine(u32x4::from_slice(simd, texel(1)));
                let high =
                    u32x4::from_slice(simd, texel(2)).combine(u32x4::from_slice(simd, texel(3)));
                low.combine(high).bitcast()
            };
        }
        let mut channels = to_channels(pixels);
        if let Some(border) = self.border {
            for (channel, border) in channels.iter_mut().zip(border) {
                *channel = is_inside.select(*channel, f32x16::splat(simd, border));
            }
        }
        channels
    }
}

struct Places<S: Simd> {
    at: [i32; 16],
    /// Whether they are two runs of eight texels, as they are for art at its own size.
    are_runs: bool,
    is_inside: mask32x16<S>,
}

/// Applies a sampler's swizzle to a vector for each channel.
#[inline(always)]
pub(crate) fn swizzled<S: Simd>(channels: [f32x16<S>; 4], swizzle: [Swizzle; 4]) -> [f32x16<S>; 4] {
    let mut swizzled = channels;
    for (channel, from) in swizzled.iter_mut().zip(swizzle) {
        *channel = match from {
            Swizzle::Zero => f32x16::splat(channel.simd, 0.0),
            Swizzle::One => f32x16::splat(channel.simd, 1.0),
            from => channels[from as usize],
        };
    }
    swizzled
}

/// Applies a sampler's swizzle to packed texels.
#[derive(Clone, Copy)]
pub(crate) struct Swizzler<S: Simd> {
    indices: u32x16<S>,
    kept: u32,
    ones: u32,
}

impl<S: Simd> Swizzler<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, swizzle: [Swizzle; 4]) -> Self {
        let bytes = |byte: fn(Swizzle) -> u8| u32::from_le_bytes(swizzle.map(byte));
        let pixels = u32x16::from_fn(simd, |lane| (lane as u32 % 4) * 0x0404_0404);
        Self {
            indices: pixels + bytes(|from| from as u8 % 4),
            kept: bytes(|from| if matches!(from, Swizzle::Zero | Swizzle::One) { 0 } else { 255 }),
            ones: bytes(|from| if from == Swizzle::One { 255 } else { 0 }),
        }
    }

    #[inline(always)]
    pub(crate) fn apply(&self, texels: u32x16<S>) -> u32x16<S> {
        (texels.swizzle_dyn_within_blocks(self.indices.to_bytes()) & self.kept) | self.ones
    }
}

#[inline(always)]
fn in_steps<S: Simd>(coordinate: f32x16<S>, wrap: Wrap, size: i32) -> i32x16<S> {
    let coordinate = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::MirroredRepeat => coordinate - (coordinate * 0.5).floor() * 2.0,
        _ => coordinate,
    };
    let scale = (size * STEPS) as f32;
    let steps =
        coordinate.simd_eq(coordinate).select(coordinate, f32x16::splat(coordinate.simd, 0.0))
            * scale;
    let [least, most] = if wrap == Wrap::Clamp { [0.0, scale] } else { [-FAR, FAR] };
    steps.max(least).min(most).round_ties_even().to_int()
}

/// An index that repeats is within one period of the texture already.
#[inline(always)]
fn wrapped<S: Simd>(index: i32x16<S>, wrap: Wrap, size: i32) -> i32x16<S> {
    match wrap {
        Wrap::Repeat | Wrap::MirroredRepeat => {
            let period = if wrap == Wrap::Repeat { size } else { 2 * size };
            let index = index.simd_lt(0).select(index + period, index);
            let index = index.simd_ge(period).select(index - period, index);
            index.min(!index + 2 * size)
        }
        Wrap::MirrorClampToEdge => index.max(!index).min(size - 1),
        Wrap::ClampToEdge => index.max(0).min(size - 1),
        Wrap::ClampToBorder | Wrap::Clamp => index,
    }
}

#[inline(always)]
pub(super) fn mix<S: Simd>(first: u32x16<S>, second: u32x16<S>, weight: i32x16<S>) -> u32x16<S> {
    let weight: u16x32<S> = (weight | weight << 16).bitcast();
    let (a, b, rest): (u16x32<S>, u16x32<S>, _) =
        (first.bitcast(), second.bitcast(), (weight ^ 255) + 1);
    let (even, odd) =
        ((a & 255) * rest + (b & 255) * weight + 128, (a >> 8) * rest + (b >> 8) * weight + 128);
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

#[inline(always)]
pub(super) fn mix_floats<S: Simd>(
    mut first: [f32x16<S>; 4],
    second: [f32x16<S>; 4],
    weight: i32x16<S>,
) -> [f32x16<S>; 4] {
    let share = weight.to_float::<f32x16<S>>() * (1.0 / STEPS as f32);
    for (first, second) in first.iter_mut().zip(second) {
        *first = weight.simd_eq(0).select(*first, *first + (second - *first) * share);
    }
    first
}
