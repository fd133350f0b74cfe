//! Sampling, packing and blending bytes, sixteen pixels at once. Each gives the bits of its scalar
//! definition in `sample` or `pixel`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16, u8x64, u16x32, u32x16};
use laige_shader::slots::lookup::{COORDINATES, COUNT, GRADIENTS, LOD, OFFSET};
use laige_shader::{Dimension, LANES, Lanes, Lookup, Method, Scalar, Textures};

use crate::binding::{Filter, Swizzle, Wrap};
use crate::encoding::Encoding;
use crate::pipeline::{Blend, Equation, Factor, Operand, Operation};
use crate::pixel::{self, BYTE};
use crate::sample::{self, FAR, Images, STEPS, wrap_for};

/// A call's textures, as its machine reads them.
pub(crate) struct Samplers<'a> {
    pub(crate) level: Level,
    pub(crate) textures: &'a [Images],
}

impl Textures for Samplers<'_> {
    fn sample(&self, lookup: Lookup, args: [&Lanes; COUNT], mask: &Lanes) -> [Lanes; 4] {
        let mut texels = [[0; LANES]; 4];
        let images =
            self.textures.get(lookup.sampler as usize).filter(|images| is_plain(images, lookup));
        let done = images.map_or(0, |images| dispatch!(self.level, simd => sample_plain(simd, images, lookup, &args, &mut texels)));
        for lane in (0..LANES).filter(|&lane| done >> (lane / 16) & 1 == 0 && mask[lane] != 0) {
            let texel = sample::sample(self.textures, lookup, args.map(|arg| arg[lane]));
            (0..4).for_each(|channel| texels[channel][lane] = texel[channel]);
        }
        texels
    }
}

fn is_plain(images: &Images, Lookup { kind, method, .. }: Lookup) -> bool {
    (kind.dimension, kind.scalar, kind.is_array, kind.is_shadow)
        == (Dimension::Two, Scalar::Float, false, false)
        && matches!(method, Method::Gradient | Method::Level)
        && images.sampler.encoding == Encoding::Bytes
        && images.is_complete()
}

/// Samples each sixteen lanes that have no offset and are magnified, and gives a bit for each of those.
#[inline(always)]
fn sample_plain<S: Simd>(
    simd: S,
    images: &Images,
    lookup: Lookup,
    args: &[&Lanes; COUNT],
    texels: &mut [Lanes; 4],
) -> u32 {
    let (sampler, [width, height]) = (&images.sampler, images.levels[0][0].size());
    let mut done = 0;
    for block in 0..LANES / 16 {
        let lanes = 16 * block..16 * block + 16;
        macro_rules! arg {
            ($index:expr) => {
                u32x16::from_slice(simd, &args[$index][lanes.clone()]).bitcast::<f32x16<S>>()
            };
        }
        let offsets = arg!(OFFSET).bitcast::<u32x16<S>>() | arg!(OFFSET + 1).bitcast::<u32x16<S>>();
        let mut is_simple = offsets.simd_eq(0).all_true();
        if images.needs_lod() {
            is_simple &= sampler.lod_range[0] <= 0.0
                && (arg!(LOD) + sampler.lod_bias).simd_le(0.0).all_true();
            for first in [GRADIENTS, GRADIENTS + 3] {
                // Up to this, the level of detail rounds to 0.
                let (x, y) = (arg!(first) * width as f32, arg!(first + 1) * height as f32);
                is_simple &=
                    lookup.method == Method::Level || (x * x + y * y).simd_le(1.002).all_true();
            }
        }
        if is_simple {
            done |= 1 << block;
            let packed = filter(simd, images, arg!(COORDINATES), arg!(COORDINATES + 1));
            for (channel, from) in texels.iter_mut().zip(sampler.swizzle) {
                let values = match from {
                    Swizzle::Zero => f32x16::splat(simd, 0.0),
                    Swizzle::One => f32x16::splat(simd, 1.0),
                    from => unpack(packed, from as u32),
                };
                values.bitcast::<u32x16<S>>().store_slice(&mut channel[lanes.clone()]);
            }
        }
    }
    done
}

