//! A call's textures, as its machine reads them. Sixteen lanes that read a level alike are sampled
//! together, and any others one by one.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16, u32x16};
use laige_shader::slots::lookup::{COORDINATES, COUNT, GRADIENTS, LOD, OFFSET};
use laige_shader::{Dimension, LANES, Lanes, Lookup, Method, Scalar, Textures};

use super::filter::{filter, filter_floats, mix_floats, swizzled};
use super::lanes::unpack;
use crate::encoding::Encoding;
use crate::sample::{self, Detail, Images};

pub(crate) struct Samplers<'a> {
    pub(crate) level: Level,
    pub(crate) textures: &'a [Images],
}

impl Textures for Samplers<'_> {
    fn sample(&self, lookup: Lookup, args: [&Lanes; COUNT], mask: &Lanes) -> [Lanes; 4] {
        let mut texels = [[0; LANES]; 4];
        let images =
            self.textures.get(lookup.sampler as usize).filter(|images| is_plain(images, lookup));
        for first in (0..LANES).step_by(16) {
            let block = Block { args: &args, mask, first };
            let is_done = images.is_some_and(|images| {
                dispatch!(self.level, simd => block.sample(simd, images, lookup.method, &mut texels))
            });
            if is_done {
                continue;
            }
            for lane in (first..first + 16).filter(|&lane| mask[lane] != 0) {
                let texel = sample::sample(self.textures, lookup, args.map(|arg| arg[lane]));
                (0..4).for_each(|channel| texels[channel][lane] = texel[channel]);
            }
        }
        texels
    }
}

fn is_plain(images: &Images, Lookup { kind, method, .. }: Lookup) -> bool {
    (kind.dimension, kind.scalar, kind.is_array, kind.is_shadow)
        == (Dimension::Two, Scalar::Float, false, false)
        && matches!(method, Method::Gradient | Method::Level)
        && matches!(images.sampler.encoding, Encoding::Bytes | Encoding::Float)
        && images.is_complete()
}

/// Sixteen lanes of a lookup.
struct Block<'a> {
    args: &'a [&'a Lanes; COUNT],
    mask: &'a Lanes,
    first: usize,
}

impl Block<'_> {
    #[inline(always)]
    fn arg<S: Simd>(&self, simd: S, index: usize) -> f32x16<S> {
        u32x16::from_slice(simd, &self.args[index][self.first..][..16]).bitcast()
    }

    /// Samples the lanes, unless they have an offset or differ in their level of detail.
    #[inline(always)]
    fn sample<S: Simd>(
        &self,
        simd: S,
        images: &Images,
        method: Method,
        texels: &mut [Lanes; 4],
    ) -> bool {
        let offsets = self.arg(simd, OFFSET).to_bits() | self.arg(simd, OFFSET + 1).to_bits();
        if offsets.simd_ne(0).any_true() {
            return false;
        }
        let Some(detail) = self.detail(simd, images, method) else { return false };
        let at = [self.arg(simd, COORDINATES), self.arg(simd, COORDINATES + 1)];
        let mut channels = in_level(images, detail.level, detail, at);
        if detail.weight != 0 {
            let next = in_level(images, detail.level + 1, detail, at);
            channels = mix_floats(channels, next, i32x16::splat(simd, detail.weight));
        }
        for (lanes, values) in texels.iter_mut().zip(swizzled(channels, images.sampler.swizzle)) {
            values.to_bits().store_slice(&mut lanes[self.first..][..16]);
        }
        true
    }

    /// The level of detail, if every lane that is asked for has the same.
    #[inline(always)]
    fn detail<S: Simd>(&self, simd: S, images: &Images, method: Method) -> Option<Detail> {
        let (sampler, [width, height, _]) = (&images.sampler, images.size(0));
        if !images.needs_lod() {
            return Some(images.magnified());
        }
        let lods = self.arg(simd, LOD);
        let mut is_magnified =
            sampler.lod_range[0] <= 0.0 && (lods + sampler.lod_bias).simd_le(0.0).all_true();
        let mut squares = [lods; 2];
        for (square, first) in squares.iter_mut().zip([GRADIENTS, GRADIENTS + 3]) {
            let x = self.arg(simd, first) * width as f32;
            let y = self.arg(simd, first + 1) * height as f32;
            *square = x * x + y * y;
            // Up to this, the level of detail rounds to 0.
            is_magnified &= method == Method::Level || square.simd_le(1.002).all_true();
        }
        if is_magnified {
            return Some(images.magnified());
        }
        let (lods, [across, down]) =
            (lods.to_array(), [squares[0].to_array(), squares[1].to_array()]);
        let lanes = (0..16).filter(|lane| self.mask[self.first + lane] != 0);
        let mut details =
            lanes.map(|lane| images.detail(method, lods[lane], [across[lane], down[lane]]));
        let first = details.next()?;
        details.all(|detail| detail == first).then_some(first)
    }
}

#[inline(always)]
fn in_level<S: Simd>(
    images: &Images,
    level: usize,
    detail: Detail,
    at: [f32x16<S>; 2],
) -> [f32x16<S>; 4] {
    if images.sampler.encoding == Encoding::Float {
        return filter_floats(images, level, detail.filter, at);
    }
    let texels = filter(images, level, detail.filter, at);
    [unpack(texels, 0), unpack(texels, 1), unpack(texels, 2), unpack(texels, 3)]
}