/// One channel of packed pixels, from 0 to 1.
#[inline(always)]
pub(crate) fn unpack<S: Simd>(pixels: u32x16<S>, channel: u32) -> f32x16<S> {
    ((pixels >> (8 * channel)) & 255).bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * BYTE
}

/// One channel as a byte, in its place in a packed pixel.
#[inline(always)]
pub(crate) fn pack<S: Simd>(values: f32x16<S>, channel: u32) -> u32x16<S> {
    let held = values.simd_gt(0.0).select(values, f32x16::splat(values.simd, 0.0)).min(1.0);
    // Adding 2^23 rounds to a whole number, and leaves that in the low bits.
    ((held * 255.0 + 8_388_608.0).bitcast::<u32x16<S>>() & 255) << (8 * channel)
}

/// Samples the first level with the filter for magnifying. It is large, so it is compiled only once
/// for each level.
#[inline(never)]
pub(crate) fn filter<S: Simd>(simd: S, images: &Images, u: f32x16<S>, v: f32x16<S>) -> u32x16<S> {
    simd.vectorize(
        #[inline(always)]
        || filter_inline(simd, images, u, v),
    )
}

#[inline(always)]
fn filter_inline<S: Simd>(simd: S, images: &Images, u: f32x16<S>, v: f32x16<S>) -> u32x16<S> {
    let (sampler, image) = (&images.sampler, &images.levels[0][0]);
    let ([width, height], texels) = (image.size(), image.texels());
    let (width, height) = (width as i32, height as i32);
    let wraps = [wrap_for(sampler.wrap[0], sampler.mag), wrap_for(sampler.wrap[1], sampler.mag)];
    let has_border = wraps.iter().any(|wrap| matches!(wrap, Wrap::Clamp | Wrap::ClampToBorder));
    let border = has_border.then(|| pixel::pack(sampler.border));
    let is_linear = sampler.mag == Filter::Linear;
    let half = if is_linear { STEPS / 2 } else { 0 };
    let (x, y) = (in_steps(u, wraps[0], width) - half, in_steps(v, wraps[1], height) - half);
    let (left, top) = (wrapped(x >> 8, wraps[0], width), wrapped(y >> 8, wraps[1], height));
    let first = gather(simd, texels, [width, height], border, left, top);
    let (across, down) = (x & (STEPS - 1), y & (STEPS - 1));
    if !is_linear || (across | down).simd_eq(0).all_true() {
        return first;
    }
    let (right, bottom) =
        (wrapped((x >> 8) + 1, wraps[0], width), wrapped((y >> 8) + 1, wraps[1], height));
    let mut others = [first; 3];
    for (texel, (x, y)) in others.iter_mut().zip([(right, top), (left, bottom), (right, bottom)]) {
        *texel = gather(simd, texels, [width, height], border, x, y);
    }
    mix(mix(first, others[0], across), mix(others[1], others[2], across), down)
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
fn gather<S: Simd>(
    simd: S,
    texels: &[u32],
    [width, height]: [i32; 2],
    border: Option<u32>,
    x: i32x16<S>,
    y: i32x16<S>,
) -> u32x16<S> {
    let (column, row) = (x.max(0).min(width - 1), y.max(0).min(height - 1));
    let indices = row * width + column;
    let (at, mut found) = (indices.to_array(), [0; 16]);
    let runs = i32x16::from_fn(simd, |lane| at[lane & 8] + (lane & 7) as i32);
    if indices.simd_eq(runs).all_true() {
        // Art at its own size is two runs of texels.
        found[..8].copy_from_slice(&texels[at[0] as usize..][..8]);
        found[8..].copy_from_slice(&texels[at[8] as usize..][..8]);
    } else {
        for lane in 0..16 {
            found[lane] = texels[at[lane] as usize];
        }
    }
    let found = u32x16::load_array(simd, found);
    match border {
        Some(border) => {
            (column.simd_eq(x) & row.simd_eq(y)).select(found, u32x16::splat(simd, border))
        }
        None => found,
    }
}

#[inline(always)]
fn mix<S: Simd>(first: u32x16<S>, second: u32x16<S>, weight: i32x16<S>) -> u32x16<S> {
    let weight: u16x32<S> = (weight | weight << 16).bitcast();
    let (a, b, rest): (u16x32<S>, u16x32<S>, _) =
        (first.bitcast(), second.bitcast(), (weight ^ 255) + 1);
    let (even, odd) =
        ((a & 255) * rest + (b & 255) * weight + 128, (a >> 8) * rest + (b >> 8) * weight + 128);
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

/// `a·b/255` for each byte, rounded to the nearest.
#[inline(always)]
fn times<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> u8x64<S> {
    let (a, b): (u16x32<S>, u16x32<S>) = (a.bitcast(), b.bitcast());
    let (even, odd) = ((a & 255) * (b & 255) + 128, (a >> 8) * (b >> 8) + 128);
    (((even + (even >> 8)) >> 8) | ((odd + (odd >> 8)) & 0xff00)).bitcast()
}

const ALPHA: u32 = 0xff00_0000;

#[inline(always)]
fn alphas<S: Simd>(pixels: u32x16<S>) -> u32x16<S> {
    pixels.swizzle_dyn_within_blocks(u8x64::from_fn(pixels.simd, |byte| (byte % 16) as u8 | 3))
}

/// The colours are the source, the target and the second source.
#[inline(always)]
fn factor<S: Simd>(factor: Factor, blend: &Blend, colors: &[u32x16<S>; 3]) -> u32x16<S> {
    let (operand, is_alpha, is_inverse) = factor.parts();
    let color = match operand {
        Operand::Source => colors[0],
        Operand::Target => colors[1],
        Operand::Second => colors[2],
        Operand::Constant => u32x16::splat(colors[0].simd, pixel::pack(blend.constant)),
        Operand::Zero => u32x16::splat(colors[0].simd, 0),
    };
    let color = if is_alpha { alphas(color) } else { color };
    if factor == Factor::SrcAlphaSaturate {
        return color.min(!alphas(colors[1])) | ALPHA;
    }
    if is_inverse { !color } else { color }
}

#[inline(never)]
pub(crate) fn blend<S: Simd>(blend: &Blend, colors: [u32x16<S>; 3]) -> u32x16<S> {
    colors[0].simd.vectorize(
        #[inline(always)]
        || blend_inline(blend, colors),
    )
}

#[inline(always)]
fn blend_inline<S: Simd>(blend: &Blend, colors: [u32x16<S>; 3]) -> u32x16<S> {
    let (color, alpha) = (blend.color, blend.alpha);
    let mut terms = [colors[0].bitcast::<u8x64<S>>(); 2];
    for (side, (of_color, of_alpha)) in
        [(color.0, alpha.0), (color.2, alpha.2)].into_iter().enumerate()
    {
        let mut factors = factor(of_color, blend, &colors);
        if of_alpha != of_color {
            factors = (factors & !ALPHA) | (factor(of_alpha, blend, &colors) & ALPHA);
        }
        terms[side] = times(colors[side], factors);
    }
    let result = combine(color, terms, &colors);
    if color.1 == alpha.1 {
        result
    } else {
        (result & !ALPHA) | (combine(alpha, terms, &colors) & ALPHA)
    }
}

#[inline(always)]
fn combine<S: Simd>(
    Equation(_, operation, _): Equation,
    [a, b]: [u8x64<S>; 2],
    colors: &[u32x16<S>; 3],
) -> u32x16<S> {
    let (source, target): (u8x64<S>, u8x64<S>) = (colors[0].bitcast(), colors[1].bitcast());
    let result = match operation {
        Operation::Add => a.saturating_add(b),
        Operation::Subtract => a.saturating_sub(b),
        Operation::ReverseSubtract => b.saturating_sub(a),
        Operation::Min => source.min(target),
        Operation::Max => source.max(target),
    };
    result.bitcast()
}
